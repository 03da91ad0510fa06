"""Where imported words may be used: the audience rule, applied to files."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.engine.message import EVERYWHERE, LOCAL_GUILD


@dataclass(frozen=True, kw_only=True)
class Destination:
    guild: int = LOCAL_GUILD
    channel: int | None = None
    """Where text of unknown origin may be used: a channel, EVERYWHERE, or None if nobody has said."""
    author: str = ""
    """The style for text that has no authors."""
    chats: Sequence[str] = ()
    """Which chats of an export to learn: names, numbers in its list, or "all"."""
    locate: Callable[[int], int | None] | None = None
    """Gives a channel of this server for itself, the parent for a public thread, and None for anything else.

    It may be sent to another process, so make it a dict's `get`. Without it, files are taken at their word.
    """
    me: int = 0
    """Renga's own Discord ID, or 0 if it isn't known. Its messages, and those addressed to it, aren't learned."""
    ignored_roles: Collection[int] = ()
    """The roles that the server doesn't learn from. `import_paths` sets them."""
    roles_of: Callable[[int], tuple[int, ...] | None] | None = None
    """Asks Discord for a member's roles, from a worker thread. Without it, the roles last seen count."""
    how_to_place: str = "add --channel ID, or --channel all to let the whole server use it"
    how_to_name: str = "--author NAME"
    how_to_choose: str = "--chat"
    """How this front end spells those options, for errors and notes."""


class PostedIn(NamedTuple):
    """What a file says about where its messages were posted. 0 is unknown."""

    source: int = 0
    parent: int = 0
    guild: int = 0
    private: bool = False


def place(origin: PostedIn, destination: Destination) -> int | str | None:
    """The channel that the messages go under; or why they stay out; or None if an admin has to say."""
    stated = origin.parent or origin.source
    if destination.guild == LOCAL_GUILD:
        return stated or destination.channel or EVERYWHERE
    if origin.private:
        return "from DMs or private threads"
    if origin.guild and origin.guild != destination.guild:
        return "from another server"
    if not stated:
        return destination.channel
    if destination.locate is None:
        return stated
    return destination.locate(stated) or "from a channel that is private, deleted or not in this server"
