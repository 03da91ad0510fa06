import pytest

from bot.grammar import phrases
from bot.grammar.images import scene
from bot.grammar.moods import evocative_words, flat_words, moods_of
from bot.grammar.phrases import PhraseKind
from bot.grammar.sentence import Sentence, is_english


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("I work at night", "IFPN"),
        ("the work is hard", "DNBJ"),
        ("we want to work", "IFTV"),
        ("did you see her", "MYVO"),
        ("it has been broken", "YHEE"),
        ("she left before we came", "IFUIF"),
    ],
)
def test_a_word_is_tagged_by_its_neighbours(text, tags):
    assert Sentence(text).tags == tags


def test_a_verb_is_owed_until_each_clause_has_one():
    sentence = Sentence("if the rain has gone we can walk")
    assert [sentence.state(end).owed for end in (1, 4, 8)] == [2, 1, 0]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("the smell of warm bread", PhraseKind.THING),
        ("under the old bridge", PhraseKind.PLACE),
        ("I lost the map", PhraseKind.STATEMENT),
        ("where is the map?", PhraseKind.QUESTION),
        ("but nobody came", PhraseKind.SEQUEL),
        ("when the rain has stopped", None),
        ("lost the map and", None),
        ("of the", None),
    ],
)
def test_a_whole_phrase_has_a_kind_and_a_scrap_has_none(text, kind):
    sentence = Sentence(text)
    assert phrases.kind(sentence, 0, len(sentence.tokens)) is kind


def test_a_line_breaks_neither_after_an_article_nor_inside_a_phrasal_verb():
    sentence = Sentence("he got up in the morning")
    assert [at for at in range(1, 6) if phrases.breathes(sentence, at)] == [3]


def test_english_is_told_from_other_languages():
    assert is_english([Sentence("anyone know why grub hangs after the update")])
    assert not is_english([Sentence("to jest mój stary dom nad rzeką"), Sentence("nad rzeką pada deszcz")])


def test_the_word_lists_are_read_whole():
    assert (scene("moon"), scene("puppies"), scene("softly"), scene("kernel")) == ("sky", "animals", "mood", "")
    assert {"abandoned", "youth"} <= evocative_words()
    assert "parameter" in flat_words()
    assert not evocative_words() & flat_words()
    assert moods_of(["i", "forgot", "to", "sleep"]) == ["loss", "tiredness"]
