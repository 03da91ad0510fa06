"""One command for every measurement of speed."""

import platform
import sqlite3
import tempfile
from pathlib import Path

import click

from benchmarks import commands, growth, load, speed
from benchmarks.measure import Bench

PARTS = {"speed": speed.run, "growth": growth.run, "load": load.run, "commands": commands.run}


@click.command()
@click.argument("chat", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--only", multiple=True, type=click.Choice(list(PARTS)), help="Run just this part; may be repeated.")
@click.option("--keep", type=click.Path(file_okay=False, path_type=Path), help="Work in this folder, and leave it.")
def main(chat, only, keep):
    """Measure Renga on CHAT: JSON Lines with `author`, `text` and `channel`, gzipped or not."""
    print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {platform.machine()}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (keep or Path(scratch)).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        for name in only or PARTS:
            print(f"\n## {name}\n", flush=True)
            PARTS[name](Bench([str(path.absolute()) for path in chat], folder))


if __name__ == "__main__":
    main()
