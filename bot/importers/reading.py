"""Reading an import's files as pages of cleaned messages. It needs no database, so another process can do it."""

from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from bot.engine.message import Message
from bot.importers.context import ImportContext
from bot.importers.destination import Destination
from bot.importers.detection import read_file
from bot.importers.discovery import find
from bot.importers.files import BadFile, UnknownFormat
from bot.importers.readers.discord_exports.package import read_package_channel
from bot.importers.summary import Summary
from bot.text.cleaner import clean

OnProgress = Callable[[int, int], object]
"""Takes the bytes read so far, and the bytes in all."""

_CHARACTERS_A_MESSAGE = 80  # limits a page of long messages


class Page(NamedTuple):
    columns: list[tuple[Any, ...]]
    """The messages' fields, which pass between processes far faster than messages do. The text is cleaned."""
    progress: tuple[int, int]
    """What OnProgress takes."""
    summary: Summary | None = None
    """The last page has it."""

    def messages(self) -> list[Message]:
        make: Callable[[tuple[Any, ...]], Message] = partial(tuple.__new__, Message)  # the constructor is slow Python
        return list(map(make, zip(*self.columns, strict=True)))


def read_pages(paths: Iterable[Path], destination: Destination, size: int) -> Generator[Page, None, None]:
    summary, progress = Summary(), [0, 0]
    page, characters = list[Message](), 0

    def report(*amounts: int) -> None:
        progress[:] = amounts

    def cleaned() -> Page:
        columns = list(zip(*page, strict=True))
        if columns:
            columns[1] = tuple(map(clean, columns[1]))
        return Page(columns, (progress[0], progress[1]))

    with closing(read_paths(paths, destination, summary, report)) as messages:
        for message in messages:
            page.append(message)
            characters += len(message.text)
            if len(page) >= size or characters >= size * _CHARACTERS_A_MESSAGE:
                yield cleaned()
                page, characters = [], 0
    yield cleaned()._replace(summary=summary)


def read_paths(
    paths: Iterable[Path], destination: Destination, summary: Summary, on_progress: OnProgress = lambda *_: None
) -> Generator[Message, None, None]:
    """The messages of every file. A file's fault goes into the summary and ends that file only."""
    with ExitStack() as archives:
        files = find(paths, archives, destination, summary)
        done, total = 0, sum(found.file.size for found in files)

        def report(before: int, position: int) -> None:
            on_progress(before + position, total)

        for file, named, package, export in files:
            # A file caches its first megabyte. Reading a copy frees that memory when the file is done.
            context = ImportContext(replace(file, on_read=partial(report, done)), destination, summary)
            try:
                if package:
                    yield from read_package_channel(context, package._replace(channel=replace(package.channel)))
                elif export:
                    yield from export.read(context, export.chats)
                else:
                    yield from read_file(context)
                summary.files += 1
            except UnknownFormat as error:
                (summary.problems if named else summary.passed_over).append(str(error))
            except BadFile as error:
                summary.files += 1
                summary.problems.append(str(error))
            done += file.size
            report(done, 0)
    if not summary.files:
        summary.problems += summary.passed_over
        summary.passed_over.clear()
