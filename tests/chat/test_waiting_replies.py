"""A reply that had to wait is judged by how things stand when it goes out."""

import asyncio

import pytest

from bot.engine.engine import open_engine
from bot.engine.privacy import blocked_words, consent
from storage.privacy.erasure_jobs import Erasure, ErasureScope


@pytest.fixture
async def source(standin, guild, general, sam, engine):
    """A message in another public channel. Only it holds the word "zebu"."""
    channel = guild.add_channel("source")
    await channel.ask(guild.owner, "!listen")
    general.post(guild.owner, "the rain has stopped")
    message = channel.post(sam, "the zebu is asleep")
    assert "zebu" in (await general.ask(sam, "!say zebu")).text
    return message


async def change(how, message, engine, address):
    channel, guild = message.channel, message.channel.guild
    match how:
        case "hidden":
            channel.allow(guild.me, view_channel=True).allow(guild.everyone, view_channel=False)
        case "deleted":
            message.delete()
        case "edited":
            message.edit("the cat is asleep")
        case "blocked":
            await blocked_words.block(engine, guild.id, "zebu")
        case "opted out":
            await consent.opt_out(engine, message.author.id)
        case "not imitated":
            await consent.stop_imitation(engine, message.author.id)
        case "forgotten by another process":
            async with open_engine(address) as other:
                await other.eraser.forget(Erasure(guild.id, ErasureScope.PLACE, channel.id))
    await guild.standin.settle()


CHANGES = ["hidden", "deleted", "edited", "blocked", "opted out", "not imitated", "forgotten by another process"]


@pytest.mark.parametrize("how", CHANGES)
@pytest.mark.parametrize("slash", [False, True])
async def test_a_change_while_the_reply_is_being_made(general, sam, source, engine, address, monkeypatch, how, slash):
    made, go_on, say = asyncio.Event(), asyncio.Event(), engine.speaker.say

    async def say_slowly(*arguments, **options):
        speech = await say(*arguments, **options)
        made.set()
        await go_on.wait()
        return speech

    monkeypatch.setattr(engine.speaker, "say", say_slowly)
    asking = general.slash(sam, "say", seed="zebu", as_="me") if slash else general.ask(sam, "!say zebu as:me")
    reply = asyncio.create_task(asking)
    await made.wait()
    await change(how, source, engine, address)
    go_on.set()
    assert "asleep" not in (await reply).text
    assert "went wrong" not in reply.result().text


@pytest.mark.parametrize("how", CHANGES)
async def test_a_change_while_the_reply_waits_out_a_rate_limit(standin, general, sam, source, engine, address, how):
    standin.traffic.throttle("POST", f"/channels/{general.id}/messages", retry_after=0.5)
    reply = asyncio.create_task(general.ask(sam, "!say zebu as:me"))
    await standin.until(lambda: standin.traffic.requests[-1].status == 429)
    await change(how, source, engine, address)
    assert "asleep" not in (await reply).text


async def test_new_messages_do_not_outdate_a_reply(standin, guild, general, sam, source, engine):
    revision = await engine.learner.revision(guild.id)
    for number in range(3):
        general.post(sam, f"and {number} more things happened")
        await general.ask(sam, "!stats")
    assert await engine.learner.revision(guild.id) > revision
    assert await engine.learner.has_only_added_since(guild.id, revision)


async def test_a_game_does_not_show_a_board_from_a_channel_that_was_hidden(standin, guild, general, sam, engine):
    source = guild.add_channel("source")
    await source.ask(guild.owner, "!listen")
    message = source.post(sam, "the old pond is still and the green frog jumps in it with a splash of sound")
    board = await general.ask(sam, "!game")
    assert board.buttons[0] == "the"
    standin.traffic.fail("POST", "/callback", 500)  # discord.py tries again after a second
    move = board.press(sam, "the")
    await standin.until(lambda: standin.traffic.requests[-1].status == 500)
    await change("hidden", message, engine, None)
    assert "the game is over" in (await move.next_answer()).text
    assert not board.buttons


async def test_the_bot_is_seen_typing_while_a_typed_command_is_slow(standin, general, sam, engine, monkeypatch):
    monkeypatch.setattr("bot.chat.replies.context.TYPING_AFTER", 0.02)
    may_answer, say = asyncio.Event(), engine.speaker.say

    async def say_when_allowed(*arguments, **options):
        await may_answer.wait()
        return await say(*arguments, **options)

    monkeypatch.setattr(engine.speaker, "say", say_when_allowed)
    asking = asyncio.create_task(general.ask(sam, "!say as:lecture"))
    await standin.until(lambda: any(call.route.endswith("/typing") for call in standin.traffic.requests))
    may_answer.set()
    assert (await asking).text


async def test_a_slash_command_says_that_it_is_at_work_after_a_choice(general, sam, engine, monkeypatch):
    monkeypatch.setattr("bot.chat.replies.context.TYPING_AFTER", 0.02)
    may_end = asyncio.Event()
    monkeypatch.setattr(consent, "opt_out", lambda *_: may_end.wait())
    asking = await general.invoke(sam, "optout")
    question = await asking.next_answer()
    await question.click(sam, "Erase me and stop learning")
    await question.next_edit("This takes a while")
    assert question.ephemeral and not question.buttons
    may_end.set()
    assert "I've erased" in (await asking.next_answer()).text
