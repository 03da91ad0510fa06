"""Forgetting one message or a phrase, and what the confirmations say."""

import asyncio
from random import Random

import pytest

from bot.engine.engine import open_engine
from bot.engine.learn.batch import Arrival
from bot.engine.message import id_at
from bot.engine.moderation import search
from bot.text.cleaner import clean
from bot.text.tokens import fold
from tests.support.exports import csv_in_minutes, exporter_csv, exporter_json, import_as, renamed_csv
from tests.support.history import export, held, texts, train
from tests.support.messages import GUILD, counts, message, teach, village_talk
from tests.support.processes import renga

pytestmark = pytest.mark.usefixtures("hurry")


@pytest.fixture
def moderator(guild):
    return guild.add_member("mo", guild.add_role("moderators", manage_messages=True))


@pytest.fixture
def admin(guild):
    """Unlike the owner, this admin can't read every channel."""
    return guild.add_member("ada", guild.add_role("admins", manage_guild=True))


@pytest.fixture
async def staff(general, guild):
    channel = guild.add_channel("staff").allow(guild.everyone, view_channel=False).allow(guild.me, view_channel=True)
    await channel.ask(guild.owner, "!listen")
    return channel


async def erase(question, member):
    question.press(member, "Erase")
    return await question.channel.next_reply("I've erased")


async def assert_stays_forgotten(general, guild, engine, expected):
    assert await held(engine, guild) == expected
    await train(general, "reconcile:yes")
    general.purge(one for one in list(general.messages.values()) if guild.me.mention in one.content)
    await general.ask(guild.owner, "!import", files={"export.json": export(general)})
    assert await held(engine, guild) == expected


@pytest.mark.parametrize("how", ["menu", "reply", "reply this", "mention", "link", "slash"])
async def test_a_moderator_forgets_one_message_for_good(general, guild, sam, moderator, engine, how):
    target, kept = general.post(sam, "turnips"), general.post(sam, "plums")
    if how == "menu":
        answer = await general.right_click(moderator, "Forget this", target)
    elif how == "slash":
        answer = await general.slash(moderator, "forget", what=target.link)
    elif how == "link":
        answer = await general.ask(moderator, f"!forget <{target.link}>", reply_to=kept)
    else:
        line = {"reply": "!forget", "reply this": "!forget this", "mention": f"{guild.me.mention} forget"}[how]
        answer = await general.ask(moderator, line, reply_to=target)
    assert answer.text == "I have forgotten 1 message by Sam, and won't learn it again."
    await assert_stays_forgotten(general, guild, engine, texts(kept))


@pytest.mark.sqlite_only
async def test_a_message_can_be_forgotten_before_it_is_learned(general, guild, sam, moderator, engine):
    thread = general.add_thread("old", archived=True)
    first, second, third = *general.seed([(sam, "turnips"), (sam, "swedes")]), *thread.seed([(sam, "beets")])
    assert "held nothing" in (await general.right_click(moderator, "Forget this", first)).text
    for one in (second, third):
        assert "held nothing" in (await general.ask(moderator, f"!forget {one.link}")).text
    await assert_stays_forgotten(general, guild, engine, {})


@pytest.mark.sqlite_only
async def test_a_moderator_can_forget_nothing_larger(general, guild, sam, moderator, engine):
    general.post(sam, "turnips")
    for what in ("everything", sam.mention, '"turnips"', general.mention, general.post(sam).link.rpartition("/")[0]):
        assert "needs Manage Server" in (await general.ask(moderator, f"!forget {what}")).text
    assert "Reply to a message with `!forget`" in (await general.ask(moderator, "!forget")).text
    assert len(await held(engine, guild)) == 1


async def test_a_moderator_cannot_reach_or_detect_a_message_elsewhere(general, guild, staff, sam, moderator, engine):
    other = guild.add_channel("other").allow(moderator, manage_messages=False)
    await other.ask(guild.owner, "!listen")
    learned = [staff.post(guild.owner, "zebu"), other.post(sam, "plums")]
    [unread] = staff.seed([(guild.owner, "quokka")])
    reply = await staff.ask(guild.owner, "!help")
    answers = set()
    for key in (*(one.id for one in learned), unread.id, reply.id, 12345):
        for place in (general, staff, other):
            link = f"https://discord.com/channels/{guild.id}/{place.id}/{key}"
            answers.add((await general.ask(moderator, f"!forget {link}")).text)
    [answer] = answers
    assert "Manage Messages" in answer
    await train(staff)
    assert await held(engine, guild) == texts(*learned, unread)


