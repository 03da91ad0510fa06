"""Running each contender in a process of its own."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

GUILD = 800_000_000_000_000_000
ROOT = Path(__file__).parents[1]
CPU_TIME = "BENCHMARK_CPU_TIME"
"""The variable that tells every process to measure CPU time."""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    """The peak of resident memory. With child processes, the sum of their peaks."""
    output: str

    @property
    def result(self):
        return json.loads(self.output.splitlines()[-1])


def clock():
    return time.process_time() if os.environ.get(CPU_TIME) else time.perf_counter()


def _python(code, arguments, checkout, environment):
    """Time a whole process that imports Renga from a checkout."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, "-c", code, *map(str, arguments)],
        env={name: value for name, value in os.environ.items() if not name.startswith("RENGA_")} | environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=checkout,
    )
    peaks = {}
    threading.Thread(target=_watch_memory, args=(child.pid, peaks), daemon=True).start()
    output = child.stdout.read().decode()
    _, child.returncode, usage = os.wait4(child.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime if os.environ.get(CPU_TIME) else time.perf_counter() - start
    if child.returncode:
        raise RuntimeError(f"{code} {arguments} failed:\n{output[-3000:]}")
    return Run(seconds, max(usage.ru_maxrss * 1024 / 1e6, sum(peaks.values())), output)


def _watch_memory(pid, peaks):
    """Keep `peaks` up to date for a process and its children, until it ends. The kernel reports only the largest."""
    with suppress(OSError, IndexError):
        while True:
            peaks[pid] = peak_megabytes(pid)
            with suppress(OSError, IndexError):  # a thread or a child has just ended
                for listed in Path(f"/proc/{pid}/task").glob("*/children"):
                    peaks |= {child: peak_megabytes(child) for child in listed.read_text().split()}
            time.sleep(0.25)


def renga(database, *arguments, checkout=ROOT):
    code = "from bot.cli.main import main; main()"
    return _python(code, [*arguments, "--guild", GUILD], checkout, {"RENGA_DATABASE": str(database)})


def job(name, *arguments, checkout=ROOT):
    """Call `module.function` of this package in a new process. Its arguments and its result pass through JSON."""
    module, function = name.split(".")
    code = (
        f"import json, sys; sys.path.insert(0, {str(ROOT)!r}); import benchmarks; del sys.path[0]\n"
        f"from benchmarks.{module} import {function}\n"
        f"print(json.dumps({function}(*json.loads(sys.argv[1]))))"
    )
    return _python(code, [json.dumps(arguments, default=str)], checkout, {})


def peak_megabytes(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
