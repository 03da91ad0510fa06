from collections import Counter
from random import Random

import numpy as np
import pytest

from bot.engine.learn.message_counts import MessageCounts
from bot.markov import transitions
from bot.markov.transitions import EDGE, GAP_ID
from bot.text.tokens import GAP
from storage.model.counts import EVERYTHING
from storage.model.messages import StoredMessage

SERVER = 3
IDS = {"a": 7, "b": 2**40, "c": 1, "d": 300, GAP: GAP_ID}


def random_messages(random):
    def text():
        return "\n".join(
            " ".join(random.choices(list(IDS), k=random.randint(1, 5))) for _ in range(random.randint(0, 3))
        )

    return {
        number: StoredMessage(1, 0, random.randint(1, 3), 0, random.randint(1, 5), random.randint(0, 1), 0, 0, text())
        for number in random.sample(range(1, 10**6), 80)
    }


def counted_one_by_one(messages):
    counts, sources, sent, steps = Counter(), Counter(), Counter(), Counter()
    for number, message in messages.items():
        if not message.text:
            continue
        own = []
        for sentence in message.text.split("\n"):
            ids = [EDGE, EDGE, *map(IDS.get, sentence.split()), EDGE]
            for previous, word, following in zip(ids, ids[1:], ids[2:], strict=False):
                if word != GAP_ID and (word, following) != (EDGE, GAP_ID):
                    own.append((word, previous, following, message.channel))
        styles = {message.style} if message.book else {message.style, SERVER}
        for key in ((style, *step) for style in styles for step in own):
            counts[key] += 1
            sources[key] += number
        for style in {*styles, EVERYTHING}:
            sent[style, message.channel] += 1
            steps[style, message.channel] += len(own)
    return counts, sources, sorted([*key, sent[key], steps[key]] for key in sent)


@pytest.mark.parametrize("seed", range(12))
def test_counting_in_arrays_agrees_with_counting_one_by_one(seed, monkeypatch):
    random = Random(seed)
    monkeypatch.setattr(transitions, "_TRANSITIONS_AT_ONCE", random.choice([7, 100, 10_000]))
    monkeypatch.setattr(transitions, "_TEXTS_AT_ONCE", random.choice([1, 9, 200]))
    messages = random_messages(random)
    counted = MessageCounts(list(messages.items())[:30])
    counted.add(later := list(messages.values())[30:])
    counted.number(later, list(messages)[30:])

    words = counted.tokens.words()
    counts, sources = Counter(), Counter()
    for rows in counted.transitions(np.array([IDS[word] for word in words]), server=SERVER):
        keys = [tuple(row[:5]) for row in rows.tolist()]
        assert keys == sorted(set(keys))  # PostgreSQL refuses a key that comes twice in one statement
        counts.update(dict(zip(keys, rows[:, 5].tolist(), strict=True)))
        sources.update(dict(zip(keys, rows[:, 6].tolist(), strict=True)))

    assert (counts, sources, counted.tallies(server=SERVER).tolist()) == counted_one_by_one(messages)
    uses = Counter(word for message in messages.values() for word in message.text.split() if word != GAP)
    assert dict(zip(words, counted.tokens.word_counts().tolist(), strict=True)) == uses
