"""`train`, catching up and `import`, through the real client."""

import orjson
import pytest

from bot.chat.cogs import gap_recovery
from bot.chat.cogs.gap_recovery import GapRecovery
from bot.engine.learn import learner
from bot.engine.learn.batch import Arrival
from bot.engine.message import Message, seconds_of
from storage.privacy.erasure_jobs import Erasure, ErasureScope
from tests.support.history import caught_up, fill, held, pages, restart, stop, summary, texts, train

pytestmark = pytest.mark.usefixtures("hurry")


async def test_all_reads_every_kind_of_channel_and_public_thread(client, engine, guild, sam, standin):
    text, forum = guild.add_channel("text"), guild.add_channel("forum", "forum")
    places = [text, guild.add_channel("news", "announcement"), guild.add_channel("voice", "voice")]
    places += [text.add_thread("open"), text.add_thread("old", archived=True), forum.add_thread("post", archived=True)]
    wanted = [message for place in places for message in fill(place, sam, 130)]
    fill(text.add_thread("secret", private=True, members=[guild.me]), sam, 3)
    fill(text, guild.add_member("robot", bot=True), 150)
    standin.traffic.throttle("GET", "/messages", times=3, skip=2)
    assert "4 of 4 channels read, 780 messages learned" in await train(text, "all")
    assert await held(engine, guild) == texts(*wanted)

    standin.traffic.requests.clear()
    assert "0 messages learned" in await train(text, "all")
    assert len(pages(standin)) == 4


async def test_summary_names_the_permission_but_no_hidden_channel(client, guild, standin):
    lobby = guild.add_channel("lobby")
    blind = guild.add_channel("blind").allow(guild.everyone, read_message_history=False)
    hidden = guild.add_channel("hidden").allow(guild.everyone, view_channel=False)
    said = await train(lobby, "all")
    assert f"Skipped {blind.mention}: I lack Read Message History" in said
    assert "1 restricted channel" in said and not any(str(hidden.id) in reply.text for reply in lobby.replies)
    assert {call.match["channel"] for call in pages(standin)} == {str(lobby.id)}
    status = await lobby.slash(guild.owner, "train", channel="status")
    assert status.ephemeral and f"{hidden.mention}: I lack View Channel" in status.text


async def test_changes_to_a_page_in_flight_end_up_right(general, engine, guild, sam, standin):
    gone, changed, *rest = fill(general, sam, 5)
    hold = standin.traffic.hold("GET", "/messages$")
    await general.ask(guild.owner, "!train")
    await hold.reached()
    gone.delete()
    changed.edit("second thoughts")
    assert "0 of 1 channel done" in (await general.ask(guild.owner, "!train status")).text
    hold.release()
    await summary(general)
    assert await held(engine, guild) == texts(changed, *rest)


@pytest.mark.parametrize("how", ["!train stop", "!unlisten", "forget"])
async def test_an_ended_run_learns_no_more_and_leaves_no_hole(how, general, engine, guild, sam, standin):
    old = fill(general, sam, 450)
    hold = standin.traffic.hold("GET", "/messages$", skip=2)
    await general.ask(guild.owner, "!train")
    await hold.reached()
    if how == "forget":
        await engine.eraser.forget(Erasure(guild=guild.id, scope=ErasureScope.PLACE, id=general.id))
    else:
        await general.ask(guild.owner, how)
    hold.release()
    if how != "!train stop":
        assert "unlistened, forgotten" in await summary(general)
    assert len(await held(engine, guild)) <= (0 if how == "forget" else 200)
    await train(general)
    assert await held(engine, guild) == texts(*old)


async def test_it_resumes_after_a_restart_in_the_same_message(client, general, engine, guild, sam, standin):
    old = fill(general, sam, 450)
    hold = standin.traffic.hold("GET", "/messages$", skip=3)
    await general.ask(guild.owner, "!train")
    progress = await general.next_reply("Training:")
    await hold.reached()
    await stop(standin, client)
    await restart(standin, engine)
    await progress.next_edit("Training finished")
    assert await held(engine, guild) == texts(*old)


async def test_reconciling_finds_edits_and_deletes_but_believes_no_failure(general, engine, guild, sam, standin):
    old, thread = fill(general, sam, 250), general.add_thread("side")
    fill(thread, sam, 3)
    await train(general)
    standin.traffic.fail("GET", "/messages$", times=4)
    assert "Discord kept failing" in await train(general, "reconcile")
    assert len(await held(engine, guild)) == 253
    thread.edit(archived=True)
    with standin.silently():
        for message in (old.pop(0), old.pop(120), old.pop()):
            message.delete()
        old[5].edit("second thoughts")
        thread.delete()
    assert "1 edit and 6 deletions" in await train(general, "reconcile:yes")
    assert await held(engine, guild) == texts(*old)


