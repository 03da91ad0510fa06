import json
import re
from contextlib import contextmanager

import click
from click.testing import CliRunner

from bot.cli.main import renga


def test_the_sample_answers_a_newcomer_and_stays_out_of_their_counts(address):
    typed = "we like plums\n!say goose\n!say plums\n!stats\n"
    result = CliRunner().invoke(renga, ["chat"], input=typed, env={"RENGA_DATABASE": address})
    sample, own, stats = result.stdout.splitlines()
    assert "goose" in sample.lower() and "made-up" in result.stderr
    assert "plums" in own
    assert "1 message," in stats


def test_json_gives_one_object_for_each_answer(address):
    result = CliRunner().invoke(
        renga, ["chat", "--json"], input="!haiku\n!say as:nana\n", env={"RENGA_DATABASE": address}
    )
    haiku, said = map(json.loads, result.stdout.splitlines())
    assert len(haiku["text"].splitlines()) == 3 and haiku["sample"]
    assert said["note"] == "imitating Nana"


def test_help_and_quit_need_no_prefix_and_are_not_learned(address):
    def chat(typed):
        return CliRunner().invoke(renga, ["chat"], input=typed, env={"RENGA_DATABASE": address})

    result = chat("help\nhelp haiku\nhelp me\nQuit\nthis line is never read\n")
    assert result.exit_code == 0
    assert "`!say`" in result.stdout and "`!haiku [seed]" in result.stdout
    assert [chat(f"{word}\n!stats\n").stdout for word in ("exit", "!quit", "/q")] == ["", "", ""]
    assert "1 message," in chat("!stats\n").stdout


def test_the_daily_haiku_cannot_be_turned_on_without_a_channel(address):
    typed = "!settings daily on\n!settings daily\n"
    result = CliRunner().invoke(renga, ["chat"], input=typed, env={"RENGA_DATABASE": address})
    assert "turn it on there" in result.stderr
    assert "**daily** is `off`" in result.stdout


def test_progress_is_shown_while_a_command_works_but_not_while_it_asks_or_answers(address, monkeypatch):
    @contextmanager
    def progress(_activity):
        click.echo("<", nl=False)
        yield
        click.echo(">", nl=False)

    monkeypatch.setattr("bot.cli.chat.progress", progress)
    typed = "we like plums\n!forget me\ny\n"
    result = CliRunner().invoke(renga, ["chat"], input=typed, env={"RENGA_DATABASE": address})
    assert re.fullmatch(r"<>Erase 1 message[^<]+<>I've erased[^<]+<>", result.output)
