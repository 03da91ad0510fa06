"""Every other command, in the terminal and through the stand-in, on the smallest and the largest database."""

import time
from pathlib import Path

from benchmarks import growth
from benchmarks.load import running, server, with_standin
from benchmarks.measure import GUILD, RENGA, header, job, peak_megabytes, process, renga, row

AUTHOR = "renga-benchmark"
TERMINAL = (
    ["say"],
    ["say", "the"],
    ["say", "--as", AUTHOR],
    ["say", "--order", "3"],
    ["haiku"],
    ["letters"],
    ["next", "the"],
    ["next", "the", "--png", "{file}.png"],
    ["matrix", "--top", "30"],
    ["ngrams", "3"],
    ["style"],
    ["style", AUTHOR],
    ["stats"],
    ["backup", "{file}.db"],
    ["check"],
)
DISCORD = (
    *("!help", "!say", f"!say as:{AUTHOR}", "!haiku rain", "!letters", "!next the", "!style", f"!style {AUTHOR}"),
    *("!game", "!stats", "!settings", "!block turnip", "!privacy"),
)


def in_discord(database):
    """Seconds to the answer the first time that each command is used, and the bot's peak memory after them all."""

    async def work(standin):
        guild, seconds = server(standin, GUILD), []
        admin = guild.add_role("admin", manage_guild=True)
        async with running(standin, database, [guild]) as (bot, _):
            for at, line in enumerate(DISCORD):
                start = time.perf_counter()
                await guild.general.ask(guild.add_member(f"admin{at}", admin), line)
                seconds.append(time.perf_counter() - start)
            return [*seconds, peak_megabytes(bot.pid)]

    return with_standin(work)


def run(bench):
    columns, talk = [], bench.fresh("author.txt")
    job("corpus.one_author", bench.chat, talk)
    for share in (growth.SHARES[0], growth.SHARES[-1]):
        database = bench.folder / f"grown-{share}.db"
        database = str(database) if database.exists() else growth.build(bench, share)[0]
        renga(database, "import", talk, "--author", AUTHOR)
        column = [process(RENGA, "--help").seconds]
        for command in TERMINAL:
            file = bench.fresh("output")
            column.append(renga(database, *(word.format(file=file) for word in command)).seconds)
        column += job("commands.in_discord", database).result
        columns.append([*column, renga(database, "forget", "--author", AUTHOR, "--yes").seconds])
    Path(talk).unlink()
    names = [f"`{' '.join(['renga', *command])}`" for command in (["--help"], *TERMINAL)]
    names += [*(f"`{line}`" for line in DISCORD), "The bot's peak memory, MB", "`renga forget`, with its scrub"]
    header("Seconds", "Smallest", "Largest")
    for name, *figures in zip(names, *columns, strict=True):
        row(name.replace(AUTHOR, "WHO").replace("{file}", "out"), *figures)
