import asyncio

from bot.engine.learn import learner
from bot.engine.learn.batch import Arrival, Outcome
from tests.support.messages import ANYWHERE, GUILD, counts, message, teach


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
