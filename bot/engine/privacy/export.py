"""All that is held about a member, as plain text for them to read."""

from collections.abc import AsyncIterator, Callable
from datetime import UTC, datetime, timedelta

from bot.engine.engine import Engine
from bot.engine.learn.eraser import read
from bot.engine.message import LOCAL_GUILD
from bot.plurals import counted
from bot.text.tokens import GAP
from storage.moderation import ignores, reply_sources
from storage.privacy import members, metadata, scores
from storage.privacy.erasures import Choice

_PAGE = 1_000
_CHOICES = {
    None: "none made",
    Choice.ERASED: "opted out: nothing is learned from you",
    Choice.UNIMITATED: "not to be imitated",
    Choice.OPTED_IN: "opted in",
}


def _when(seconds: int) -> str:
    return f"{datetime.fromtimestamp(0, UTC) + timedelta(seconds=seconds):%Y-%m-%d %H:%M:%S} UTC"


async def disclose(
    engine: Engine, member: int, *, name_of: Callable[[int], str], most_bytes: int
) -> AsyncIterator[bytes]:
    """The report as UTF-8 files of at most `most_bytes`, cut between lines. `name_of` names a server, or gives ""."""
    part = bytearray()
    async for line in _lines(engine, member, name_of):
        encoded = f"{line}\n".encode()
        if part and len(part) + len(encoded) > most_bytes:
            yield bytes(part)
            part.clear()
        part += encoded
    yield bytes(part)


async def _lines(engine: Engine, member: int, name_of: Callable[[int], str]) -> AsyncIterator[str]:
    def server(guild: int) -> str:
        return "Files imported by the bot's operator" if guild == LOCAL_GUILD else f"Server {guild} {name_of(guild)}"

    choice, erased_at = await members.consent(engine.database.reader, member)
    yield f"What Renga holds about Discord user {member}"
    yield f"Your choice: {_CHOICES[choice]}"
    if erased_at:
        yield f"Nothing that you wrote up to {_when(erased_at)} will be learned."
    for guild, at in await read(engine.database, members.forgotten, member):
        yield f"{server(guild).strip()}: nothing that you wrote up to {_when(at)} will be learned."
    for guild, role in await read(engine.database, ignores.of_member, member):
        why = f"you were last seen with the ignored role {role}" if role else "an admin has had you ignored"
        yield f"{server(guild).strip()}: {why}, so nothing new is learned from you."
    for guild, count in sorted((await metadata.count_by_guild(engine.database.reader, member)).items()):
        yield (
            f"{server(guild).strip()}: the IDs of {counted(count, 'message')} are noted as yours, "
            "so that an opt-out also covers files that hold them."
        )
    for guild, count in await read(engine.database, reply_sources.count_by_guild, member):
        yield (
            f"{server(guild).strip()}: your messages are noted as sources of {counted(count, 'bot message')}, "
            "for a week, so that moderators can trace them."
        )
    for guild, score in await scores.of_member(engine.database.reader, member):
        yield f"{server(guild).strip()}: your quiz score, as {score.name}, is {score.correct} out of {score.played}."
    styles = await members.styles(engine.database.reader, member)
    yield "Messages are shown as stored, after cleaning; […] marks a cut." if styles else "No messages are held."
    for guild, name, handle in styles:
        yield f"\n{server(guild).strip()}\nYour name there: {name}" + (f" ({handle})" if handle else "")
        rows = await read(engine.database, members.row_numbers, guild, member=member)
        for start in range(0, len(rows), _PAGE):
            page = await read(engine.database, members.messages, guild, member=member, ids=rows[start : start + _PAGE])
            for key, place, sent, text in page:
                ids = (f" channel {place}" if place else "") + (f" message {key}" if key > 0 else "")
                yield f"{_when(sent)}{ids}: " + text.replace("\n", " ").replace(GAP, "[…]")
