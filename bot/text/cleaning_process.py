"""Cleaning in a second process, so that a long import uses two cores.

It is a plain child with two pipes. Unlike a worker of `multiprocessing`, that ends by itself if its parent is killed.
"""

import os
import pickle
import sys
from collections.abc import Generator, Iterable
from contextlib import suppress
from itertools import chain, islice
from subprocess import PIPE, Popen
from typing import TypeVar

from bot.errors import UserError
from bot.text.cleaner import clean

T = TypeVar("T")


def clean_pages(pages: Iterable[tuple[T, list[str]]]) -> Generator[tuple[T, list[str]], None, None]:
    """Each page with its texts cleaned. While the caller works on one, the second process cleans the next."""
    pages = iter(pages)
    first = list(islice(pages, 2))
    if len(first) < 2:  # too little to be worth a process
        yield from ((page, list(map(clean, texts))) for page, texts in first)
        return
    try:
        yield from _in_child(chain(first, pages))
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        raise UserError("The process that cleans the text was stopped. Import again to learn the rest.") from None


def _in_child(pages: Iterable[tuple[T, list[str]]]) -> Generator[tuple[T, list[str]], None, None]:
    # The child imports from where this process does, and not from a `bot` that lies in the working directory.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-P", "-m", __name__]
    # In a session of its own, Ctrl-C doesn't reach it.
    with Popen(command, stdin=PIPE, stdout=PIPE, env=environment, start_new_session=True) as child:
        assert child.stdin and child.stdout
        sent: list[T] = []
        for page, texts in pages:
            # The answer is taken first, or both processes could wait for room in their pipes.
            cleaned = [(sent.pop(), pickle.load(child.stdout))] if sent else []
            pickle.dump(texts, child.stdin)
            child.stdin.flush()
            sent.append(page)
            yield from cleaned
        yield sent.pop(), pickle.load(child.stdout)


def _serve() -> None:
    """Clean pages until the parent has finished, or is gone."""
    with (
        suppress(EOFError, BrokenPipeError, KeyboardInterrupt, pickle.UnpicklingError),
        open(sys.stdout.fileno(), "wb", closefd=False) as answers,
    ):
        while True:
            pickle.dump(list(map(clean, pickle.load(sys.stdin.buffer))), answers)
            answers.flush()


if __name__ == "__main__":
    _serve()
