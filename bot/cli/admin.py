"""`renga forget`, `check` and `backup`. All three are safe beside a running bot."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli import options
from bot.cli.progress import progress
from bot.errors import UserError
from bot.plurals import counted

if TYPE_CHECKING:
    from bot.engine.admin.check import Findings
    from bot.engine.engine import Engine
    from bot.engine.privacy.authors import AuthorMatch

_ERASED_AT_ONCE = 60_000
"""Messages, while no bot is running. Long steps are much faster, but hold up every other writer."""


@click.command()
@click.option("--author", "who", required=True, metavar="WHO", help="A name, a username or a member's ID.")
@click.option("--yes", "-y", is_flag=True, help="Don't ask first.")
@options.shared_options
def forget(who: str, yes: bool) -> None:
    """Erase a member or a named style, and wipe the erased text from a SQLite database's file."""
    from bot.engine.privacy.authors import find_author

    async def scrub(engine: "Engine") -> None:
        with progress("Wiping erased text from the file"):
            await engine.eraser.scrub()

    async def find(engine: "Engine") -> tuple["AuthorMatch", int]:
        try:
            author = await find_author(engine, options.guild(), who)
        except UserError:
            await scrub(engine)  # this may be a second try, after one that stopped before wiping the file
            raise
        return author, await engine.eraser.size(author.erasure)

    async def erase(engine: "Engine") -> int:
        step = 0 if engine.database.was_in_use else _ERASED_AT_ONCE
        with progress("Erasing") as report:
            erased = await engine.eraser.forget(
                author.erasure, chunk_size=step, on_erased=lambda done: report(done, size)
            )
        await scrub(engine)
        return erased

    author, size = options.with_engine(find, if_missing="refuse")
    try:
        if not yes:
            click.confirm(
                f"Erase {counted(size, 'message')} by {author.name}? This can't be undone.", abort=True, err=True
            )
    except click.Abort:
        raise UserError("Nothing was erased; answer y, or add --yes.") from None
    erased = options.with_engine(erase, if_missing="refuse")
    options.emit(f"Erased {counted(erased, 'message')} by {author.name}.", erased=erased)
    options.note(
        "What they have written so far won't be learned again. Backups still hold it."
        if author.erasure.id
        else "Importing the same text again would bring it back, and backups still hold it."
    )


def _faults(findings: "Findings") -> list[str]:
    lines = [
        f"{f'Server {guild}' if guild else 'The local server'}: wrong {', '.join(parts)}."
        for guild, parts in findings.faults.items()
    ]
    if nameless := sum(findings.nameless.values()):
        lines.append(f"Without an author or channel, and so dropped by a repair: {counted(nameless, 'message')}.")
    if findings.orphans:
        lines.append(f"Rows of counts that belong to no server: {findings.orphans:,}.")
    return lines


@click.command()
@click.option("--repair", is_flag=True, help="Count again wherever the counts are wrong.")
@options.shared_options
def check(repair: bool) -> None:
    """Check every server's counts against its stored messages."""
    from bot.engine.admin import check

    async def job(engine: "Engine") -> tuple["Findings", "Findings"]:
        with progress("Checking") as report:
            found = await check.check(engine, report)
        if found.sound or not repair:
            return found, found
        with progress("Repairing"):
            await check.repair(engine, found)
        with progress("Checking again") as report:
            return found, await check.check(engine, report)

    before, after = options.with_engine(job, if_missing="refuse")
    repaired = after.sound and not before.sound
    lines = _faults(before)
    if after.sound:
        lines.append(f"{'Repaired. ' * repaired}The counts agree with {counted(after.messages, 'message')}.")
    options.emit("\n".join(lines), ok=after.sound, repaired=repaired, messages=after.messages, faults=_faults(before))
    if not after.sound:
        advice = "restore a backup" if repair else "run `renga check --repair`"
        raise UserError(f"The counts don't agree with the stored messages; {advice}.")


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@options.shared_options
def backup(file: Path) -> None:
    """Copy the whole database to a new FILE. To restore it, point RENGA_DATABASE at it."""
    import asyncio

    from bot.engine.admin.backup import back_up
    from bot.engine.admin.databases import back_up_outdated
    from bot.engine.lookups import message_count

    async def job(engine: "Engine") -> int:
        with progress("Backing up"):
            await back_up(engine.database, file)
        return await message_count(engine)

    # Starting the engine finishes any interrupted erasure first, but it would also upgrade the database.
    with progress("Backing up"):
        count = asyncio.run(back_up_outdated(options.config().database, file))
    if count is None:
        count = options.with_engine(job, if_missing="refuse")
    options.emit(f"Backed up {counted(count, 'message')} to {file}.", file=str(file), messages=count)
