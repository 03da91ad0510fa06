"""Logging in, staying connected, and stopping with everything saved."""

import asyncio
import logging
import time

import aiohttp
import discord

from bot.chat.client import Renga
from bot.engine.engine import Engine
from bot.errors import UserError

log = logging.getLogger(__name__)

PORTAL = "https://discord.com/developers/applications"
_BAD_TOKEN = f"Discord refused the token; reset it on your bot's page at {PORTAL} and put the new one in DISCORD_TOKEN."
_NO_INTENT = f"Turn on Message Content Intent on your bot's page at {PORTAL}, then start Renga again."
_BAD_SHARDS = "Discord refused these shards; leave out the shard options, or raise the shard count."
_OUTDATED = "Discord no longer accepts this version of discord.py; update Renga."
_FATAL = {4004: _BAD_TOKEN, 4010: _BAD_SHARDS, 4011: _BAD_SHARDS, 4012: _OUTDATED, 4013: _OUTDATED, 4014: _NO_INTENT}
_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 300.0  # seconds; past 1,000 logins a day Discord resets the token


async def serve(
    engine: Engine, token: str, *, shard_count: int | None = None, shard_ids: list[int] | None = None
) -> None:
    """Run the bot until cancelled. Only what the host must mend ends it sooner, as a `UserError`."""
    if not (token.isascii() and token.isprintable()):
        raise UserError(_BAD_TOKEN)
    pause = _FIRST_PAUSE
    while True:
        began, cause = time.monotonic(), "closed"
        client = Renga(engine, shard_count=shard_count, shard_ids=shard_ids)
        try:
            async with client:
                await client.start(token)
        except discord.LoginFailure:
            raise UserError(_BAD_TOKEN) from None
        except discord.PrivilegedIntentsRequired:
            raise UserError(_NO_INTENT) from None
        except discord.ConnectionClosed as error:
            if error.code in _FATAL:
                raise UserError(_FATAL[error.code]) from None
            cause = f"code {error.code}"
        except (OSError, aiohttp.ClientError, discord.HTTPException, discord.GatewayNotFound) as error:
            cause = type(error).__name__
        finally:
            await client.intake.caught_up()
        if time.monotonic() - began > _LONGEST_PAUSE:
            pause = _FIRST_PAUSE
        log.warning("No connection to Discord (%s); trying again in %d s.", cause, pause)
        await asyncio.sleep(pause)
        pause = min(pause * 2, _LONGEST_PAUSE)
