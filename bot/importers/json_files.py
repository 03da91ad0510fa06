"""JSON and JSON Lines as streams of records."""

from collections.abc import Iterator
from typing import Any

import ijson
import orjson

from bot.importers import limits
from bot.importers.files import BadFile, File
from bot.importers.records import Numbered


def json_lines(file: File) -> Iterator[Numbered]:
    """Each line's value. Blank lines, and a title above the first record, are passed over."""
    title_lines = file.head.count("\n", 0, max(0, file.head.find("{")))
    for number, line in enumerate(file.lines(), 1):
        try:
            yield number, orjson.loads(line)
        except orjson.JSONDecodeError as error:
            if line.strip() and number > title_lines:
                raise BadFile(
                    file.name,
                    f"line {number:,} isn't valid JSON at column {error.colno} ({error.msg}); mend it and import again",
                ) from None


def json_items(file: File, prefix: str) -> Iterator[Numbered]:
    """The values at an ijson prefix, up to the very last one before any fault."""
    found = ijson.sendable_list()
    parser = ijson.items_coro(found, prefix, multiple_values=True)
    count = pending = 0
    try:
        for chunk in filter(None, file.chunks()):
            parser.send(chunk.encode())
            pending = 0 if found else pending + len(chunk)
            yield from enumerate(found, count + 1)
            count += len(found)
            found.clear()
            if pending > limits.MAX_RECORD_CHARS:
                raise BadFile(
                    file.name,
                    f"has over {limits.MAX_RECORD_CHARS:,} characters without a whole message after message {count:,}; "
                    "check that it is a chat export",
                )
        parser.close()
    except (ijson.JSONError, UnicodeDecodeError) as error:
        yield from enumerate(found, count + 1)
        cause = str(error).partition("\n")[0].rpartition("error: ")[2].rstrip(".")
        fault = "is cut off" if "EOF" in cause else f"isn't valid JSON ({cause})"
        raise BadFile(
            file.name, f"{fault} after message {count + len(found):,}; mend it or export it anew, and import again"
        ) from None
    yield from enumerate(found, count + 1)


def json_object(file: File, prefix: str = "") -> dict[str, Any]:
    """The first object at a prefix, or an empty one."""
    _, value = next(json_items(file, prefix), (0, None))
    return value if isinstance(value, dict) else {}
