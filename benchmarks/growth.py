"""The same work at a tenth of the chat, all of it, and nine times it."""

from pathlib import Path

from benchmarks.measure import header, job, megabytes, renga, row
from benchmarks.replies import MEASURED, WARM_UP

SHARES = (0.1, 1, 9.2)


def build(bench, share):
    """A database of that share of the chat: its path, its number of messages, and the import's run."""
    messages, database = bench.fresh("grown.jsonl"), bench.fresh(f"grown-{share}.db")
    total = job("corpus.grow", bench.chat, share, messages).result
    imported = renga(database, "import", messages)
    Path(messages).unlink()
    return database, total, imported


def run(bench):
    seeds = job("corpus.seeds", bench.chat, MEASURED + WARM_UP).result
    kinds = ("say", "seeded", "plain", "haiku")
    header("Messages", "Import, µs each", "Its memory, MB", "Disk, MB", *(f"{k}, ms (cold)" for k in kinds), "Bot, MB")
    for share in SHARES:
        database, total, imported = build(bench, share)
        disk = megabytes(database)
        replies = job("replies.measure", bench.chat, database, seeds).result
        times = [f"{replies[k]['warm']['median']:.2f} ({replies[k]['cold']['median']:.0f})" for k in kinds]
        memory = job("load.busy_memory", database, seeds).result
        row(total, imported.seconds / total * 1e6, imported.megabytes, disk, *times, memory)
    memory = job("load.many_servers", bench.chat, bench.fresh("many.db")).result
    print(f"\nWith 1,000 small servers the bot's peak memory is {memory:.0f} MB.")
