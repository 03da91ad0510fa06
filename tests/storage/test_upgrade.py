"""A database that version 0.1.0 wrote opens whole. Its story is in release_0_1/write_dump.py."""

import signal
import time

import pytest

from bot.engine import settings
from bot.engine.admin import check
from bot.engine.engine import open_engine
from bot.engine.learn.batch import Arrival, Outcome
from bot.engine.message import id_at
from bot.engine.privacy import blocked_words
from bot.errors import UserError
from storage import migrate
from storage.connect import opened
from tests.storage.release_0_1.loading import load, released_rows
from tests.storage.release_0_1.write_dump import EDITED, GUILD, NOW, OTHER_GUILD, POSTED
from tests.support.messages import ANYWHERE, counts
from tests.support.processes import renga, start

SURVIVING = [*POSTED[:4], EDITED]
ERASED = POSTED[5:]

_WORD = "coalesce((SELECT text FROM words WHERE id = {0}), CAST({0} AS TEXT))"
_OWNERS = "LEFT JOIN styles ON styles.id = style JOIN channels ON channels.id = channel"
CONTENTS = {
    "messages": f"""SELECT messages.guild, key, discord_id, source, member, label, book, sent, edited, text
        FROM messages {_OWNERS}""",
    "styles": "SELECT guild, member, label, name, folded, handle, named_at FROM styles",
    "words": "SELECT guild, text, folded, count FROM words",
    "transitions": f"""SELECT styles.guild, member, label, discord_id, count,
        {", ".join(map(_WORD.format, ["previous", "word", "next"]))} FROM transitions {_OWNERS}""",
    "tallies": f"SELECT channels.guild, member, label, discord_id, messages, transitions FROM tallies {_OWNERS}",
    "erasures": "SELECT guild, kind, id, at FROM erasures",
    "consents": "SELECT member, choice, erased_at FROM consents",
    "settings": "SELECT guild, channel, name, value FROM settings",
    "blocks": "SELECT guild, phrase, blocked FROM blocks",
    "cursors": "SELECT guild, source, name, position FROM cursors",
    "presence": "SELECT guild, bot, left_at FROM presence",
}


@pytest.fixture
async def upgraded(address):
    await load(address)
    async with open_engine(address, random_seed=1) as engine:
        yield engine


async def assert_whole(upgraded):
    for table, sql in CONTENTS.items():
        released = set(released_rows(sql))
        assert released and set(await upgraded.database.reader.query(sql)) == released, table
    findings = await check.check(upgraded)
    assert findings.sound and findings.messages == 7


async def test_every_row_is_kept(upgraded):
    await assert_whole(upgraded)


async def test_settings_blocks_and_choices_still_apply(upgraded):
    chosen = await upgraded.settings.of(GUILD)
    assert chosen.get(settings.PREFIX) == "?"
    assert chosen.get(settings.LISTENING, 10) and not chosen.get(settings.LISTENING, 20)
    assert chosen.get(settings.CHATTER, 10) and not chosen.get(settings.CHATTER, 20)
    assert (await upgraded.settings.of(OTHER_GUILD)).get(settings.RETENTION) == 36_500
    assert await blocked_words.listed(upgraded, GUILD) == {"plum": True, "dyke": False}
    with pytest.raises(UserError, match="agreed to be imitated"):
        await upgraded.voices.resolve(ANYWHERE, "Ben")


async def test_replies_use_the_old_counts(upgraded):
    assert "goat" in (await upgraded.speaker.say(ANYWHERE, seed="goat")).text
    poet = await upgraded.voices.resolve(ANYWHERE, "Poet")
    assert (await upgraded.speaker.say(ANYWHERE, poet)).text == "Rain falls softly."
    for _ in range(20):
        assert "plum" not in (await upgraded.speaker.say(ANYWHERE, mode="plain")).text.lower()


async def test_old_messages_are_unlearned_exactly_and_new_ones_are_learned(upgraded, tmp_path):
    new = POSTED[0]._replace(id=id_at(time.time()), text="The miller sleeps.", author_id=5, author="Eli", channel=40)
    await upgraded.learner.learn(GUILD, [new], deleted=[SURVIVING[1].id, -7])
    await upgraded.learner.learn(OTHER_GUILD, [], deleted=[id_at(NOW - 900)])
    async with open_engine(str(tmp_path / "fresh.db")) as fresh:
        await fresh.learner.learn(GUILD, [SURVIVING[0], *SURVIVING[2:], new])
        assert await counts(upgraded.database) == await counts(fresh.database)
    assert (await check.check(upgraded)).sound


async def test_what_was_erased_or_edited_does_not_come_back(upgraded):
    before = await counts(upgraded.database)
    expected = {Outcome.KNOWN: len(SURVIVING), Outcome.OPTED_OUT: 1, Outcome.ERASED: len(ERASED) - 1}
    assert await upgraded.learner.learn(GUILD, POSTED) == expected
    assert await upgraded.learner.learn(GUILD, POSTED, origin=Arrival.FILE) == expected
    assert await counts(upgraded.database) == before


KILLED_UPGRADE = """
import asyncio, os, signal, sys
from bot.engine.learn import upgrade
from storage.connect import opened
from storage.model import recounts

async def die_before_commit(*arguments, mark=recounts.mark_counted, calls=[]):
    await mark(*arguments)
    calls.append(1)
    if len(calls) == int(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)

async def main():
    async with opened(sys.argv[1]) as database:
        await upgrade.finish_upgrade(database, print)

upgrade.PAGE, recounts.mark_counted = 2, die_before_commit
asyncio.run(main())
"""


@pytest.mark.parametrize("page", [1, 3])
async def test_an_upgrade_that_is_killed_goes_on_where_it_was_and_shows_progress(address, page):
    await load(address)
    process = await start("-c", KILLED_UPGRADE, address, page)
    await process.communicate()
    assert process.returncode == -signal.SIGKILL
    progress = []
    async with open_engine(address, on_upgrade=lambda *step: progress.append(step)) as engine:
        await assert_whole(engine)
    left = 7 - 2 * (page - 1)
    assert progress == sorted(progress) and (progress[0], progress[-1]) == ((0, left), (left, left))


@pytest.mark.parametrize("command", ["backup", "copy-to"])
async def test_an_old_database_can_be_copied(address, tmp_path, command):
    await load(address)
    code, output = await renga(address, command, tmp_path / "copy.db")
    assert code == 0, output
    async with open_engine(str(tmp_path / "copy.db")) as copy:
        await assert_whole(copy)


async def test_backup_and_doctor_leave_an_old_database_as_it_is(address, tmp_path, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "")  # so that `doctor` asks Discord nothing
    await load(address)
    code, output = await renga(address, "backup", backup := tmp_path / "copy.db")
    assert code == 0 and "7 messages" in output
    assert "7 messages; it is from an earlier version" in (await renga(address, "doctor"))[1]
    for one in (address, str(backup)):
        async with opened(one, upgrade=False) as database:
            assert await migrate.version(database.reader) == 1
            for table in migrate.layouts(1):
                sql = f"SELECT {', '.join(table.columns)} FROM {table.name}"
                assert set(await database.reader.query(sql)) == set(released_rows(sql)), table.name


async def test_an_author_can_be_forgotten_in_an_old_database(address):
    await load(address)
    code, output = await renga(address, "forget", "--author", "Ben", "--guild", GUILD, "--yes")
    assert code == 0 and "Erased 2 messages" in output
    async with open_engine(address) as engine:
        findings = await check.check(engine)
    assert findings.sound and findings.messages == 5
