"""Runs an import, for `renga import` and for Discord's `import`."""

import asyncio
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from bot.engine import lookups
from bot.engine.engine import Engine
from bot.engine.history.progress import HistoryProgress
from bot.engine.learn.batch import Outcome
from bot.engine.learn.learner import IMPORT_TRANSACTION
from bot.engine.learn.preview import preview
from bot.engine.message import LOCAL_GUILD, Message
from bot.engine.moderation import ignore_list
from bot.engine.scope import LECTURE
from bot.errors import UserError
from bot.importers.context import ImportContext
from bot.importers.destination import Destination
from bot.importers.detection import read_file
from bot.importers.discovery import find
from bot.importers.examples import Example, picking_candidates
from bot.importers.files import BadFile, UnknownFormat
from bot.importers.readers.discord_exports.package import read_package_channel
from bot.importers.summary import Summary

OnProgress = Callable[[int, int], object]
"""Takes the bytes read so far, and the bytes in all."""


async def import_paths(
    engine: Engine,
    paths: Iterable[Path],
    destination: Destination,
    on_progress: OnProgress = lambda *_: None,
    *,
    batch_size: int = IMPORT_TRANSACTION,
    dry_run: bool = False,
) -> Summary:
    """Learn files, folders and archives. `on_progress` is called on the event loop, and often.

    A path that can't be opened raises UserError before anything is learned. Later faults are in `Summary.problems`.
    A dry run gives the same summary and stores nothing.
    """
    if destination.author.casefold() == LECTURE.name:
        raise UserError(f"The style {LECTURE.name} is built in; choose another name.")
    summary, loop = Summary(dry_run=dry_run), asyncio.get_running_loop()

    def report(done: int, total: int) -> None:
        loop.call_soon_threadsafe(on_progress, done, total)

    destination = replace(destination, ignored_roles=(await ignore_list.listed(engine, destination.guild)).roles)
    guild = destination.guild
    candidates: dict[int, str] = {}
    learned: dict[int, tuple[int, str]] = {}

    def keep_if_candidate(message: Message, text: str) -> None:
        if message.id in candidates:
            learned[message.id] = message.channel, text

    with closing(read_paths(paths, destination, summary, report)) as read:
        messages = picking_candidates(read, candidates)
        if destination.ignored_roles and (roles_of := destination.roles_of):
            messages = (one._replace(roles=roles_of(one.author_id)) if one.author_id else one for one in messages)
        if dry_run:
            oldest = await engine.learner.oldest_kept(guild)
            outcomes = await preview(engine.database, guild, messages, oldest=oldest, on_new=keep_if_candidate)
        else:
            outcomes = await _learn(engine, guild, messages, batch_size)
    learned |= await lookups.channels_and_texts(engine, guild, candidates)
    summary.examples = [Example(author, *learned[id_]) for id_, author in candidates.items() if id_ in learned]
    summary.learned = outcomes.pop(Outcome.LEARNED, 0)
    summary.skipped += outcomes
    return summary


async def _learn(engine: Engine, guild: int, messages: Iterable[Message], batch_size: int) -> Counter[str]:
    channels: set[int] = set()
    try:
        noted = messages if guild == LOCAL_GUILD else _noting_channels(messages, channels)
        return await engine.learner.learn_all(guild, noted, batch_size=batch_size)
    finally:
        if channels:  # Discord may have changed since the export was made
            await HistoryProgress(engine, guild).note_import(channels)


def _noting_channels(messages: Iterable[Message], channels: set[int]) -> Iterator[Message]:
    """Pass messages on, and add to `channels` the channel of each that says where on Discord it was posted."""
    for message in messages:
        if message.source:
            channels.add(message.channel)
        yield message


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
