"""What becomes of an error in background work, where there is nobody to answer."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from storage.database import StorageError

log = logging.getLogger(__name__)


@contextmanager
def logged(work: str) -> Iterator[None]:
    """Log a failure and carry on. A database that is away needs no traceback."""
    try:
        yield
    except StorageError as error:
        log.error("%s failed: %s", work, error)
    except Exception:
        log.exception("%s failed.", work)
