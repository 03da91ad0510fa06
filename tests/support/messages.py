"""Short ways to teach an engine and to see what it holds."""

from itertools import count
from random import Random

from bot.engine.learn.batch import Arrival, Batch
from bot.engine.message import Message
from bot.engine.scope import ReplyScope
from bot.text.cleaner import clean

GUILD = 900
ANYWHERE = ReplyScope(guild=GUILD, audience=None)
_ids = count(1 << 60, 1 << 22)


def message(text, **fields):
    return Message(**{"id": next(_ids), "text": text, "author_id": 1, "author": "Ada", "channel": 10} | fields)


async def teach(engine, *texts, guild=GUILD, **fields):
    taught = [message(text, **fields) for text in texts]
    await engine.learner.learn(guild, taught)
    return taught


async def batches(messages, size):
    """As an import gives them to the learner."""
    entries = [(one, clean(one.text), Arrival.FILE) for one in messages]
    for start in range(0, len(entries), size):
        yield Batch.of(entries[start : start + size])


async def counts(database):
    """Every count, in words and names, so that two databases can be compared."""
    query = database.reader.query
    words = {0: "<edge>", -1: "<gap>"} | dict(await query("SELECT id, text FROM words"))
    styles = {0: ()} | {row[0]: row[1:] for row in await query("SELECT id, guild, member, label FROM styles")}
    channels = {row[0]: row[1:] for row in await query("SELECT id, guild, discord_id FROM channels")}
    rows = await query("SELECT style, word, previous, next, channel, count FROM transitions")
    tallies = await query("SELECT style, channel, messages, transitions FROM tallies")
    return {
        "transitions": {(styles[s], words[p], words[w], words[n], channels[c]): rest for s, w, p, n, c, *rest in rows},
        "words": set(await query("SELECT guild, text, folded, count FROM words")),
        "tallies": {(styles[style], channels[channel]): rest for style, channel, *rest in tallies},
    }


def village_talk(number, seed=0):
    """Made-up sentences that share enough words to be spliced."""
    random = Random(seed)
    parts = (
        "The old goat|My neighbour|A small grey cat|The baker|Our teacher|Nobody|The last train|Your little brother",
        "sleeps|waits|sings a song|found a golden key|lost the map|dreams of warm bread|paints the fence|counts stars",
        "by the river|in the snow|under the old bridge|on the roof|behind the mill|in the empty garden|near the sea",
        ".|.| at night.| every morning.|, and the rain falls.| while the town sleeps.| again!|, but the moon is cold.",
    )
    return ["{} {} {}{}".format(*(random.choice(part.split("|")) for part in parts)) for _ in range(number)]
