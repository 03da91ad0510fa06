"""A server's own blocklist. Replies read it afresh each time, so a change covers what was learned before it.

No error here repeats the phrase.
"""

from bot.engine.engine import Engine
from bot.engine.ledger import Ledger
from bot.errors import UserError
from bot.language.blocklist import Blocklist, normalise
from storage import blocks

MOST_ENTRIES = 1_000
LONGEST = 100


def _entry(phrase: str) -> str:
    entry = normalise(phrase) if len(phrase) <= LONGEST else phrase
    if not 0 < len(entry) <= LONGEST:
        raise UserError(f"Give one word or phrase, of up to {LONGEST} characters.")
    return entry


async def block(engine: Engine, guild: int, phrase: str) -> None:
    entry = _entry(phrase)
    async with engine.learner.ledger(guild) as ledger:
        entries = await blocks.load(ledger.transaction, guild) | {entry: True}
        await _save(ledger, entries)


async def unblock(engine: Engine, guild: int, phrase: str) -> None:
    """Remove the server's own entry, or lift one of the default slurs."""
    entry = _entry(phrase)
    async with engine.learner.ledger(guild) as ledger:
        entries = await blocks.load(ledger.transaction, guild)
        if not _blocklist(entries).blocks(entry):
            raise UserError("That isn't blocked here; `block` alone sends you the list.")
        own = entries.pop(entry, False)
        if Blocklist().blocks(entry) and not Blocklist(allowed=[entry]).blocks(entry):
            entries[entry] = False
        elif not own:
            raise UserError("That is blocked through another entry; `block` alone sends you the list.")
        await _save(ledger, entries)


async def listed(engine: Engine, guild: int) -> dict[str, bool]:
    """Each phrase that the server has blocked (True) or lifted from the defaults (False)."""
    return await blocks.load(engine.database.reader, guild)


def _blocklist(entries: dict[str, bool]) -> Blocklist:
    return Blocklist([entry for entry, on in entries.items() if on], [entry for entry, on in entries.items() if not on])


async def _save(ledger: Ledger, entries: dict[str, bool]) -> None:
    if len(entries) > MOST_ENTRIES:
        raise UserError(f"The blocklist is full at {MOST_ENTRIES:,} entries; `unblock` one first.")
    await blocks.replace(ledger.transaction, ledger.guild, entries)
