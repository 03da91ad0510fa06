from random import Random

import pytest

from bot.engine.reply.quote_check import may_quote
from bot.engine.scope import ReplyScope
from bot.generate.quotes import is_quote
from bot.grammar.sentence import Sentence
from storage.model.sources import StyleSources
from tests.support.messages import ANYWHERE, GUILD, teach

TOO_LARGE_TO_SCAN = 10**7
DRAFT = "we fed the goat today"
SOURCES = "we fed the hens", "they sold the goat today", "she fed the goat once"


async def verdicts(engine, drafts, *, size=TOO_LARGE_TO_SCAN, scope=ANYWHERE):
    def check(reader):
        sources = StyleSources(
            snapshot=reader.snapshot,
            guild=GUILD,
            style=reader.server,
            hidden=reader.hidden,
            channels=list(reader.sizes()),
        )
        return [may_quote(sources, draft.split(), size=size) for draft in drafts]

    return await engine.speaker.read(scope, check)


async def test_repeated_words_are_no_quote_if_no_channel_has_them_all(engine):
    for channel, text in enumerate(SOURCES, start=10):
        await teach(engine, text, f"{text} again", channel=channel)
    assert await verdicts(engine, [DRAFT]) == [False]


async def test_a_message_that_its_channel_names_is_read_unless_the_channel_is_hidden(engine):
    for channel, text in enumerate(SOURCES, start=10):
        await teach(engine, text, f"{text} again", channel=channel)
    await teach(engine, "I saw the goat today and she fed the goat and we fed the cat", channel=20)
    assert await verdicts(engine, [DRAFT]) == [False]
    await teach(engine, f"so {DRAFT} at last", channel=21)
    assert await verdicts(engine, [DRAFT]) == [True]
    audience = ReplyScope(guild=GUILD, audience=frozenset({10, 11, 12, 20}))
    assert await verdicts(engine, [DRAFT], scope=audience) == [False]


async def test_a_full_stop_does_not_hide_a_quote(engine):
    await teach(engine, "we fed the hens", "she fed the goat today.", channel=10)
    assert await verdicts(engine, [f"{DRAFT}."]) == [False]
    await teach(engine, f"so {DRAFT} at last", channel=11)
    assert await verdicts(engine, [f"{DRAFT}."]) == [True]


async def test_where_no_message_is_named_a_stretch_is_suspect_unless_its_pairs_mostly_go_on_otherwise(engine):
    await teach(engine, *SOURCES, *(f"{text} again" for text in SOURCES))
    assert await verdicts(engine, [DRAFT]) == [True]
    assert await verdicts(engine, [DRAFT], size=100) == [False]
    await teach(engine, *(f"I fed the {number} and the goat {number}" for number in range(30)))
    assert await verdicts(engine, [DRAFT]) == [False]


@pytest.mark.parametrize("seed", range(5))
async def test_a_small_corpus_misses_no_quote_and_suspects_nothing_else(engine, seed):
    random = Random(seed)

    def line(length):
        return " ".join(random.choices(["owl", "fig", "sun"], k=length))

    lines = [line(7) for _ in range(60)]
    for channel in range(20):
        await teach(engine, *lines[channel::20], channel=10 + channel)
    drafts = [line(5) for _ in range(60)]
    found = await verdicts(engine, drafts, size=480)
    assert set(found) == {True, False}
    for draft, verdict in zip(drafts, found, strict=True):
        assert any(draft in one for one in lines) <= verdict <= is_quote(draft.split(), map(Sentence, lines)), draft
