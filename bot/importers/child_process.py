"""Running a generator in a second process, so that an import uses two cores and doesn't compete for the GIL.

It is a plain child with two pipes. Unlike a worker of `multiprocessing`, that ends by itself if its parent is killed.
"""

import os
import pickle
import sys
import traceback
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from queue import Queue
from subprocess import PIPE, Popen
from threading import Thread
from typing import TypeVar

from bot.errors import UserError

T = TypeVar("T")


def run_ahead(produce: Callable[[], Iterable[T]], *, ahead: int) -> Generator[T, None, None]:
    """What `produce` yields, and then what it raises, if anything. The child keeps up to `ahead` items ready."""
    # The child imports from where this process does, and not from a `bot` that lies in the working directory.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-P", "-m", __name__]
    # In a session of its own, Ctrl-C doesn't reach it.
    with Popen(command, stdin=PIPE, stdout=PIPE, env=environment, start_new_session=True) as child:
        assert child.stdin and child.stdout
        try:
            with child.stdin:
                pickle.dump((produce, ahead), child.stdin)
            while not isinstance(item := pickle.load(child.stdout), Exception):
                yield item
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise UserError("The process that reads the files was stopped. Import again to learn the rest.") from None
        finally:
            child.kill()
    if not isinstance(item, StopIteration):
        raise item


def _serve() -> None:
    produce, ahead = pickle.load(sys.stdin.buffer)
    ready: Queue[bytes] = Queue(ahead)
    Thread(target=_send, args=[ready]).start()
    try:
        for item in produce():
            ready.put(pickle.dumps(item))
        last: Exception = StopIteration()
    except UserError as error:
        last = error
    except Exception:
        last = RuntimeError(traceback.format_exc())
    ready.put(pickle.dumps(last))
    ready.put(b"")


def _send(ready: Queue[bytes]) -> None:
    with suppress(OSError):  # the parent is gone
        for data in iter(ready.get, b""):
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
    os._exit(0)


if __name__ == "__main__":
    _serve()
