"""Every other command, in the terminal and through the stand-in for Discord, on a small and a large database."""

import shutil

from benchmarks.bench import SMALL_SERVER
from benchmarks.corpus import AUTHOR, CHANNELS
from benchmarks.processes import job, renga
from benchmarks.tables import Table

_TERMINAL = (
    *("renga --help", "renga say", "renga say --as WHO", "renga say --order 3", "renga haiku", "renga letters"),
    *("renga next the", "renga next the --png OUT.png", "renga matrix --top 30", "renga ngrams 3", "renga style"),
    *("renga style WHO", "renga stats", "renga talk WHO WHO", "renga haiku --png OUT.png"),
    "renga import --dry-run FILE",
)
_DISCORD = (
    *("!help", "!say", "!say as:WHO", "!haiku rain", "!letters", "!next the", "!style", "!style WHO", "/say as:"),
    *("/say as:zqx", "!game", "!stats", "!settings", "!privacy", "!say sentences:3", "!talk WHO WHO"),
    *("@Renga what is the best editor?", "!haiku > Card", "!say > Where is this from?", '!forget "thanks a lot"'),
    *("!quiz", "!quiz voice"),
)
_UPKEEP = ("renga backup OUT.db", "renga check", "renga forget --author WHO --yes")
_UPKEEP_IN_DISCORD = ("!forget #CHANNEL > Erase",)


def _filled_in(line):
    """The channel is the smallest, with one message in 150."""
    return line.replace("WHO", AUTHOR).replace("#CHANNEL", f"<#{CHANNELS[-1]}>")


def _in_terminal(bench, database, line):
    words = [str(bench.messages(SMALL_SERVER)[0]) if word == "FILE" else word for word in _filled_in(line).split()[1:]]
    seconds = renga(database, *(word.replace("OUT", str(bench.fresh("output"))) for word in words)).seconds
    bench.fresh("output")
    return seconds


def _seconds(bench, database, *, in_terminal, in_discord):
    seconds = {line: _in_terminal(bench, database, line) for line in bench.chosen(in_terminal)}
    if lines := bench.chosen(in_discord):
        found = job("running_bot.command_seconds", database, list(map(_filled_in, lines))).result
        seconds |= zip(lines, found, strict=True)
    return seconds


def _everyday(bench, size):
    return _seconds(bench, bench.database(size), in_terminal=_TERMINAL, in_discord=_DISCORD)


def _upkeep(bench, size):
    copy = shutil.copy(bench.database(size), bench.fresh("copy.db"))
    seconds = _seconds(bench, copy, in_terminal=_UPKEEP, in_discord=_UPKEEP_IN_DISCORD)
    bench.fresh("copy.db")
    return seconds


def _at_both_sizes(measure):
    def rows(bench):
        found = {size: measure(bench, size) for size in (SMALL_SERVER, bench.growth[1])}
        for line in found[SMALL_SERVER]:
            yield f"`{line}`", {f"{size:,}": seconds[line] for size, seconds in found.items()}

    return rows


EVERYDAY = Table("Seconds for a command's first use, by the number of messages", _at_both_sizes(_everyday), ratio=False)
UPKEEP = Table("Seconds for upkeep, by the number of messages", _at_both_sizes(_upkeep), ratio=False)