async def test_history_replaces_an_export_without_ids(general, engine, guild, sam):
    old = fill(general, sam, 150)
    place = {"channel": general.id, "source": general.id}
    copies = [
        Message(id=-n, text=m.content, author="sam", sent=seconds_of(m.id), **place) for n, m in enumerate(old, 1)
    ]
    await engine.learner.learn(guild.id, copies, origin=Arrival.FILE)
    await train(general)
    assert await held(engine, guild) == texts(*old)


async def test_catching_up_reads_the_downtime_and_nothing_unlistened(client, engine, guild, sam, standin):
    lobby, deaf = guild.add_channel("lobby"), guild.add_channel("deaf")
    lobby.post(sam, "before listening")
    await lobby.ask(guild.owner, "!listen all")
    await deaf.ask(guild.owner, "!unlisten")
    kept, changed, gone = (lobby.post(sam, f"heard live {n}") for n in range(3))
    await lobby.ask(guild.owner, "!unlisten")
    lobby.post(sam, "an unlistened spell")
    await lobby.ask(guild.owner, "!listen")
    await lobby.ask(guild.owner, "!train status")
    await stop(standin, client)
    changed.edit("second thoughts")
    gone.delete()
    deaf.post(sam, "not for the bot")
    closed = lobby.add_thread("closed")
    places = [lobby] * 120 + [closed, lobby.add_thread("open"), guild.add_channel("new", id=standin.ids.now())]
    missed = [place.post(sam, f"missed {n}") for n, place in enumerate(places)]
    closed.edit(archived=True)
    standin.traffic.fail("GET", "/messages$")
    await restart(standin, engine)
    assert await held(engine, guild) == texts(kept, changed, *missed)


async def test_catching_up_skips_what_was_heard_live(client, general, engine, guild, sam, standin):
    for number in range(10):
        guild.add_channel(f"quiet{number}")
    await general.ask(guild.owner, "!listen all")
    posted = [general.post(sam, f"heard live {n}") for n in range(500)]
    await caught_up(standin, client)
    for _ in range(gap_recovery.LAG + 1):
        await client.cog(GapRecovery).beat()
    await stop(standin, client)
    posted.pop().delete()
    standin.traffic.requests.clear()
    await restart(standin, engine)
    asked = [call for call in standin.traffic.requests if call.path.startswith("/channels")]
    assert [(call.match["channel"], "before" in call.query) for call in asked] == [(str(general.id), True)] * 5
    assert await held(engine, guild) == texts(*posted)


async def test_a_forgotten_channel_is_not_read_again_unasked(client, general, engine, guild, sam, standin):
    general.post(sam, "to be forgotten")
    await train(general)
    await engine.eraser.forget(Erasure(guild=guild.id, scope=ErasureScope.PLACE, id=general.id))
    await stop(standin, client)
    await restart(standin, engine)
    assert await held(engine, guild) == {}


async def test_what_a_full_queue_dropped_is_read_later(client, general, engine, guild, sam, standin, monkeypatch):
    monkeypatch.setattr(learner, "MOST_QUEUED", 2)
    posted = [general.post(sam, f"a flood {n}") for n in range(30)]
    await caught_up(standin, client)
    assert await held(engine, guild) == texts(*posted)


async def test_a_book_becomes_a_style(general, guild):
    book = {"tide.txt": b"The tide came in at noon. The gulls went out to sea.\n"}
    said = (await general.ask(guild.owner, "!import as:shore", files=book)).text
    assert "Learned 1 message" in said and "whole server" in said
    assert "imitating shore" in (await general.ask(guild.owner, "!say as:shore")).text


async def test_chat_of_unknown_channel_enters_only_where_the_admin_says(general, engine, guild, sam):
    chat = orjson.dumps({"author": "kit", "text": "we like plums"})
    assert "Manage Server" in (await general.ask(sam, "!import channel:all", files={"a.jsonl": chat})).text
    refusal = (await general.ask(guild.owner, "!import", files={"a.jsonl": chat})).text
    assert "channel:all" in refusal and "renga-" not in refusal and not await held(engine, guild)
    answer = await general.slash(guild.owner, "import", file=("a.jsonl", chat), channel=general.mention)
    assert "Learned 1 message" in answer.text
    assert await engine.database.reader.query("SELECT discord_id FROM channels") == [(general.id,)]


async def test_an_attachment_past_the_limit_is_refused(general, guild, monkeypatch):
    monkeypatch.setattr("bot.chat.cogs.import_files.MAX_ATTACHMENT_BYTES", 10)
    assert "in parts" in (await general.ask(guild.owner, "!import as:x", files={"a.txt": b"word " * 9})).text
