"""Recording what a command has read, and checking whether it may still be used, at once or in a later reply."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.chat.places import scope_of
from bot.chat.replies.freshness import Sources
from bot.chat.replies.server_context import ServerContext
from bot.commands.framework.command import Command
from bot.commands.framework.context import Outdated, Reply
from bot.engine import lookups
from bot.engine.scope import ReplyScope, Voice


class CheckedContext(ServerContext):
    """The part of `DiscordContext` that keeps track of a reply's sources."""

    command: Command
    _sources: Sources | None = None

    async def scope(self) -> ReplyScope:
        """Also records what `check_sources` checks, except for admin commands, which must never run twice."""
        await self.client.events.caught_up(self.guild)
        if self._sources is None and not self.command.admin:
            await self.watch_for_removals()
        scope = await self._current_scope()
        if self._sources:
            self._sources.channels.update(scope.audience or ())
        return scope

    async def watch_for_removals(self) -> None:
        """If any text is removed between now and the reply, run the command again."""
        await self.engine.learner.settle(self.guild)
        self._sources = Sources(await self.engine.learner.revision(self.guild))

    async def _current_scope(self) -> ReplyScope:
        settings = await self.engine.settings.of(self.guild)
        scope = scope_of(self.server, self.place, settings, asker=self.asker)
        return replace(scope, audience=frozenset(scope.audience or ()) - self.client.events.channels_being_erased)

    async def voice(self, who: str) -> Voice:
        voice = await super().voice(who)
        self.rely_on_consent(style.member for style in voice if style.member)
        return voice

    def rely_on_consent(self, members: Iterable[int]) -> None:
        if self._sources:
            self._sources.members.update(members)

    def rely_on_nothing(self) -> None:
        """The next reply uses nothing that has been read so far."""
        self._sources = None

    async def check_sources(self) -> None:
        """Raise `Outdated` if anything that the command has read may no longer be used here."""
        if (sources := self._sources) is None:
            return
        await self.client.events.caught_up(self.guild)
        if not (
            self.client.get_guild(self.guild)
            and await self.engine.voices.may_imitate(self.guild, sources.members)
            and await self.engine.learner.has_only_added_since(self.guild, sources.revision)
            and sources.channels.issubset((await self._current_scope()).audience or ())
        ):
            raise Outdated

    async def keep_sources(self, reply: Reply) -> Sources:
        """What `may_reuse` needs to know about a reply. Call this before the reply is posted."""
        assert self._sources
        return replace(self._sources, keys=reply.sources, digest=await self._digest(reply.sources))

    async def may_reuse(self, earlier: Sources) -> bool:
        """Whether an earlier reply could still be made here, but for blocked words. If so, it counts as just read.

        The removal of other messages doesn't matter, unless the reply's own sources aren't known.
        """
        self.rely_on_nothing()
        audience, learner = (await self.scope()).audience or (), self.engine.learner
        is_intact = await learner.has_only_added_since(self.guild, earlier.revision) or (
            bool(earlier.keys) and await self._digest(earlier.keys) == earlier.digest
        )
        may_imitate = await self.engine.voices.may_imitate(self.guild, earlier.members)
        if not (is_intact and may_imitate and earlier.channels.issubset(audience)):
            return False
        self.rely_on_consent(earlier.members)
        return True

    async def _digest(self, keys: Sequence[int]) -> int:
        return hash(tuple(await lookups.texts(self.engine, self.guild, keys))) if keys else 0
