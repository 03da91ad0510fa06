"""Large imports are read in a second process."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from functools import partial
from itertools import count, islice
from pathlib import Path

import pytest

from bot.engine.engine import open_engine
from bot.errors import UserError
from bot.importers import file_batches, importer
from bot.importers.child_process import run_ahead
from bot.importers.destination import Destination
from bot.importers.exports.chat_choice import ChoiceNeeded
from bot.importers.importer import import_paths
from tests.support.messages import GUILD, counts, village_talk


@pytest.fixture
def in_child(monkeypatch):
    """Call it to have every later import read in a second process."""
    return partial(monkeypatch.setattr, file_batches, "_WORTH_A_PROCESS", 0)


async def test_it_learns_and_reports_the_same_as_one_process(engine, save, tmp_path, in_child, monkeypatch):
    lines = [
        json.dumps({"author": f"m{n % 5}", "text": f"{text} www.example.com", "channel": 10**17 + n % 3})
        for n, text in enumerate(village_talk(200))
    ]
    path = save("chat.jsonl", "\n".join([*lines, "{broken"]))
    located = {10**17: 10**17, 10**17 + 1: 10**17}
    destination = Destination(guild=GUILD, locate=located.get, roles_of=lambda member: ())
    async with open_engine(str(tmp_path / "other.db")) as other:
        expected = await import_paths(other, [path], destination)
        in_child()
        monkeypatch.chdir(save("bot.py", "raise SystemExit('the wrong bot')").parent)
        monkeypatch.setattr(importer, "_BATCH", 30)
        summary = await import_paths(engine, [path], destination)
        assert await counts(engine.database) == await counts(other.database)
    assert summary == expected
    assert summary.learned == 134 and "line 201" in summary.problems[0]


async def test_a_question_and_a_refusal_come_back_whole(engine, save, tmp_path, in_child):
    said = [{"id": 1, "type": "message", "date": "2024-01-01T10:00:00", "from": "Sam", "text": "we like plums"}]
    chats = [{"name": name, "type": "private_group", "id": n, "messages": said} for n, name in enumerate("AB", 1)]
    path = save("result.json", json.dumps({"about": "", "chats": {"about": "", "list": chats}}))
    in_child()
    with pytest.raises(ChoiceNeeded, match="holds 2 chats") as raised:
        await import_paths(engine, [path], Destination())
    assert len(raised.value.lines) == 2
    assert (await import_paths(engine, [path], replace(Destination(), chats=["1"]))).learned == 1
    with pytest.raises(UserError, match=r"missing\.txt can't be read"):
        await import_paths(engine, [tmp_path / "missing.txt"], Destination())


async def test_a_large_file_may_be_given_as_an_open_descriptor(engine, save, in_child):
    path = save("chat.jsonl", json.dumps({"author": "Sam", "text": "we like plums"}))
    in_child()
    with path.open() as file:
        assert (await import_paths(engine, [Path(f"/dev/fd/{file.fileno()}")], Destination())).learned == 1


def test_a_bug_keeps_its_traceback_and_follows_what_came_before():
    items = run_ahead(partial(map, int, ["1", "x"]), ahead=5)
    assert next(items) == 1
    with pytest.raises(RuntimeError, match="invalid literal"):
        next(items)


def test_a_child_that_dies_is_reported():
    with pytest.raises(UserError, match="was stopped"):
        list(run_ahead(partial(os._exit, 1), ahead=1))


def test_the_reader_may_stop_early():
    items = run_ahead(count, ahead=2)
    assert list(islice(items, 3)) == [0, 1, 2]
    items.close()


def test_the_child_ends_when_its_parent_is_killed():
    code = """
import itertools, os
from bot.importers.child_process import run_ahead
items = run_ahead(itertools.count, ahead=2)
print(next(items), flush=True)
os._exit(0)
"""
    # The child shares the parent's standard error, so this returns only when both have ended.
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("0\n", "")
