"""Runs an import, for `renga import` and for Discord's `import`."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from bot.engine import lookups
from bot.engine.engine import Engine
from bot.engine.history.progress import HistoryProgress
from bot.engine.learn import preview
from bot.engine.learn.batch import Outcome
from bot.engine.learn.learner import SHARED_BATCH
from bot.engine.message import LOCAL_GUILD, Message
from bot.engine.moderation import ignore_list
from bot.engine.scope import LECTURE
from bot.errors import UserError
from bot.importers.destination import Destination
from bot.importers.examples import Example
from bot.importers.file_batches import FileBatches
from bot.importers.reading import OnProgress
from bot.importers.summary import Summary

# The least and the most messages in a transaction. Each rewrites pages all over the counts, so long ones are much
# faster, and the more so the larger the server is. But they hold up every other writer.
_ALONE, _BESIDE_A_BOT, _WITHIN_A_BOT = (150_000, 300_000), (25_000, 50_000), (SHARED_BATCH, SHARED_BATCH)
_STORED_FOR_EACH = 8
_BATCH = 5_000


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
    guild = destination.guild
    destination = replace(destination, ignored_roles=(await ignore_list.listed(engine, guild)).roles)
    least, most = _WITHIN_A_BOT if within_bot else _BESIDE_A_BOT if engine.database.was_in_use else _ALONE
    size = preview.BATCH if dry_run else min(_BATCH, least)
    batches = FileBatches(list(paths), destination, on_progress, size=size, ahead=max(1, least // size))
    candidates = batches.candidates.authors
    learned: dict[int, tuple[int, str]] = {}

    def at_once(stored: int) -> int:
        return min(max(least, stored // _STORED_FOR_EACH), most) // size

    def keep(message: Message, text: str) -> None:
        if message.id in candidates:
            learned[message.id] = message.channel, text

    async with batches:
        if dry_run:
            oldest = await engine.learner.oldest_kept(guild)
            outcomes = await preview.preview(engine.database, guild, batches, oldest=oldest, on_new=keep)
        else:
            try:
                outcomes = await engine.learner.learn_all(guild, batches, at_once=at_once)
            finally:
                if batches.channels and guild != LOCAL_GUILD:  # Discord may have changed since the export was made
                    await HistoryProgress(engine, guild).note_import(set(batches.channels))
    learned |= await lookups.channels_and_texts(engine, guild, candidates)
    summary = batches.summary
    summary.examples = [Example(author, *learned[id_]) for id_, author in candidates.items() if id_ in learned]
    summary.dry_run, summary.learned = dry_run, outcomes.pop(Outcome.LEARNED, 0)
    summary.skipped += outcomes
    return summary