async def test_confirmations_say_whose_messages_and_how_many(general, guild, sam, engine):
    twin, thread = guild.add_member("sam2", nick="Sam"), general.add_thread("aside")
    for place, author in [(general, sam)] * 3 + [(thread, twin)] * 2 + [(general, guild.owner)]:
        place.post(author, "plums")
    await teach(engine, "a tale", guild=guild.id, channel=0, author_id=0, author="Oscar Wilde", book=True)
    for what, expected in {
        sam.mention: "3 messages by Sam?",
        "oscar wilde": "1 message by Oscar Wilde?",
        'as:"Oscar Wilde"': "1 message by Oscar Wilde?",
        "#general": f"6 messages from {general.mention}, threads included (3 by sam, 2 by sam2 and 1 by owner)?",
        thread.mention: "2 messages from there, threads included (2 by Sam)?",
        "everything": "7 messages on this server, books included (3 by sam, 2 by sam2, 1 by ",
    }.items():
        assert (await general.ask(guild.owner, f"!forget {what}")).text.startswith(f"Erase {expected}")


async def test_a_public_answer_names_nobody_from_a_hidden_channel(general, guild, staff, sam):
    author = guild.add_member("kim", nick="zebufan")
    source = staff.post(author, "plums")
    general.post(sam, "pears")
    lines = ["kim", author.mention, staff.mention, "everything", source.link]
    answers = [(await general.ask(guild.owner, f"!forget {what}")).text for what in lines]
    assert f"by {author.mention}" in answers[0]
    assert "(1 by Sam)" in answers[3]
    assert not [text for text in answers if "zebu" in text or str(staff.id) in text]


async def test_no_count_reveals_a_hidden_channel(general, guild, staff, sam, admin, engine):
    kim, other = guild.add_member("kim"), guild.add_channel("other").allow(guild.everyone, view_channel=False)
    await other.allow(guild.me, view_channel=True).ask(guild.owner, "!listen")
    kept = other.post(guild.owner, "quokka")
    thread = staff.add_thread("aside")
    general.post(sam, "pears")

    async def shown():
        targets = [sam.mention, kim.mention, "kim", staff.mention, thread.mention, "everything"]
        typed = [await general.ask(guild.owner, f"!forget {what}") for what in targets]
        return [one.text for one in [*typed, *[await general.slash(admin, "forget", what=what) for what in targets]]]

    before = await shown()
    for author in (sam, sam, kim):
        thread.post(author, "zebu")
    assert await shown() == before
    assert before[0].startswith("Erase 1 message by Sam, and any in channels")

    question = await general.slash(guild.owner, "forget", what=sam.mention)
    assert question.ephemeral and question.text.startswith("Erase 3 messages by Sam?")
    assert (await erase(question, guild.owner)).ephemeral
    done = await erase(await general.ask(guild.owner, "!forget kim"), guild.owner)
    assert not any(map(str.isdigit, done.text))
    assert await held(engine, guild) == texts(kept)


@pytest.mark.sqlite_only
async def test_an_author_can_be_named_in_quotes_or_by_nickname(general, guild, sam, engine):
    await teach(engine, "a tale", guild=guild.id, channel=0, author_id=0, author="Oscar Wilde", book=True)
    await teach(engine, "plums", guild=guild.id, channel=general.id, author_id=sam.id, author="sam")
    general.post(guild.owner, "I am reading Oscar Wilde")
    sam.edit(nick="The Captain")
    for what in ("the captain", f'"{sam.mention}"'):
        assert (await general.ask(guild.owner, f"!forget {what}")).text.startswith("Erase 1 message by sam?")
    question = await general.ask(guild.owner, '!forget "Oscar Wilde"')
    assert question.text.startswith("Erase 1 message by Oscar Wilde?")
    assert "`phrase:`" in question.text
    for what in ('phrase:"Oscar Wilde"', "phrase:oscar wilde"):
        search = await general.slash(guild.owner, "forget", what=what)
        assert search.text.startswith("Erase 1 message with that phrase (1 by owner)?")
    await erase(question, guild.owner)
    assert len(await held(engine, guild)) == 2


