import asyncio
from random import Random

import pytest

from bot.engine.admin.check import check
from bot.engine.engine import open_engine
from bot.engine.learn import learner
from bot.engine.learn.batch import Arrival, Outcome
from bot.engine.message import seconds_of
from tests.support.messages import ANYWHERE, GUILD, batches, counts, message, teach, village_talk


async def test_what_was_heard_counts_for_the_very_next_reply(engine):
    engine.learner.enqueue(GUILD, message("we like plums"))
    assert (await engine.speaker.say(ANYWHERE, (), "plums")).text == "we like plums"


async def test_a_message_adds_to_the_server_and_to_its_author(engine):
    await teach(engine, "Hi there. Hi there.")
    found = (await counts(engine.database))["transitions"]
    steps = [("<edge>", "<edge>", "Hi"), ("<edge>", "Hi", "there."), ("Hi", "there.", "<edge>")]
    assert {key: count for key, (count,) in found.items()} == {
        ((GUILD, member, ""), *step, (GUILD, 10)): 2 for member in (0, 1) for step in steps
    }


async def test_a_file_or_a_stale_copy_never_replaces_an_edit(engine):
    [first] = await teach(engine, "the old words")
    await engine.learner.learn(GUILD, [first._replace(text="the new words", edited=2000)])
    edited = await counts(engine.database)
    await engine.learner.learn(GUILD, [first, first._replace(text="in between", edited=1000)])
    outcomes = await engine.learner.learn(GUILD, [first._replace(text="exported", edited=3000)], origin=Arrival.FILE)
    assert outcomes == {Outcome.KNOWN: 1}
    assert await counts(engine.database) == edited


async def test_a_full_queue_refuses_new_messages_but_takes_deletes(engine, monkeypatch):
    monkeypatch.setattr(learner, "MOST_QUEUED", 2)
    posted = [message(text) for text in ("one fig", "two figs", "three figs")]
    assert [engine.learner.enqueue(GUILD, one) for one in posted] == [True, True, False]
    assert engine.learner.delete(GUILD, [posted[0].id])
    assert (await engine.speaker.say(ANYWHERE)).text == "two figs"


async def test_a_message_that_trips_a_fault_does_not_hold_back_deletes(engine, monkeypatch, caplog):
    doomed, _ = await teach(engine, "delete me", "keep me")
    monkeypatch.setattr(learner, "clean", lambda text: 1 / 0)
    engine.learner.enqueue(GUILD, message("anything"))
    engine.learner.delete(GUILD, [doomed.id])
    async with asyncio.timeout(10):
        while engine.learner.queued:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    assert {text for _, text, _, _ in (await counts(engine.database))["words"]} == {"keep", "me"}
    assert "Learning failed" in caplog.text


@pytest.mark.parametrize("seed", range(3))
async def test_a_long_transaction_counts_as_one_message_at_a_time_does(engine, tmp_path, seed):
    random = Random(seed)
    posted = [
        message(f"{text} {number}", author_id=random.randint(1, 4), channel=random.randint(1, 3))
        for number, text in enumerate(village_talk(60, seed))
    ]
    # A copy without an ID is removed when its message comes, which may be before its counts were written.
    copies = [one._replace(id=-one.id, sent=seconds_of(one.id)) for one in random.sample(posted, 20)]
    await engine.learner.learn_all(GUILD, batches([*copies, *posted, *posted[:5]], 7), at_once=lambda _: 5)
    async with open_engine(str(tmp_path / "other.db")) as other:
        for one in posted:
            await other.learner.learn(GUILD, [one])
        assert await counts(engine.database) == await counts(other.database)
    assert (await check(engine)).sound


async def test_an_import_that_breaks_off_keeps_its_whole_transactions(engine):
    async def breaking_off():
        async for batch in batches(map(message, village_talk(5)), 1):
            yield batch
        raise OSError

    with pytest.raises(OSError):
        await engine.learner.learn_all(GUILD, breaking_off(), at_once=lambda _: 3)
    findings = await check(engine)
    assert (findings.messages, findings.sound) == (3, True)


async def test_a_reply_does_not_wait_for_the_queues_of_other_servers(engine):
    others = range(GUILD + 1, GUILD + 21)
    async with engine.database.transaction():  # so that the background writer starts, and has to wait
        for guild in (*others, GUILD):
            engine.learner.enqueue(guild, message("we like plums"))
        await asyncio.sleep(0.2)
        settling = asyncio.create_task(engine.learner.flush(GUILD))
        await asyncio.sleep(0)
    await settling
    assert engine.learner.queued >= len(others) - 2
