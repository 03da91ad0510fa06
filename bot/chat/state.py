"""Two mends to discord.py's cache of channels, on which the audience rule depends."""

from typing import Any

from discord.state import AutoShardedConnectionState

SPOILER_CHANNEL = 1 << 21


class State(AutoShardedConnectionState[Any]):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.spoiler_channels: set[int] = set()
        """discord.py keeps the flags of forums and threads only."""

    def parse_guild_create(self, data: Any) -> None:
        if data.get("unavailable") is False and (guild := self._get_guild(int(data["id"]))):
            # After an outage discord.py adds to what it had, and so keeps what was deleted meanwhile.
            guild._channels.clear()
            guild._clear_threads()
        for channel in data.get("channels", ()):
            self._note_flags(channel)
        super().parse_guild_create(data)

    def parse_channel_create(self, data: Any) -> None:
        self._note_flags(data)
        super().parse_channel_create(data)

    def parse_channel_update(self, data: Any) -> None:
        self._note_flags(data)
        super().parse_channel_update(data)

    def _note_flags(self, channel: Any) -> None:
        if (channel.get("flags") or 0) & SPOILER_CHANNEL:
            self.spoiler_channels.add(int(channel["id"]))
        else:
            self.spoiler_channels.discard(int(channel["id"]))
