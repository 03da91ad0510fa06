"""The messages and seeds that every contender gets."""

import gzip
import json
from collections import Counter
from itertools import islice
from pathlib import Path
from random import Random

from benchmarks.measure import GUILD

CHANNELS = [GUILD + (number << 22) for number in range(1, 51)]


def read(paths):
    for path in paths:
        with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
            yield from map(json.loads, lines)


def seeds(paths, number):
    """Different words: by turns a common one, drawn by use, and a rare one, drawn evenly from those used twice."""
    counts = Counter(word for line in read(paths) for word in line["text"].split() if word.isalpha() and word.islower())
    words, random = [word for word, count in counts.items() if count > 1], Random(0)
    common = dict.fromkeys(random.choices(words, [counts[word] for word in words], k=20 * number))
    chosen = {}
    for pair in zip(common, random.sample(words, len(words)), strict=False):
        chosen |= dict.fromkeys(pair)
    chosen = list(chosen)[:number]
    random.shuffle(chosen)
    return chosen


def new_talk(paths, number):
    """(author, text) that nobody has learned yet: the first half of one real message and the rest of another."""
    lines, random = list(islice(read(paths), 0, None, 5)), Random(1)
    for _ in range(number):
        first, second = random.choice(lines), random.choice(lines)
        head, tail = first["text"].split(), second["text"].split()
        yield first["author"], " ".join(head[: len(head) // 2 + 1] + tail[len(tail) // 2 + 1 :])[:2000]


def grow(paths, share, target):
    """Write a share of the chat, or several times it, spread over 50 Discord channels. Returns how many messages.

    Later rounds cut each message at a word and go on as another message does from that word, so they hold new
    sequences. Their authors are new, and so are half of their rare words, so the vocabulary keeps growing.
    """
    lines, random = list(read(paths)), Random(2)
    texts = [line["text"].split() for line in lines]
    places = {}
    for words in texts:
        for at, word in enumerate(words):
            places.setdefault(word, []).append((words, at))
    total = int(len(lines) * share)
    with Path(target).open("w", encoding="utf-8") as out:
        for number in range(total):
            again, at = divmod(number if share >= 1 else int(number / share), len(lines))
            author, text, words = lines[at]["author"], lines[at]["text"], texts[at]
            if again and words:
                cut = random.randrange(len(words))
                # Of a few, the one that best keeps the length, since long messages hold more of the places.
                options = random.choices(places[words[cut]], k=4)
                other, there = min(options, key=lambda one: abs(len(one[0]) - one[1] + cut - len(words)))
                mark = "abcdefghijklmnopqrstuvwxyz"[again % 26] * 2
                words = [
                    mark + w if len(places[w]) < 3 and random.random() < 0.5 else w for w in words[:cut] + other[there:]
                ]
                author, text = f"{author} {again}", " ".join(words)
            channel = CHANNELS[int(random.random() ** 3 * len(CHANNELS))]
            out.write(json.dumps({"author": author, "text": text, "channel": str(channel)}) + "\n")
    return total


def one_author(paths, target):
    """Write 2,000 lines for one style to be made of."""
    Path(target).write_text("\n\n".join(text for _, text in new_talk(paths, 2000)), encoding="utf-8")
