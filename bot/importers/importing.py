"""The one way in, for `renga import` and for Discord's `import`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from bot.engine.message import Message
from bot.importers.destination import Destination
from bot.importers.files import BadFile, UnknownFormat
from bot.importers.finding import find
from bot.importers.formats import read_file
from bot.importers.package import read_package_channel
from bot.importers.reading import Reading
from bot.importers.summary import Summary

OnProgress = Callable[[int, int], object]
"""Takes the bytes read so far, and the bytes in all."""


def read_paths(
    paths: Iterable[Path], destination: Destination, summary: Summary, on_progress: OnProgress = lambda *_: None
) -> Iterator[Message]:
    """The messages of every file. A file's fault goes into the summary and ends that file only."""
    with ExitStack() as archives:
        files = find(paths, archives, summary)
        done, total = 0, sum(found.file.size for found in files)

        def report(before: int, position: int) -> None:
            on_progress(before + position, total)

        for file, named, package in files:
            # Copies, so that each file's sample is let go with it.
            reading = Reading(replace(file, on_read=partial(report, done)), destination, summary)
            try:
                if package:
                    yield from read_package_channel(reading, package._replace(channel=replace(package.channel)))
                else:
                    yield from read_file(reading)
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
