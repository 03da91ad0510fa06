import csv
import gc
import io
import json
import weakref
from collections import Counter
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

from bot.cli.main import renga
from bot.engine.reply import word_statistics
from bot.engine.reply.letters import write_letters
from bot.engine.scope import ReplyScope
from bot.markov import ngrams
from bot.markov.alphabets import Alphabet
from bot.markov.ngrams import END, NgramTable
from bot.text.tokens import GAP
from storage.model import bulk_text
from storage.privacy.erasure_jobs import Erasure, ErasureScope
from tests.support.messages import ANYWHERE, GUILD, teach

PRINTED = """0 1 83 3 3 0 2 0 9/0 0 1 13 3 39 24 2 18/64 20 0 2 6 0 4 1 3/1 18 0 0 13 3 17 5 43/0 1 0 0 0 0 5 74 21/
0 0 0 5 2 0 91 0 1/2 9 1 18 35 11 0 13 12/56 31 0 1 4 0 2 0 5/0 4 0 0 0 0 94 1 0"""


@pytest.fixture
def run(address, tmp_path):
    def invoke(*arguments, learn=None):
        if learn:
            (tmp_path / "chat.jsonl").write_text(json.dumps({"author": "ada", "text": learn}), encoding="utf-8")
            invoke("import", str(tmp_path / "chat.jsonl"))
        result = CliRunner().invoke(renga, arguments, env={"RENGA_DATABASE": address}, catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        return list(csv.reader(io.StringIO(result.stdout)))

    return invoke


def test_lecture_reproduces_its_printed_matrix(run):
    found = np.array([row[1:] for row in run("matrix", "--as", "lecture")[1:]], float)
    assert found == pytest.approx(np.array([row.split() for row in PRINTED.split("/")], float) / 100, abs=0.01)
    assert found.sum(axis=1) == pytest.approx(1)


def test_letters_reproduce_the_papers_second_figure(run):
    header, *rows = run("matrix", "--letters", "--counts", learn="ABCDDACBDAACDBBCCAC")
    assert header[1:] == [row[0] for row in rows] == list("abcd")
    assert np.array([row[1:] for row in rows], int).T.tolist() == [
        [1, 0, 1, 2],
        [1, 1, 1, 1],
        [3, 2, 1, 0],
        [0, 1, 2, 1],
    ]


def test_a_cut_matrix_sums_to_one_holds_no_formula_and_is_saved_whole(run, tmp_path):
    files = "--npz", str(tmp_path / "m.npz"), "--png", str(tmp_path / "m.png")
    header, *rows = run("matrix", "--top", "2", *files, learn="we say =sum and =sum $x$ 🦀 猫 żółć")
    assert header[1] == rows[0][0] == "'=sum"
    assert [sum(map(float, row[1:])) for row in rows] == [1, 1]
    with np.load(tmp_path / "m.npz", allow_pickle=False) as saved:
        assert saved["data"].sum() == pytest.approx(saved["shape"][0]) and "żółć" in saved["vocabulary"]
    assert (tmp_path / "m.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("piece", [list, "".join])
@pytest.mark.parametrize("symbols", [3, 3000])
def test_counts_match_a_naive_count_however_the_text_is_cut(symbols, piece, monkeypatch):
    monkeypatch.setattr(ngrams, "_SORTED_AT_ONCE", 1000)
    random = Random(symbols)
    stream = random.choices([END, GAP, *map(chr, range(0x1F000, 0x1F000 + symbols))], k=6000)
    table = NgramTable.count([piece(stream[at : at + 701]) for at in range(0, len(stream), 701)], 7)
    for length in (1, 3, 7):
        runs = zip(*(stream[at:] for at in range(length)), strict=False)
        expected = Counter(run for run in runs if not {END, GAP} & set(run))
        assert {tuple(run): count for run, count, _ in table.commonest(length)} == expected


@pytest.mark.parametrize("who", ["", "ada"])
async def test_the_newest_text_is_counted_once_up_to_the_limit(engine, who, monkeypatch):
    monkeypatch.setattr(bulk_text, "_FETCHED_AT_ONCE", 4)
    monkeypatch.setattr(bulk_text, "_PAGE", 70)
    words = [letter * 25 for letter in "abcdefghijkl"]
    await teach(engine, *words)
    voice = await engine.voices.resolve(ANYWHERE, who) if who else ()
    for most, kept in ((100, 4), (101, 5), (275, 11), (276, 12), (9000, 12)):
        monkeypatch.setattr(word_statistics, "MOST_SURVEYED", most)
        found = await word_statistics.commonest(engine.analyzer, ANYWHERE, voice, length=1, letters=False, top=99)
        assert {share.text: share.count for share in found.commonest} == dict.fromkeys(words[-kept:], 1)
        assert found.whole == (kept == len(words))


async def test_a_higher_order_remembers_further_back(engine):
    await teach(engine, "cats sit by the fire", "dogs sit by the door")
    said = {k: {(await engine.speaker.say(ANYWHERE, order=k)).text for _ in range(40)} for k in (3, 4)}
    assert len(said[3]) == 4 and said[4] == {"cats sit by the fire", "dogs sit by the door"}


async def test_hidden_and_blocked_words_appear_nowhere(engine):
    await teach(engine, "the rain falls", "the retard falls")
    await teach(engine, "the zebra falls", channel=11)
    analyzer, public = engine.analyzer, ReplyScope(guild=GUILD, audience=frozenset({10}))
    assert "zebra" in (await write_letters(analyzer, ANYWHERE, start="zebra")).text
    for paper in (False, True):
        speech = await write_letters(analyzer, public, start="the zebra", paper=paper)
        assert speech.note and not {"z", "d"} & set(speech.text)
    assert (await word_statistics.neighbourhood(analyzer, public, (), "The")).after == [
        word_statistics.Share("rain", 1, 1)
    ]


async def test_letters_follow_an_edit_at_once(engine):
    [said] = await teach(engine, "zebra zebra")
    assert "z" in (await write_letters(engine.analyzer, ANYWHERE)).text
    await engine.learner.learn(GUILD, [said._replace(text="rain falls", edited=1)])
    assert "z" not in (await write_letters(engine.analyzer, ANYWHERE)).text


async def test_an_erasure_leaves_no_counted_table_in_memory(engine):
    await teach(engine, "zebra zebra")
    table = weakref.ref(await engine.analyzer.read(ANYWHERE, (), lambda analysis: analysis.each(Alphabet.WORDS, 2)[0]))
    await engine.analyzer.run(GUILD, gc.collect)
    assert "zebra" in table().symbols
    await engine.eraser.forget(Erasure(GUILD, ErasureScope.SERVER))
    await engine.analyzer.run(GUILD, gc.collect)
    assert table() is None


async def test_style_finds_what_only_one_author_says(engine):
    await teach(engine, *["the splendid heron is here"] * 5)
    await teach(engine, *["the bus is here"] * 5, author_id=2, author="Bo")
    found = await word_statistics.portrait(engine.analyzer, ANYWHERE, await engine.voices.resolve(ANYWHERE, "ada"))
    assert {habit.text for habit in found.words} == {"splendid", "heron"}
