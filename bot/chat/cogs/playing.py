"""`game` in Discord: one message, whose buttons anyone in the channel may press."""

import asyncio
from contextlib import suppress
from dataclasses import replace

import discord

from bot.chat.context import DiscordContext
from bot.chat.delivery import InteractionOutlet, payloads
from bot.commands.command import AS, command
from bot.commands.context import Reply
from bot.commands.playing import Game
from bot.errors import UserError

IDLE_FOR = 600.0  # seconds; under the 15 minutes in which an interaction's message can be edited
BOTS_TURN = "Renga, you pick"

Press = tuple[discord.Interaction, int]


@command("game", AS)
async def game(context: DiscordContext, who: str = "") -> None:
    """Write a haiku together, a word each."""
    played = await Game.begin(context, who)
    view, press = _offer(context, played)
    try:
        board = await played.board()
        message = await context.post(board, view)
        while message and played.choices:
            try:
                interaction, index = await asyncio.wait_for(press, IDLE_FOR)
            except TimeoutError:
                [payload] = payloads(replace(board, note=await _abandoned(context, played)))
                with suppress(discord.HTTPException):  # it may have been deleted
                    await message.edit(**payload, view=None)
                return
            outlet = InteractionOutlet(interaction, redraw=True)
            async with outlet.in_time():
                try:
                    if index < len(played.choices):
                        await played.play(index, member=interaction.user.id, name=interaction.user.display_name)
                    else:
                        await played.let_bot_play()
                    board = await played.board()
                except UserError as error:
                    await outlet.send(payloads(Reply(str(error)))[0] | {"view": None})
                    return
                view, press = _offer(context, played)
                message = await outlet.send(payloads(board)[0] | {"view": view if played.choices else None})
    finally:
        # Earlier turns stay on offer, or a late press would count as expired and strip the buttons of this one.
        context.client.buttons.withdraw(view)


def _offer(context: DiscordContext, played: Game) -> tuple[discord.ui.View, asyncio.Future[Press]]:
    """A turn's buttons, and the first press of one. Any later press is told so and changes nothing."""
    first: asyncio.Future[Press] = asyncio.get_running_loop().create_future()

    async def pressed(interaction: discord.Interaction, index: int) -> None:
        if first.done():
            await interaction.response.send_message("Someone was quicker. Pick from the new words.", ephemeral=True)
        elif interaction.user.id == played.last_player and index < len(played.choices):
            turn = f"It's someone else's turn. If nobody comes, press “{BOTS_TURN}”."
            await interaction.response.send_message(turn, ephemeral=True)
        else:
            first.set_result((interaction, index))

    return context.client.buttons.offer([*played.choices, BOTS_TURN], pressed, per_row=3), first


async def _abandoned(context: DiscordContext, played: Game) -> str:
    ending = f"Left unfinished. `{context.prefix}game` starts another."
    return " · ".join(filter(None, [ending, await context.label(played.turn.voice)]))
