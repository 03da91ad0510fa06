"""Runs an import, for `renga import` and for Discord's `import`."""

import asyncio
from collections.abc import AsyncIterator, Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain
from pathlib import Path

from bot.engine import lookups
from bot.engine.engine import Engine
from bot.engine.history.progress import HistoryProgress
from bot.engine.learn import preview
from bot.engine.learn.batch import Arrival, Batch, Outcome
from bot.engine.learn.learner import SHARED_BATCH
from bot.engine.message import LOCAL_GUILD, Message
from bot.engine.moderation import ignore_list
from bot.engine.scope import LECTURE
from bot.errors import UserError
from bot.importers.child_process import run_ahead
from bot.importers.destination import Destination
from bot.importers.examples import Candidates, Example
from bot.importers.reading import OnProgress, Page, read_pages
from bot.importers.summary import Summary

# The least and the most messages in a transaction. Each rewrites pages all over the counts, so long ones are much
# faster, and the more so the larger the server is. But they hold up every other writer.
_ALONE, _BESIDE_A_BOT, _WITHIN_A_BOT = (150_000, 300_000), (25_000, 50_000), (SHARED_BATCH, SHARED_BATCH)
_STORED_FOR_EACH = 8
_BATCH = 5_000
_WORTH_A_PROCESS = 2_000_000  # bytes


async def import_paths(
    engine: Engine,
    paths: Iterable[Path],
    destination: Destination,
    on_progress: OnProgress = lambda *_: None,
    *,
    within_bot: bool = False,
    dry_run: bool = False,
) -> Summary:
    """Learn files, folders and archives. `on_progress` is called on the event loop.

    A path that can't be opened raises UserError before anything is learned. Later faults are in `Summary.problems`.
    A dry run gives the same summary and stores nothing.
    """
    if destination.author.casefold() == LECTURE.name:
        raise UserError(f"The style {LECTURE.name} is built in; choose another name.")
    guild, loop = destination.guild, asyncio.get_running_loop()
    destination = replace(destination, ignored_roles=(await ignore_list.listed(engine, guild)).roles)
    least, most = _WITHIN_A_BOT if within_bot else _BESIDE_A_BOT if engine.database.was_in_use else _ALONE
    size = preview.BATCH if dry_run else min(_BATCH, least)
    summary, candidates, channels = Summary(), Candidates(), set[int]()
    learned: dict[int, tuple[int, str]] = {}

    def read_batches() -> Generator[Batch, None, None]:
        nonlocal summary
        with closing(_pages(list(paths), destination, size, ahead=max(1, least // size))) as pages:
            for page in pages:
                summary, messages = page.summary or summary, page.messages()
                if destination.ignored_roles and (roles_of := destination.roles_of):
                    messages = [m._replace(roles=roles_of(m.author_id)) if m.author_id else m for m in messages]
                candidates.pick_from(messages)
                channels.update({message.channel for message in messages if message.source})
                loop.call_soon_threadsafe(on_progress, *page.progress)
                if messages:
                    yield Batch.of([(message, message.text, Arrival.FILE) for message in messages])

    def at_once(stored: int) -> int:
        return min(max(least, stored // _STORED_FOR_EACH), most) // size

    def keep_if_candidate(message: Message, text: str) -> None:
        if message.id in candidates.authors:
            learned[message.id] = message.channel, text

    try:
        async with _in_thread(read_batches()) as batches:
            if dry_run:
                oldest = await engine.learner.oldest_kept(guild)
                outcomes = await preview.preview(
                    engine.database, guild, batches, oldest=oldest, on_new=keep_if_candidate
                )
            else:
                outcomes = await engine.learner.learn_all(guild, batches, at_once=at_once)
    finally:
        if channels and guild != LOCAL_GUILD and not dry_run:  # Discord may have changed since the export was made
            await HistoryProgress(engine, guild).note_import(channels)
    learned |= await lookups.channels_and_texts(engine, guild, candidates.authors)
    summary.examples = [Example(author, *learned[id_]) for id_, author in candidates.authors.items() if id_ in learned]
    summary.dry_run, summary.learned = dry_run, outcomes.pop(Outcome.LEARNED, 0)
    summary.skipped += outcomes
    return summary


def _pages(paths: Sequence[Path], destination: Destination, size: int, *, ahead: int) -> Generator[Page, None, None]:
    read = partial(read_pages, paths, replace(destination, roles_of=None), size)
    return run_ahead(read, ahead=ahead) if _is_large(paths) else read()


def _is_large(paths: Sequence[Path]) -> bool:
    try:
        files = chain(paths, *(path.rglob("*") for path in paths))
        totals = accumulate(file.stat().st_size for file in files if file.is_file())
        return any(total >= _WORTH_A_PROCESS for total in totals)
    except OSError:  # reading will say what is wrong
        return False


@asynccontextmanager
async def _in_thread(batches: Generator[Batch, None, None]) -> AsyncIterator[AsyncIterator[Batch]]:
    """The same batches, each made off the event loop when it is asked for."""
    thread = ThreadPoolExecutor(1, "reader")

    async def each() -> AsyncIterator[Batch]:
        while batch := await asyncio.wrap_future(thread.submit(next, batches, None)):
            yield batch

    try:
        yield each()
    finally:
        closed = thread.submit(batches.close)  # after any reading that is still under way
        thread.shutdown(wait=False)
        await asyncio.shield(asyncio.wrap_future(closed))
