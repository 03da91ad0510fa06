"""Running each contender in a process of its own, and reporting."""

import json
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

GUILD = 800_000_000_000_000_000
RENGA = str(Path(sys.executable).with_name("renga"))


@dataclass(frozen=True)
class Bench:
    chat: list[str]
    folder: Path

    def fresh(self, name):
        """A path in the working folder, with nothing there."""
        for old in self.folder.glob(f"{name}*"):
            old.unlink()
        return str(self.folder / name)


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str

    @property
    def result(self):
        return json.loads(self.output.splitlines()[-1])


def process(*command, **environment):
    """Time a whole process, and take its peak memory."""
    start = time.perf_counter()
    child = subprocess.Popen(
        command,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=Path(__file__).parents[1],
    )
    output = child.stdout.read().decode()
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    if status:
        raise RuntimeError(f"{command} failed:\n{output[-3000:]}")
    return Run(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6, output)


def renga(database, *arguments):
    return process(RENGA, *arguments, "--guild", str(GUILD), RENGA_DATABASE=database)


def job(name, *arguments):
    """Call `module.function` of this package in a new process. Its result comes back through JSON."""
    module, function = name.split(".")
    call = f"import json; from benchmarks.{module} import {function} as f; print(json.dumps(f(*{arguments!r})))"
    return process(sys.executable, "-c", call)


def spread(seconds):
    """Milliseconds."""
    ordered = sorted(1000 * one for one in seconds)
    return {
        "median": statistics.median(ordered),
        "mean": statistics.fmean(ordered),
        "p99": ordered[int(len(ordered) * 0.99)],
        "most": ordered[-1],
    }


def megabytes(*paths):
    return sum(Path(path).stat().st_size for path in paths) / 1e6


def peak_megabytes(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def row(*cells):
    shown = [
        (f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}") if isinstance(cell, float | int) else cell for cell in cells
    ]
    print("| " + " | ".join(shown) + " |", flush=True)


def header(*cells):
    row(*cells)
    print("|---" * len(cells) + "|")
