"""An import's files as batches for the learner. They are read off the event loop, in a second process if large."""

import asyncio
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain
from pathlib import Path
from typing import Self

from bot.engine.learn.batch import Arrival, Batch
from bot.importers.child_process import run_ahead
from bot.importers.destination import Destination
from bot.importers.examples import Candidates
from bot.importers.reading import OnProgress, Page, read_pages
from bot.importers.summary import Summary

_WORTH_A_PROCESS = 2_000_000  # bytes
_OWN_FILES = "/dev/stdin", "/dev/fd", "/proc/self"


class FileBatches:
    """Use it as a context manager, and iterate over it once."""

    def __init__(
        self, paths: Sequence[Path], destination: Destination, on_progress: OnProgress, *, size: int, ahead: int
    ) -> None:
        """A second process keeps up to `ahead` batches ready."""
        self.summary = Summary()
        """What the readers report, once they have finished."""
        self.candidates = Candidates()
        self.channels: set[int] = set()
        """Of the messages so far that say where on Discord they were posted."""
        self._loop, self._on_progress = asyncio.get_running_loop(), on_progress
        self._roles_of = destination.roles_of if destination.ignored_roles else None
        self._batches = self._batches_of(_pages(paths, replace(destination, roles_of=None), size, ahead))
        self._thread = ThreadPoolExecutor(1, "reader")

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        closed = self._thread.submit(self._batches.close)  # after any reading that is still under way
        self._thread.shutdown(wait=False)
        await asyncio.shield(asyncio.wrap_future(closed))

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Batch:
        """The thread doesn't work ahead, because two threads that compete for the GIL are slower than one."""
        if batch := await asyncio.wrap_future(self._thread.submit(next, self._batches, None)):
            return batch
        raise StopAsyncIteration

    def _batches_of(self, pages: Generator[Page, None, None]) -> Generator[Batch, None, None]:
        with closing(pages):
            for page in pages:
                self.summary, messages = page.summary or self.summary, page.messages()
                if roles_of := self._roles_of:
                    messages = [m._replace(roles=roles_of(m.author_id)) if m.author_id else m for m in messages]
                self.candidates.pick_from(messages)
                self.channels.update({message.channel for message in messages if message.source})
                self._loop.call_soon_threadsafe(self._on_progress, *page.progress)
                if messages:
                    yield Batch.of([(message, message.text, Arrival.FILE) for message in messages])


def _pages(paths: Sequence[Path], destination: Destination, size: int, ahead: int) -> Generator[Page, None, None]:
    read = partial(read_pages, paths, destination, size)
    # A path such as /dev/stdin would mean another file in a second process.
    is_own = any(path.is_relative_to(place) for path in paths for place in _OWN_FILES)
    yield from run_ahead(read, ahead=ahead) if _is_large(paths) and not is_own else read()


def _is_large(paths: Sequence[Path]) -> bool:
    try:
        files = chain(paths, *(path.rglob("*") for path in paths))
        totals = accumulate(file.stat().st_size for file in files if file.is_file())
        return any(total >= _WORTH_A_PROCESS for total in totals)
    except OSError:  # reading will say what is wrong
        return False
