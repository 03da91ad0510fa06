"""Finding stored messages for a moderator, by their keys or by their text."""

from collections.abc import Sequence
from typing import NamedTuple

from storage.database import Snapshot

_EDGE = "\n\n"  # stored text has no empty lines

IN_CHANNELS = """channel + 0 IN
    (SELECT id FROM channels WHERE guild = :guild AND (:everything = 1 OR discord_id = ANY(:channels)))"""
"""A condition on a row's `channel`. It takes the parameters that `in_channels` gives."""


class FoundMessage(NamedTuple):
    key: int
    channel: int
    source: int
    """Discord's IDs of the channel that it is counted under, and of the channel or thread that it was posted in."""
    member: int
    name: str
    handle: str
    edited: int
    text: str


def in_channels(channels: Sequence[int] | None) -> dict[str, object]:
    """`channels` are Discord's IDs, and None is all of them."""
    return {"everything": int(channels is None), "channels": channels or []}


def by_key(snapshot: Snapshot, guild: int, keys: Sequence[int], channels: Sequence[int] | None) -> list[FoundMessage]:
    found = snapshot.query(
        f"""SELECT key, discord_id, source, member, name, handle, edited, text
        FROM (SELECT * FROM messages WHERE guild = :guild AND key = ANY(:keys) AND text <> '' AND {IN_CHANNELS}) AS held
        CROSS JOIN styles CROSS JOIN channels WHERE styles.id = style AND channels.id = channel""",
        guild=guild,
        keys=keys,
        **in_channels(channels),
    )
    return list(map(FoundMessage._make, found))


def containing(
    snapshot: Snapshot, guild: int, ids: Sequence[int], groups: Sequence[Sequence[str]], channels: Sequence[int] | None
) -> list[tuple[int, str]]:
    """The key and text of each message, among these row numbers, that contains one of the strings of every group."""
    strings = {f"text_{g}_{n}": text for g, group in enumerate(groups) for n, text in enumerate(group)}
    tests = (
        " OR ".join(f"strpos(text, :text_{g}_{n}) > 0" for n in range(len(group))) for g, group in enumerate(groups)
    )
    # They come as one string, because fetching many rows competes with other threads for the GIL.
    [(found,)] = snapshot.query(
        f"""SELECT string_agg(CAST(key AS TEXT) || ' ' || text, :edge) FROM messages
        WHERE id = ANY(:ids) AND guild + 0 = :guild AND text <> '' AND {IN_CHANNELS}
        {"".join(f"AND ({test}) " for test in tests)}""",
        guild=guild,
        ids=ids,
        edge=_EDGE,
        **in_channels(channels),
        **strings,
    )
    rows = (row.partition(" ") for row in (found.split(_EDGE) if found else ()))
    return [(int(key), text) for key, _, text in rows]
