"""The few messages that a summary shows, so that a misread file is noticed at once."""

import textwrap
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from bot.engine.message import Message, plain_name
from bot.engine.reply.gate import Gate
from bot.text.cleaner import screen_stored
from bot.text.tokens import GAP, join

_SHOWN = 3
_WIDTH = 120
_LONGEST_NAME = 40
_SPACING = 8  # after n messages, the next candidate is n / 8 further on, which gives about 100 in a million


class Example(NamedTuple):
    author: str
    channel: int
    text: str
    """As stored."""


class Candidates:
    """Some messages from all through an import, whose text is looked up once it is stored."""

    def __init__(self) -> None:
        self.authors: dict[int, str] = {}
        """By the message's ID."""
        self._passed = self._due = 0

    def pick_from(self, messages: Sequence[Message]) -> None:
        """Take the import's next messages."""
        while self._due < self._passed + len(messages):
            message = messages[self._due - self._passed]
            self.authors[message.id] = "" if message.book else message.author
            self._due += 1 + self._due // _SPACING
        self._passed += len(messages)


def example_lines(examples: Iterable[Example], gate: Gate, channels: Container[int] | None = None) -> list[str]:
    """The first, middle and last of the examples that the gate allows and that are from `channels`, if given."""
    lines = []
    for author, channel, stored in examples:
        text = join(screen_stored(stored).replace(GAP, "…").split())
        if text and (channels is None or channel in channels) and gate.allows(text):
            name = plain_name(author) if gate.allows(author) else "someone"
            lines.append(f"{name[:_LONGEST_NAME]}: {_shortened(text)}" if name else _shortened(text))
    lines = list(dict.fromkeys(lines))
    return lines if len(lines) <= _SHOWN else [lines[n * (len(lines) - 1) // (_SHOWN - 1)] for n in range(_SHOWN)]


def _shortened(text: str) -> str:
    return text if len(text) <= _WIDTH else textwrap.wrap(text[: 2 * _WIDTH], _WIDTH)[0] + "…"
