"""A file's messages as cleaned batches, which are read without holding up the event loop."""

import asyncio
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import repeat
from typing import Self

from bot.engine.learn.batch import Arrival, Batch
from bot.engine.message import Message
from bot.text.cleaning_process import clean_pages

_CHARACTERS_A_MESSAGE = 70  # limits a batch of long messages


class FileBatches:
    """If reading fails, the batches end with the messages before the fault, and leaving the context raises it."""

    def __init__(self, stream: Iterable[Message], *, size: int) -> None:
        self._batches = self._cleaned(stream, size)
        self._thread = ThreadPoolExecutor(1, "reader")
        self._error: Exception | None = None

    async def next(self) -> Batch | None:
        """Nothing is read ahead, because two threads that compete for the GIL are slower than one."""
        return await asyncio.wrap_future(self._thread.submit(next, self._batches, None))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, raised: type[BaseException] | None, *_: object) -> None:
        closed = self._thread.submit(self._batches.close)  # after any reading that is still under way
        self._thread.shutdown(wait=False)
        await asyncio.shield(asyncio.wrap_future(closed))
        if self._error and not raised:
            raise self._error

    def _cleaned(self, stream: Iterable[Message], size: int) -> Generator[Batch, None, None]:
        pages = ((page, [message.text for message in page]) for page in self._pages(stream, size))
        with closing(clean_pages(pages)) as cleaned:
            for page, texts in cleaned:
                yield Batch.of(zip(page, texts, repeat(Arrival.FILE)))

    def _pages(self, stream: Iterable[Message], size: int) -> Iterator[list[Message]]:
        page, characters = list[Message](), 0
        try:
            for message in stream:
                page.append(message)
                characters += len(message.text)
                if len(page) >= size or characters >= size * _CHARACTERS_A_MESSAGE:
                    yield page
                    page, characters = [], 0
        except Exception as error:
            self._error = error
        if page:
            yield page
