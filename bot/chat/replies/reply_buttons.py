"""The Again and Card buttons under a reply. A press runs as a command of its own."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Protocol

import discord

from bot.chat.replies.buttons import Offer
from bot.chat.replies.checked_context import CheckedContext
from bot.chat.replies.delivery import ChannelSender, InteractionSender
from bot.chat.replies.freshness import Sources
from bot.commands.framework.command import Arguments, Command, command
from bot.commands.framework.context import Attachment, Reply
from bot.engine.reply.gate import OwnWords
from bot.errors import UserError
from bot.pictures.card import Card

_AGAIN, _CARD = OwnWords("Again"), OwnWords("Card")


class _PressContext(Protocol):
    sender: ChannelSender
    asker: int

    async def run(self, arguments: Arguments) -> None: ...


class ContextMaker(Protocol):
    """Makes the `DiscordContext` in which a press is answered."""

    def __call__(self, command: Command, source: discord.Interaction, *, prefix: str = "/") -> _PressContext: ...


async def buttons_for(reply: Reply, context: CheckedContext, make_context: ContextMaker) -> Offer | None:
    """The buttons outlive the command, so they keep no reference to its context."""
    actions: dict[str, Callable[[discord.Interaction], Awaitable[None]]] = {}
    if reply.again:
        actions[_AGAIN] = partial(
            _again, make_context, context.command, context.arguments, context.asker, context.prefix
        )
    if reply.card and (reply.again or reply.poem):  # a sentence in a conversation goes without buttons
        actions[_CARD] = _CardButton(make_context, reply.card, await context.keep_sources(reply)).press
    handlers = list(actions.values())
    return context.client.buttons.offer(list(actions), lambda press, at: handlers[at](press)) if actions else None


async def _again(
    make_context: ContextMaker,
    command: Command,
    arguments: Arguments,
    asker: int,
    prefix: str,
    interaction: discord.Interaction,
) -> None:
    """The asker's press redraws the reply. Anyone else gets a new one, so that they can't replace the asker's."""
    context = make_context(command, interaction, prefix=prefix)
    context.sender = InteractionSender(interaction, redraw=interaction.user.id == asker)
    context.asker = asker  # `me` stays who it was
    await context.run(arguments)


class _CardButton:
    """The first press posts a reply as a picture. Later ones get it in private, so that it can't flood the channel."""

    def __init__(self, make_context: ContextMaker, card: Card, sources: Sources) -> None:
        self._make_context, self._card, self._sources = make_context, card, sources
        self._is_posted = False

    async def press(self, interaction: discord.Interaction) -> None:
        drawing = command("card", private=self._is_posted)(self._draw)
        self._is_posted = True
        await self._make_context(drawing, interaction).run({})

    async def _draw(self, context: CheckedContext) -> Reply:
        if not await context.may_reuse(self._sources):
            raise UserError("Some of that reply's words can no longer be used here. Ask for a new one.")
        gate = await context.gate()

        def draw() -> Attachment:
            from bot.pictures.typesetter import draw_card  # here, so that matplotlib loads off the event loop

            picture = draw_card(self._card, gate)
            return Attachment("card.png", picture.png, picture.alt)

        return Reply("", files=[await context.engine.analyzer.run(context.guild, draw)], sources=self._sources.keys)
