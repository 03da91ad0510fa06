"""Learns, imports and forgets until it is killed: `python -m tests.support.busy_process DATABASE SEED`."""

import asyncio
import sys
from itertools import count
from random import Random

from bot.engine.engine import open_engine
from bot.engine.learn import eraser
from bot.engine.message import Message
from bot.engine.privacy import consent
from storage.privacy.erasure_jobs import Erasure, ErasureScope
from tests.support.messages import batches


async def work(address, seed):
    random, ids = Random(seed), count((1 << 60) + seed * 10**7)
    members = range(seed * 10 + 1, seed * 10 + 5)
    eraser.CHUNK = 20

    def some(number):
        for _ in range(number):
            text = " ".join(random.choices(["rain", "falls", "on", "the", "old", "pond.", "Frogs", "sing"], k=6))
            yield Message(id=next(ids), text=text, author_id=random.choice(members), channel=random.randint(1, 3))

    async with open_engine(address) as engine:
        print("working", flush=True)
        while True:
            await engine.learner.learn_all(1, batches(some(150), 25), at_once=lambda _: 2)
            for message in some(30):
                engine.learner.enqueue(1, message)
            engine.learner.enqueue(1, message._replace(text="an edit", edited=1))
            engine.learner.delete(1, [message.id - 1])
            await engine.eraser.forget(
                Erasure(1, *random.choice([(ErasureScope.PLACE, 2), (ErasureScope.PLACE, 3), (ErasureScope.SERVER,)]))
            )
            await consent.opt_out(engine, random.choice(members[1:]))
            await engine.eraser.scrub()


if __name__ == "__main__":
    asyncio.run(work(sys.argv[1], int(sys.argv[2])))