@pytest.mark.parametrize("line", ['"velvet otter"', "“Velvet  OTTER!”", 'what:"velvet otter"', "slash"])
async def test_a_phrase_is_forgotten_for_good_and_in_private(general, guild, sam, admin, engine, line):
    for text in ("the velvet otter sings", "**VELVET** Otter, again?"):
        general.post(sam, text)
    general.add_thread("aside").post(admin, "Velvet. Otter.")
    kept = [general.post(sam, text) for text in ("velvet otters", "otter velvet", "velvet old otter", "avelvet otter")]
    await general.ask(admin, "!block velvet otter")
    public = len(general.replies)
    if line == "slash":
        question = await general.slash(admin, "forget", what='"velvet otter"')
    else:
        await general.ask(admin, f"!forget {line}")
        question = await admin.dm.next_reply()
    assert question.text.startswith("Erase 3 messages with that phrase (2 by Sam and 1 by ada)?")
    assert "erased 3 messages" in (await erase(question, admin)).text
    assert {one.text for one in general.replies[public:] if not one.ephemeral} <= {"I've sent you a DM."}
    await assert_stays_forgotten(general, guild, engine, texts(*kept))


async def test_a_phrase_search_shows_no_sign_of_what_the_admin_cannot_read(
    standin, general, guild, staff, sam, admin, engine, monkeypatch
):
    async def shown():
        answers = [await general.slash(admin, "forget", what=f'"{phrase}"') for phrase in ("zebu", "ripe plums")]
        return [(answer.text, answer.buttons, answer.ephemeral) for answer in answers]

    monkeypatch.setattr(search, "MOST_FOUND", 2)
    await staff.ask(guild.owner, "!settings shared on")
    general.post(sam, "ripe plums")
    before = await shown()
    unlisted = guild.add_channel("unlisted").allow(admin, read_message_history=False)
    await unlisted.ask(guild.owner, "!listen")
    places = staff, staff.add_thread("aside"), unlisted
    hidden = [one for place in places for one in place.seed([(guild.owner, "zebu eats RIPE plums")])]
    await train(general, "all")
    await teach(engine, "zebu eats ripe plums", channel=general.id)  # on another server
    general.post(sam, "zebu eats ripe plums").delete()
    assert await shown() == before

    question = await general.slash(admin, "forget", what='"ripe plums"')
    assert "erased 1 message." in (await erase(question, admin)).text
    assert await held(engine, guild) == texts(*hidden)
    assert len(await search.by_phrase(engine, GUILD, "zebu", None)) == 1


@pytest.mark.sqlite_only
async def test_only_what_was_confirmed_and_still_matches_is_erased(general, guild, sam, admin, engine):
    other = guild.add_channel("other")
    await other.ask(guild.owner, "!listen")
    _, edited, lost = general.post(sam, "turnips"), general.post(sam, "turnips too"), other.post(sam, "more turnips")
    await general.ask(admin, '!forget "turnips"')
    question = await admin.dm.next_reply("Erase 3 messages")
    edited.edit("plums")
    later = general.post(sam, "new turnips")
    other.allow(admin, view_channel=False)
    assert "erased 1 message." in (await erase(question, admin)).text
    assert await held(engine, guild) == texts(edited, lost, later)


@pytest.mark.sqlite_only
async def test_a_large_search_says_that_it_has_begun(general, guild, staff, sam, admin, monkeypatch):
    monkeypatch.setattr("bot.commands.forget.SLOW_SEARCH", 1)
    general.post(sam, "turnips")
    staff.post(guild.owner, "zebu")
    assert (await general.slash(admin, "forget", what='"turnips"')).text.startswith("Erase 1 message")
    notice = await general.slash(guild.owner, "forget", what='"turnips"')
    assert notice.text.startswith("Searching")
    assert notice.ephemeral
    assert (await general.next_reply("Erase 1 message")).ephemeral


@pytest.mark.sqlite_only
async def test_a_former_admin_cannot_confirm_in_a_dm(general, guild, sam, admin, engine):
    general.post(sam, "turnips")
    await general.ask(admin, '!forget "turnips"')
    question = await admin.dm.next_reply()
    admin.edit(roles=[])
    assert "Manage Server" in (await question.click(admin, "Erase")).text
    assert len(await held(engine, guild)) == 1


