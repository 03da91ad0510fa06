import base64
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot.cli.main import renga
from bot.engine.learn import preview
from bot.engine.message import Message
from bot.engine.reply.gate import gate_for
from bot.engine.stats import totals
from bot.importers.destination import Destination
from bot.importers.examples import Example, example_lines
from bot.importers.importer import import_paths

GUILD, CHANNEL, SAM = (n * 10**17 for n in (2, 3, 4))


def lines(*texts):
    return "\n".join(json.dumps({"author": "sam", "text": text}) for text in texts)


@pytest.fixture
def run(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(renga, list(map(str, arguments)), env={"RENGA_DATABASE": str(tmp_path / "renga.db")})

    return run


def test_a_dry_run_shows_what_the_import_shows_and_makes_no_database(run, save, tmp_path):
    path = save("a.jsonl", lines("we like plums", "!play", "see https://example.com/x today"))
    rest = ["Skipped 1: with no words to learn.", "For example:", "  sam: we like plums", "  sam: see … today"]

    dry = run("import", path, "--dry-run")
    assert dry.stdout.splitlines() == ["Would learn 2 messages from 1 file. Nothing was stored.", *rest]
    assert dry.exit_code == 0 and not Path(tmp_path, "renga.db").exists()
    assert run("import", path).stdout.splitlines() == ["Learned 2 messages from 1 file.", *rest]


async def test_a_dry_run_knows_what_is_stored_erased_and_repeated(engine, save, monkeypatch):
    monkeypatch.setattr(preview, "BATCH", 2)
    known, deleted, new = (5 * 10**17 + n for n in range(3))
    await engine.learner.learn(GUILD, [Message(id=known, text="we like plums", channel=CHANNEL)], deleted=[deleted])
    texts = {known: "we like plums", deleted: "we like secrets", new: "we like figs"}
    path = save("a.jsonl", "\n".join(json.dumps({"id": id_, "text": text}) for id_, text in texts.items()))
    destination, before = Destination(guild=GUILD, channel=CHANNEL), await totals(engine, GUILD)

    dry = await import_paths(engine, [path, path], destination, dry_run=True)
    assert await totals(engine, GUILD) == before
    real = await import_paths(engine, [path, path], destination)

    assert (dry.learned, dry.skipped, dry.examples) == (1, real.skipped, real.examples)
    assert [example.text for example in real.examples] == ["we like plums", "we like figs"]


@pytest.mark.parametrize(("content", "cause"), [("", "no messages were found"), (lines("!play"), "no words to learn")])
def test_an_import_that_learns_nothing_fails_and_says_why(run, save, content, cause):
    result = run("import", save("a.jsonl", content))
    assert result.exit_code == 1 and cause in result.stderr


def test_an_import_that_is_already_known_succeeds(run, save):
    path = save("a.jsonl", lines("we like plums"))
    assert [run("import", path).exit_code for _ in range(2)] == [0, 0]


def test_examples_leave_out_blocked_text_and_other_channels():
    examples = [Example("zebu", 1, "we like plums"), Example("sam", 1, "a zebu sleeps"), Example("sam", 2, "hush")]
    assert example_lines(examples, gate_for({"zebu": True}), [1]) == ["someone: we like plums"]


def test_the_terminal_knows_renga_s_id_from_its_token(run, save, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", base64.b64encode(str(SAM + 1).encode()).decode().rstrip("=") + ".made.up")
    records = [{"author_id": SAM, "text": text} for text in (f"<@{SAM + 1}> hello", "we like plums")]
    assert "Skipped 1: addressed to Renga." in run("import", save("a.json", json.dumps(records))).stdout
