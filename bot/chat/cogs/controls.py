"""What `forget`, `settings` and `mydata` need of Discord: the names of channels and servers."""

from bot.chat.context import DiscordContext
from bot.chat.places import channels_named
from bot.commands import consent, forgetting
from bot.commands.command import command
from bot.commands.settings import OPTIONS, show_or_change
from bot.engine.settings import SHARED
from bot.errors import UserError


@command("forget", forgetting.WHAT, admin=True)
async def forget(context: DiscordContext, what: str) -> str | None:
    """Erase a channel, an author, one message or everything."""
    what = what.strip()
    if what.startswith("#"):
        named = channels_named(context.server, what, context.member)
        if len(named) != 1:
            raise UserError("Name one channel at a time.")
        what = named[0].mention
    elif what.isdecimal() and len(what) < 20 and context.server.get_channel_or_thread(int(what)):
        what = f"<#{what}>"
    return await forgetting.erase(context, what)


@command("settings", *OPTIONS, admin=True)
async def settings(context: DiscordContext, name: str = "", value: str = "", channel: str = "") -> str | None:
    """Show or change this server's settings."""

    def channels_of(where: str) -> list[int]:
        named = channels_named(context.server, where or context.mention(context.channel), context.member)
        allowed = [one.permissions_for(context.member) for one in named]
        # Or Manage Server would be a way to hear a channel that one can't read.
        if name == SHARED.name and not all(may.view_channel and may.read_message_history for may in allowed):
            raise UserError("Only an admin who can read that channel can decide whether it is shared.")
        return [one.id for one in named]

    return await show_or_change(context, name, value, channel, channels_of)


@command("mydata", in_dms=True, always=True, private=True)
async def mydata(context: DiscordContext) -> None:
    """Send you, in private, all that I hold about you."""
    await consent.send_data(context, lambda guild: getattr(context.client.get_guild(guild), "name", ""))
