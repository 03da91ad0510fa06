"""Buttons that need no timer. One that is too old, or from before a restart, removes itself when pressed."""

from collections.abc import Awaitable, Callable, Sequence

import discord

Pressed = Callable[[discord.Interaction, int], Awaitable[None]]

_MARK = "renga"
_MOST_REMEMBERED = 10_000
_LONGEST_LABEL = 80


class Buttons:
    def __init__(self) -> None:
        self._live: dict[str, Pressed] = {}

    def offer(self, labels: Sequence[str], pressed: Pressed, *, per_row: int = 5) -> discord.ui.View:
        """A view to send. `pressed` gets the interaction, which it must answer, and the index of the label."""
        if len(self._live) >= _MOST_REMEMBERED:
            del self._live[next(iter(self._live))]
        view = discord.ui.View(timeout=None)
        self._live[view.id] = pressed
        for index, label in enumerate(labels):
            name = f"{_MARK}:{view.id}:{index}"
            view.add_item(discord.ui.Button(label=label[:_LONGEST_LABEL], custom_id=name, row=index // per_row))
        view.stop()  # or discord.py would keep it too, for ever
        return view

    def withdraw(self, view: discord.ui.View) -> None:
        self._live.pop(view.id, None)

    async def press(self, interaction: discord.Interaction) -> None:
        mark, *rest = str(dict(interaction.data or {}).get("custom_id")).split(":")
        if mark != _MARK:
            return
        key, index = rest
        if pressed := self._live.get(key):
            await pressed(interaction, int(index))
        else:
            await interaction.response.edit_message(view=None)
            await interaction.followup.send("That button has expired. Run the command again.", ephemeral=True)