@pytest.mark.sqlite_only
async def test_odd_phrases_and_the_limit(general, guild, sam, admin, monkeypatch):
    async def answer(phrase):
        return await general.slash(admin, "forget", what=phrase)

    for text in ("so what: nothing", "it's 100% (a+b)", "今日は良い天気ですね", "Zażółć gęślą jaźń", "plums", "plums"):
        general.post(sam, text)
    for phrase in ('"it’s 100% (a+b)"', '"良い天気"', "„ZAŻÓŁĆ GĘŚLĄ”", "'nothing'"):
        assert (await answer(phrase)).text.startswith("Erase 1 message "), phrase
    await general.ask(admin, '!forget "so what: nothing"')
    assert (await admin.dm.next_reply()).text.startswith("Erase 1 message ")
    for phrase in ('"%"', '".*"', '"\' OR 1=1 --"', 'phrase:"sam"', '"everything"', '"\0 :guild"'):
        assert "I hold no message" in (await answer(phrase)).text, phrase
    for phrase in ('""', '" "', f'"{"long " * 100}"'):
        assert "between the quotes" in (await answer(phrase)).text
    monkeypatch.setattr(search, "MOST_FOUND", 1)
    assert "run the command again" in (await erase(await answer('"plums"'), admin)).text


@pytest.mark.parametrize("seed", range(3))
async def test_forgetting_a_phrase_is_exact(engine, tmp_path, monkeypatch, seed):
    def folded(text):
        return f" {' '.join(map(fold, clean(text).split()))} "

    monkeypatch.setattr(search, "PAGE", 3)
    random = Random(seed)
    cases = str, str, str.upper, str.title
    left = [message(random.choice(cases)(text), channel=random.randint(1, 2)) for text in village_talk(400, seed)]
    await engine.learner.learn(GUILD, everything := left)
    for _ in range(4):
        words, start = random.choice(left).text.split(), random.randrange(4)
        phrase = " ".join(words[start : start + random.randint(1, 3)])
        expected = [one.id for one in left if one.channel == 1 and folded(phrase) in folded(one.text)]
        found = [one.key for one in await search.by_phrase(engine, GUILD, phrase, [1])]
        assert sorted(found) == expected
        assert await engine.eraser.forget_messages(GUILD, found) == len(found)
        left = [one for one in left if one.id not in found]
    await engine.learner.learn(GUILD, everything, origin=Arrival.FILE)
    async with open_engine(str(tmp_path / "fresh.db")) as fresh:
        await fresh.learner.learn(GUILD, left)
        assert await counts(engine.database) == await counts(fresh.database)


@pytest.mark.parametrize("first", [exporter_csv, csv_in_minutes])
async def test_a_forgotten_message_from_a_file_without_ids_stays_forgotten(engine, tmp_path, first):
    member, now = 10**17, 1_700_000_000
    lines = {now: "Rotten turnips, again!", now + 1: "plums", now + 120: "rotten turnips again"}
    posted = [
        message(text, id=id_at(at), source=10**17, channel=10**17, author_id=member) for at, text in lines.items()
    ]
    await import_as(engine, tmp_path, GUILD, posted[:2], first)
    [found] = await search.by_phrase(engine, GUILD, "turnips", None)
    assert found.key < 0
    await engine.eraser.forget_message(GUILD, found.key)
    for other in (first, renamed_csv, exporter_json):
        await import_as(engine, tmp_path, GUILD, posted[:1], other)
    await engine.learner.learn(GUILD, posted)
    assert [one.key for one in await search.by_phrase(engine, GUILD, "turnips", None)] == [posted[2].id]


@pytest.mark.sqlite_only
async def test_a_long_search_lets_another_server_go_first(engine, monkeypatch):
    monkeypatch.setattr(search, "PAGE", 1)
    await teach(engine, *village_talk(300))
    await teach(engine, "plums", guild=5)
    long = asyncio.create_task(search.by_phrase(engine, GUILD, "the", None))
    assert await search.by_phrase(engine, 5, "plums", None)
    assert not long.done()
    assert await long


@pytest.mark.sqlite_only
async def test_a_phrase_can_be_forgotten_in_the_terminal(address):
    code, output = await renga(address, "chat", typed='ripe plums\nsour plums\n!forget "ripe plums"\n1\n!mydata\n')
    assert code == 0
    assert "Erase 1 message with that phrase (1 by you)?" in output
    assert "erased 1 message." in output
