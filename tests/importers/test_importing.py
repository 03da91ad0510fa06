import json

import pytest
from click.testing import CliRunner

from bot.cli.main import renga
from bot.engine.engine import open_engine
from bot.engine.learn.batch import Outcome
from bot.engine.message import Message
from bot.engine.stats import totals
from bot.importers import importer
from bot.importers.destination import Destination
from bot.importers.importer import import_paths
from tests.support.messages import teach, village_talk

GUILD, CHANNEL, SAM = (n * 10**17 for n in (2, 3, 4))
LINES = [json.dumps({"author": "sam", "text": text}) for text in ("we like plums", "lol", "lol", "we like figs")]


async def test_a_mended_file_ends_up_like_a_clean_one(engine, save):
    broken = save("a.jsonl", "\n".join([*LINES[:2], LINES[2][:-4], LINES[3]]))
    clean, progress = save("b.jsonl", "\n".join(LINES)), []

    first = await import_paths(engine, [broken], Destination())
    second = await import_paths(engine, [clean], Destination(), lambda *step: progress.append(step))
    await import_paths(engine, [clean, clean], Destination(guild=GUILD, channel=CHANNEL))

    assert (first.learned, len(first.problems)) == (2, 1)
    assert second.results() == ["Learned 2 messages from 1 file.", "Skipped 2: already learned."]
    assert progress[-1] == (clean.stat().st_size,) * 2
    assert await totals(engine, 0) == await totals(engine, GUILD)


@pytest.mark.parametrize("name", [f"general [{CHANNEL}].csv", "renamed.csv"])
async def test_a_csv_adds_only_what_lies_outside_the_period_learned_from_discord(engine, save, name):
    new_year = (1_735_689_630_000 - 1_420_070_400_000) << 22  # 2025-01-01 00:00:30
    heard = Message(id=new_year, text="we like plums", author_id=SAM, channel=CHANNEL, source=CHANNEL)
    await engine.learner.learn(GUILD, [heard])
    rows = f"{SAM},sam,31-Dec-24 11:00 PM,we like figs,\n{SAM},sam,01-Jan-25 12:00 AM,we like plums,\n"
    path = save(name, "AuthorID,Author,Date,Content,Attachments\n" + rows)

    summary = await import_paths(engine, [path], Destination(guild=GUILD, channel=CHANNEL))

    assert (summary.learned, summary.skipped) == (1, {Outcome.COVERED: 1})


def test_the_command_prints_results_and_fails_in_one_sentence(address, save):
    def run(*arguments):
        path = str(save("a.jsonl", "\n".join(LINES)))
        return CliRunner().invoke(renga, ["import", path, *arguments], env={"RENGA_DATABASE": address})

    refused = run("--guild", str(GUILD))
    assert (refused.exit_code, refused.stdout, refused.stderr.count("\n")) == (1, "", 1)
    assert "--channel all" in refused.stderr
    placed = run("--guild", str(GUILD), "--channel", "all", "--json")
    assert (placed.exit_code, json.loads(placed.stdout)) == (0, {"learned": 4, "skipped": {}})
    assert "can't be matched" in placed.stderr


async def test_an_import_beside_a_running_bot_keeps_its_transactions_short(tmp_path, save, monkeypatch):
    monkeypatch.setattr(importer, "_BATCH", 10)
    monkeypatch.setattr(importer, "_BESIDE_A_BOT", (20, 20))
    path = save("chat.jsonl", "\n".join(json.dumps({"author": "sam", "text": text}) for text in village_talk(100)))

    async def transactions(guild):
        async with open_engine(str(tmp_path / "shared.db")) as terminal:
            await teach(terminal, "the first words", guild=guild)
            before = await terminal.learner.revision(guild)
            await import_paths(terminal, [path], Destination(guild=guild, channel=0))
            return await terminal.learner.revision(guild) - before

    assert await transactions(1) == 1
    async with open_engine(str(tmp_path / "shared.db")):
        assert await transactions(2) == 5
