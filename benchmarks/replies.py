"""Renga's first replies after start-up, timed at the engine, as markovify's are timed at its library."""

import asyncio
import gc
import sys
from typing import get_type_hints
from urllib.parse import urlsplit

from benchmarks import corpus
from benchmarks.processes import GUILD, clock
from benchmarks.relay import Relay

KINDS = {
    "`say`": ("say", False, {}),
    "`say <seed>`": ("say", True, {}),
    "`haiku`": ("haiku", False, {}),
    "`haiku <seed>`": ("haiku", True, {}),
    "`say mode:plain`": ("say", False, {"mode": "plain"}),
    "`say <seed> mode:plain`": ("say", True, {"mode": "plain"}),
}
"""The speaker's method, whether it is given a seed, and its options."""


def milliseconds(database, kind, seeds):
    """What each of the first replies of a process takes, one for each seed."""
    return asyncio.run(_costs(database, kind, seeds, lambda: 1000 * clock()))


def round_trips(url, kind, seeds):
    """How often each of those replies waits for PostgreSQL."""

    async def count():
        address = urlsplit(url)
        async with Relay(address.port) as relay:
            relayed = url.replace(f":{address.port}/", f":{relay.port}/")
            return await _costs(relayed, kind, seeds, lambda: relay.round_trips)

    return asyncio.run(count())


async def _costs(database, kind, seeds, meter):
    # Imported here, so that the process that only starts the others stays small: a child's peak memory starts at it.
    from bot.cli import main
    from bot.engine.engine import open_engine
    from bot.errors import UserError

    sys.setswitchinterval(main.SWITCH_INTERVAL)
    gc.set_threshold(*getattr(main, "GC_THRESHOLDS", (10_000, 5, 100)))  # version 0.1.0 sets them without a name
    method, is_seeded, options = KINDS[kind]
    costs, refusals = [], []
    async with open_engine(database, random_seed=0) as engine:
        scope_class, *_ = get_type_hints(engine.speaker.say).values()  # a compared checkout may name it otherwise
        scope = scope_class(guild=GUILD, audience=frozenset(corpus.CHANNELS))
        for seed in seeds:
            # As a new message would, this makes out of date whatever earlier replies have cached.
            async with engine.database.transaction() as transaction:
                await transaction.query("UPDATE guilds SET revision = revision + 1")
            start = meter()
            try:
                await getattr(engine.speaker, method)(scope, seed=seed if is_seeded else "", **options)
                costs.append(meter() - start)
            except UserError as refusal:  # such as a seed that cleaning removed; a quick refusal must not count
                refusals.append(str(refusal))
    if len(refusals) > len(seeds) / 3:
        raise RuntimeError(f"Too many requests were refused: {refusals}")
    return costs
