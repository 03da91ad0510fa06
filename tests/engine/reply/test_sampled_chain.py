"""On a large style, plain mode draws from a sample of the messages, and is still the textbook chain."""

from collections import Counter

import pytest

from bot.engine.scope import ReplyScope
from bot.markov.message_sample import MessageSample
from tests.support.messages import GUILD, teach
from tests.support.statistics import chi_squared

PUBLIC = ReplyScope(guild=GUILD, audience=frozenset({10, 12}))
FILLER = "and so on " * 15  # makes a style large with few messages


@pytest.fixture
def sampled(monkeypatch):
    """For each word, how many draws the sample gave (True) and how many it left to the counts (False)."""
    tally, draw = Counter(), MessageSample.draw

    def watched(sample, word, random):
        successor = draw(sample, word, random)
        tally[word, successor is not None] += 1
        return successor

    monkeypatch.setattr(MessageSample, "draw", watched)
    return tally


async def sayings(engine, number, *arguments, most):
    said = [await engine.speaker.say(PUBLIC, *arguments, mode="plain", most=most) for _ in range(number)]
    return Counter(speech.text for speech in said)


async def teach_among_others(engine):
    """Ada's and Bo's public messages, between those that a reply must not use."""
    await teach(engine, *[f"the cat {FILLER}"] * 120)
    await teach(engine, *["the hidden"] * 100, channel=11)
    await teach(engine, *[f"see The, dog {FILLER}{number}" for number in range(60)], channel=12)
    await teach(engine, *["the book"] * 100, author_id=0, author="Wilde", book=True)
    await teach(engine, *[f"well {FILLER}"] * 900, *[f"see {FILLER}the"] * 30)
    await teach(engine, *["the stranger"] * 100, guild=GUILD + 1)
    await teach(engine, *[f"well the ||spoiler|| {FILLER}"] * 60)
    await teach(engine, *["Well, yes. THE owl!"] * 90, author_id=2, author="Bo")


async def test_successors_and_starts_come_in_proportion_to_the_counts(engine, sampled):
    """16.27 and 13.82 are the 0.1% points for three and two degrees of freedom."""
    await teach_among_others(engine)
    seen = await sayings(engine, 800, (), "the", most=2)
    assert sampled["the", True] > 600
    assert chi_squared(seen, {"the cat": 120, "the dog": 60, "the owl": 90, "the": 30}) < 16.27
    assert chi_squared(seen, {"the cat": 80, "the dog": 60, "the owl": 90, "the": 30}) > 16.27
    seen = await sayings(engine, 500, most=1)
    assert sampled["\n", True] == 500
    assert chi_squared(seen, {"the": 210, "see": 90, "well": 1050}) < 13.82
    assert chi_squared(seen, {"the": 120, "see": 90, "well": 1050}) > 13.82


async def test_an_imitation_samples_only_its_author(engine, sampled):
    await teach_among_others(engine)
    seen = await sayings(engine, 300, await engine.voices.resolve(PUBLIC, "ada"), "the", most=2)
    assert sampled["the", True] > 200
    assert chi_squared(seen, {"the cat": 120, "the dog": 60, "the": 30}) < 13.82


async def test_a_walk_does_not_follow_the_message_that_it_drew_from(engine, sampled):
    """By chance the numbers match in 15 of the 600 walks. Few samples hold enough of "go", so the counts serve too."""
    await teach(engine, *[FILLER] * 1200, *[f"go a{number} hub b{number}" for number in range(40)] * 2)
    seen = await sayings(engine, 600, (), "go", most=4)
    assert min(sampled["go", True], sampled["go", False], sampled["hub", True]) > 100
    assert sum(seen[f"go a{number} hub b{number}"] for number in range(40)) < 30
