"""A reply reads the counts of the messages as they are now, whatever earlier replies have read."""

import asyncio
from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from bot.engine.engine import open_engine
from bot.engine.scope import ReplyScope
from bot.text.tokens import fold
from storage.model import bulk_text, chains
from tests.support.messages import ANYWHERE, GUILD, message, teach, village_talk

PUBLIC = ReplyScope(guild=GUILD, audience=frozenset({10}))
PAIRS = [("the", "river"), ("the", "old"), ("old", "goat"), ("in", "the"), ("the", "goat"), ("the", "moon")]


def pair_counts(reader):
    counts = []
    for first, second in PAIRS:
        words = [word for word, _, _ in chains.spellings(reader.snapshot, GUILD, first)]
        row = dict(bulk_text.neighbours(reader.snapshot, [reader.server], reader.hidden, words=words))
        assert reader.counts().has([first, second]) == (second in row)
        counts.append(row.get(second, 0))
    return counts


async def assert_counts_are_of(engine, live):
    for scope, usable in ((ANYWHERE, live), (PUBLIC, [one for one in live if one.channel == 10])):
        expected = Counter(pair for one in usable for pair in pairwise(map(fold, one.text.split())))
        assert await engine.speaker.read(scope, pair_counts) == [expected[pair] for pair in PAIRS]


@pytest.mark.parametrize("seed", range(3))
async def test_our_own_writes_count_for_the_next_reply(engine, seed):
    random, live = Random(seed), await teach(engine, *village_talk(3), channel=11)
    for step, text in enumerate(village_talk(25, seed=seed), 1):
        match random.choice(["new", "new", "edit", "delete"]) if live else "new":
            case "new":
                live.append(message(text, channel=random.choice([10, 11])))
                engine.learner.enqueue(GUILD, live[-1])
            case "edit":
                live.append(live.pop(random.randrange(len(live)))._replace(text=text, edited=step * 10))
                engine.learner.enqueue(GUILD, live[-1])
            case "delete":
                engine.learner.delete(GUILD, [live.pop(random.randrange(len(live))).id])
        await assert_counts_are_of(engine, live)


@pytest.mark.parametrize("seed", range(3))
async def test_reads_that_overlap_writes_leave_no_old_words(engine, seed):
    random, live = Random(seed), await teach(engine, *village_talk(20))

    async def read_soon():
        await asyncio.sleep(random.uniform(0, 0.003))
        await engine.speaker.read(ANYWHERE, pair_counts)

    for step, text in enumerate(village_talk(15, seed=seed + 1), 1):
        old = live.pop(random.randrange(len(live)))
        if random.random() < 0.5:
            live.append(old._replace(text=text, edited=step * 10))
            write = engine.learner.learn(GUILD, live[-1:])
        else:
            live.append(message(text))
            write = engine.learner.learn(GUILD, live[-1:], deleted=[old.id])
        await asyncio.gather(write, read_soon(), read_soon())
        await assert_counts_are_of(engine, live)


async def test_another_process_s_write_counts_for_the_next_reply(engine, address):
    taught = await teach(engine, *village_talk(20))
    await assert_counts_are_of(engine, taught)
    async with open_engine(address) as other:
        await other.learner.learn(GUILD, [], deleted=[one.id for one in taught[:10]])
    await assert_counts_are_of(engine, taught[10:])


async def test_a_failed_write_leaves_no_trace(engine):
    taught = await teach(engine, *village_talk(20))

    async def fail(writer):
        raise RuntimeError

    with pytest.raises(RuntimeError):
        await engine.learner.learn(GUILD, [message("The goat never was.")], checkpoint=fail)
    await assert_counts_are_of(engine, taught)


async def test_what_is_remembered_of_servers_stays_within_its_budget(engine):
    engine.cache.budget = 200_000
    for guild in range(GUILD, GUILD + 3):
        await teach(engine, *village_talk(30), guild=guild)
        await engine.speaker.say(ReplyScope(guild=guild, audience=None))
        assert 0 < engine.cache.bytes <= 200_000
