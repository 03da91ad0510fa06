"""What a command may ask of the front end that it runs in."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Any

from bot.engine.engine import Engine
from bot.engine.scene import Scene, Style, Voice
from bot.engine.voices import AmbiguousName
from bot.errors import UserError
from bot.language.rendering import is_safe

if TYPE_CHECKING:
    from bot.commands.command import Command

NO_GUILD = -1
"""The guild of a DM. Nothing is stored under it."""


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    description: str = ""
    """A picture's alt text."""


@dataclass(frozen=True)
class Reply:
    """Learned text and names in it must have been through `Context.escape`. A long one is split between lines."""

    text: str
    _: KW_ONLY
    note: str = ""
    """Shown small, underneath."""
    poem: bool = False
    files: Sequence[File] = ()
    private: bool = False
    """For the asker alone: ephemeral, or by DM."""
    again: bool = False


class Context(ABC):
    """One use of a command."""

    engine: Engine
    commands: Mapping[str, "Command"]
    arguments: dict[str, Any]
    guild: int
    channel: int
    """The channel whose settings apply: for a thread, its parent."""
    asker: int
    is_admin: bool
    prefix: str
    """What commands start with, as the asker would type them."""
    how_to_teach: str

    @property
    def in_server(self) -> bool:
        return self.guild != NO_GUILD

    @abstractmethod
    async def scene(self) -> Scene:
        """What may be heard here, at this moment."""

    @abstractmethod
    async def send(self, reply: Reply) -> None: ...

    @abstractmethod
    async def refuse(self, reason: str) -> None:
        """Show an error. This never raises one."""

    @abstractmethod
    async def choose(self, question: str, *labels: str) -> str | None:
        """The label that the asker picks, or None if they cancel or let it lapse, which they are then told."""

    def escape(self, text: str) -> str:
        """Learned text, or a name, made to show as it stands."""
        return text

    def mention(self, channel: int) -> str:
        return f"channel {channel}"

    def channels(self, where: str, *, readable: bool = False) -> list[int]:
        """The channels that some text names, or this one for none. If `readable`, the asker must read them all."""
        return [self.channel]

    def place_named(self, text: str) -> int | None:
        """The one channel or thread that a #name or an ID stands for, if it is meant as either."""
        return None

    def server_name(self, guild: int) -> str:
        return ""

    async def is_present(self, member: int) -> bool:
        """Whether someone is still in the server."""
        return True

    async def reply(self, answer: Reply | str, *, private: bool = False, again: bool = False) -> None:
        reply = Reply(answer) if isinstance(answer, str) else answer
        await self.send(replace(reply, private=private or reply.private, again=again or reply.again))

    async def confirm(self, question: str, yes: str = "Yes") -> bool:
        return await self.choose(question, yes) is not None

    async def voice(self, who: str) -> Voice:
        """What `as:` means here and now. Those who have left the server are not imitated."""
        scene = await self.scene()
        try:
            voice = await self.engine.voices.resolve(scene, who)
        except AmbiguousName as clash:
            here = [one for one in clash.candidates if not one.member or await self.is_present(one.member)]
            if len(here) > 1 or "+" in who:
                raise AmbiguousName(here if len(here) > 1 else clash.candidates) from None
            style = (here or clash.candidates)[0]
            voice = await self.engine.voices.resolve(scene, f"<@{style.member}>" if style.member else f"={style.name}")
        for style in voice:
            if style.member and not await self.is_present(style.member):
                raise UserError("They aren't in this server any more, so I don't imitate them. Try someone else.")
        return voice

    async def names(self, styles: Sequence[Style]) -> list[str]:
        """The styles' names, not yet escaped. People choose their own, so one may hold a link or a blocked word."""
        if not styles:
            return []
        blocklist = await self.engine.speaker.read(await self.scene(), lambda reading: reading.blocklist)
        return [one.name if is_safe(one.name) and not blocklist.blocks(one.name) else "someone" for one in styles]

    async def label(self, voice: Voice) -> str:
        """The note that marks an imitation as one; empty for the server's own voice."""
        return "imitating " + " + ".join(map(self.escape, await self.names(voice))) if voice else ""
