"""Renga, markovify and cobe on the same messages."""

import statistics

from benchmarks.measure import header, job, megabytes, renga, row
from benchmarks.replies import MEASURED, WARM_UP

LIVE = 20_000


def run(bench):
    chat = bench.chat
    database, brain = bench.fresh("renga.db"), bench.fresh("cobe.brain")
    server, authors = bench.fresh("markovify-server.json"), bench.fresh("markovify-authors.jsonl")
    seeds = job("corpus.seeds", chat, MEASURED + WARM_UP).result

    def compare(work, ours, theirs, peer, target, cold="", more_is_better=False):
        ratio = ours / theirs if more_is_better else theirs / ours
        row(work, ours, cold, theirs, peer, f"{ratio:.1f}x", f"{target}x", "" if ratio >= target else "missed")

    header("Work", "Renga", "Renga, cold", "Peer", "Which", "Ratio", "Target", "")
    imported = renga(database, "import", *chat, "--channel", "all")
    built = job("peers.markovify_build", chat, server, authors)
    compare("Import, s", imported.seconds, built.seconds, "markovify", 2)
    compare("Import, s", imported.seconds, job("peers.cobe_batch", chat, brain).seconds, "cobe", 10)
    compare("Import's peak memory, MB", imported.megabytes, built.megabytes, "markovify", 10)
    compare("Size on disk, MB", megabytes(database), megabytes(server, authors), "markovify", 1.3)
    start = statistics.median(renga(database, "say").seconds for _ in range(9))
    compare("Start to first sentence, s", start, job("peers.markovify_start", server).result, "markovify", 15)

    ours = job("replies.measure", chat, database, seeds).result
    theirs = job("peers.markovify_replies", server, seeds).result
    theirs["plain"] = job("peers.cobe_replies", brain, seeds[:MEASURED], seeds[MEASURED:]).result
    for work, kind, figure, peer, target in (
        ("`say`, median", "say", "median", "markovify", 2),
        ("`say`, 99th percentile", "say", "p99", "markovify", 2),
        ("`say <seed>`, median", "seeded", "median", "markovify", 20),
        ("`say <seed>` in plain mode, median", "plain", "median", "cobe", 2),
        ("`haiku`, median", "haiku", "median", "markovify", 2),
    ):
        warm, cold = ours[kind]["warm"][figure], ours[kind]["cold"][figure]
        compare(f"{work}, ms", warm, theirs[kind][figure], peer, target, cold)

    live = job("load.live_learning", chat, database, LIVE).result
    learn = job("peers.cobe_live", chat, brain, LIVE).result
    compare("Live learning, messages/s", live, learn, "cobe", 2, more_is_better=True)
    print(f"\nRenga answered {ours['seeded']['warm']['answered']:.1%} of the seeds.")
