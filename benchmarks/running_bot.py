"""A real `renga run` process behind the stand-in for Discord. Each public function is run as a process of its own."""

import asyncio
import gc
import time
from contextlib import asynccontextmanager
from itertools import count, cycle, islice
from random import Random

from benchmarks import corpus
from benchmarks.processes import GUILD, peak_megabytes
from bot.engine.engine import open_engine
from bot.engine.settings import LISTENING
from bot.text.cleaner import clean
from storage.model import counts
from tests.support.standin import StandIn

_SERVERS, _MESSAGES_A_SECOND, _COMMANDS_A_SECOND, _HISTORY = 100, 500, 10, 200_000
_names = count()


def command_seconds(database, lines):
    """What each command takes the first time. A line that starts with `/` is a name being typed into `/say as:`.

    In `COMMAND > LABEL`, what is timed is the button or the right-click command of that name on the answer.
    """

    async def work(standin):
        guild, seconds = _add_server(standin, GUILD), []
        admin = guild.add_role("admin", manage_guild=True, manage_messages=True)
        async with _running(standin, database, [guild]):
            for line in lines:
                member = guild.add_member(f"admin{next(_names)}", admin)
                typed, _, label = line.replace("@Renga", f"<@{standin.bot.id}>").partition(" > ")
                start = time.perf_counter()
                answer = await _ask(guild.general, member, typed)
                if label:
                    start = time.perf_counter()
                    await _act_on(answer, member, label)
                seconds.append(time.perf_counter() - start)
        return seconds

    return _with_standin(work)


async def _ask(channel, member, line):
    if line.startswith("/"):
        return await channel.autocomplete(member, "say", as_=line.partition("as:")[2])
    answer = await channel.ask(member, line)
    if answer.text == "I've sent you a DM.":
        answer = await member.dm.next_reply()
    return await member.dm.next_reply() if answer.text.startswith("Searching.") else answer


async def _act_on(answer, member, label):
    if label not in answer.buttons:
        await answer.channel.right_click(member, label, answer)
        return
    await answer.click(member, label)
    if label.startswith("Erase"):
        await answer.channel.next_reply("I've erased")


def under_load(chat, database, seconds):
    """Messages and slash commands arrive in many servers, while one more trains on its history."""
    texts, random = _learnable(chat, seconds * _MESSAGES_A_SECOND), Random(3)
    history = [line["text"][:2000] for line in islice(corpus.read(chat), _HISTORY)]

    async def work(standin):
        guilds, trained = [_add_server(standin) for _ in range(_SERVERS)], _add_server(standin)
        for part in range(20):
            trained.add_channel("old").seed(zip(cycle(trained.people), history[part::20]))
        async with _running(standin, database, [*guilds, trained]) as (bot, committed):
            latencies, pings, asking = [], [], []

            async def timed(into, request):
                start = time.perf_counter()
                await request
                into.append(time.perf_counter() - start)

            async def keep_pinging():
                """The client answers a WebSocket ping from its event loop, so a stall shows as a slow answer."""
                while True:
                    await timed(pings, standin.settle())
                    await asyncio.sleep(0.01)

            await trained.general.ask(trained.owner, "!train all")
            pinging, start = asyncio.create_task(keep_pinging()), time.perf_counter()
            for at, text in enumerate(texts):
                await asyncio.sleep(start + at / _MESSAGES_A_SECOND - time.perf_counter())
                guild = random.choice(guilds)
                guild.general.post(random.choice(guild.people), text)
                if at % (_MESSAGES_A_SECOND // _COMMANDS_A_SECOND) == 0:
                    guild = random.choice([guild] * 4 + [trained])
                    request = guild.general.slash(_add_stranger(guild), random.choice(["say", "haiku"]))
                    asking.append(asyncio.create_task(timed(latencies, request)))
            await asyncio.gather(*asking)
            pinging.cancel()
            return {
                "lost": len(texts) - await _until(lambda: committed(guilds), len(texts), patience=10),
                "trained": await committed([trained]),
                "commands": latencies,
                "pings": pings,
                "memory": peak_megabytes(bot.pid),
            }

    return _with_standin(work)


@asynccontextmanager
async def _running(standin, database, guilds):
    """The bot's process, listening everywhere, and a way to ask how many messages it has committed."""
    standin.patience = 600
    async with open_engine(database) as engine:
        for guild in guilds:
            await engine.settings.set(guild.id, LISTENING, "on")

        async def committed(guilds=guilds):
            found = [await counts.tallies_by_channel(engine.database.reader, guild.id) for guild in guilds]
            return sum(messages for channels in found for messages, _ in channels.values())

        bot = await standin.launch("run", env={"RENGA_DATABASE": database})
        await guilds[0].general.ask(_add_stranger(guilds[0]), "!help")
        yield bot, committed
        await bot.stop()


def _add_server(standin, id=None):
    guild = standin.add_guild(id=id)
    guild.general, *_ = [guild.add_channel("chat", id=c) for c in (corpus.CHANNELS if id == GUILD else [None])]
    guild.people = [_add_stranger(guild) for _ in range(20)]
    return guild


def _add_stranger(guild):
    """A new member, whom the cooldown has never met."""
    return guild.add_member(f"member{next(_names)}")


def _learnable(chat, number):
    """Texts that each make one learned message, so that a loss can be counted."""
    texts = (text for _, text in corpus.new_talk(chat, 2 * number) if text[:1].isalpha() and "!" not in text[:5])
    return list(islice(filter(clean, texts), number))


async def _until(committed, wanted, patience=120):
    deadline = time.monotonic() + patience
    while (found := await committed()) < wanted and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(0.02)
    return found


def _with_standin(work):
    async def go():
        async with StandIn() as standin:
            return await work(standin)

    gc.disable()  # the stand-in's own pauses would be taken for the bot's
    return asyncio.run(go())
