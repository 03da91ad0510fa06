"""From a typed line to a command and its arguments. No error repeats what was typed."""

import re
from collections.abc import Mapping, Sequence

from bot.commands.command import Arguments, Command, Option
from bot.commands.context import Attachment
from bot.errors import UserError

_MENTION = re.compile(r"(<@!?[0-9]+>)[,.:!?]?")
_QUOTES = '"“”„«»'
_VALUE = rf"""(?:[{_QUOTES}](?P<quoted>[^{_QUOTES}]*)[{_QUOTES}]|['‘](?P<single>[^'‘’]*)['’](?!\S)|(?P<bare>\S*))"""


def find(commands: Mapping[str, Command], line: str, prefix: str) -> tuple[Command, str] | None:
    """The command that a line calls, and the rest of the line."""
    if not line.startswith(prefix):
        return None
    name, *rest = line[len(prefix) :].split(maxsplit=1) or [""]
    found = commands.get(name.lower())
    return (found, "".join(rest)) if found else None


def parse(command: Command, text: str, attachments: Sequence[Attachment] = ()) -> Arguments:
    """Options are `key:value` words in any position, a mention means `as:`, and other words fill the positionals."""
    options = {option.name: option for option in command.options if not option.file}
    given: dict[str, str] = {}

    def take(found: re.Match[str]) -> str:
        given[found["key"].lower()] = found["quoted"] or found["single"] or (found["bare"] or "").strip(_QUOTES)
        return " "

    if options:
        text = re.sub(rf"(?<!\S)(?P<key>(?ai:{'|'.join(options)})):\s*{_VALUE}", take, text)
    if "as" in options and (mentions := _MENTION.findall(text)):
        given["as"] = "+".join(filter(None, [given.get("as", "").strip("+"), *mentions]))
        text = _MENTION.sub(" ", text)
    positionals = [name for name, option in options.items() if option.positional and name not in given]
    if positionals:
        given |= zip(positionals, map(_unquoted, text.split(maxsplit=len(positionals) - 1)), strict=False)

    arguments: Arguments = {options[name].parameter: _value(options[name], raw) for name, raw in given.items() if raw}
    for option in command.options:
        if option.file and attachments:
            arguments[option.parameter] = attachments[0]
        if option.required and option.parameter not in arguments:
            missing = "a file attached" if option.file else f"its `{option.name}`"
            raise UserError(f"That needs {missing}. It goes: `{command.usage}`")
    return arguments


def _unquoted(text: str) -> str:
    text = " ".join(text.split())
    return text.strip(_QUOTES).strip() or text


def _value(option: Option, text: str) -> str | int:
    if option.numbers:
        if not (text.isdecimal() and len(text) < 10 and int(text) in option.numbers):
            raise UserError(f"`{option.name}:` takes a number from {option.numbers[0]} to {option.numbers[-1]}.")
        return int(text)
    if option.choices and text.lower() not in option.choices:
        raise UserError(f"`{option.name}:` takes {' or '.join(option.choices)}.")
    return text.lower() if option.choices else text
