"""Dates as exporters and spreadsheets write them."""

import re
import time
from datetime import UTC, datetime
from functools import lru_cache

from dateutil import parser

_DAY_FIRST = re.compile(
    r'(?m)(?:^|[,;\t|"])(?:(?:1[3-9]|2\d|3[01])[/-]\d\d?[/-]|\d\d?\.\d\d?\.)(?:\d\d){1,2},? \d\d?[:.]\d\d'
)
_UNIX = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")
_FILLER = datetime(1970, 1, 1)  # dateutil would fill in today, and the message would be a new one tomorrow.


def day_comes_first(sample: str) -> bool:
    """Whether these rows show that 01/02/2024 is in February. The exporter's default is January."""
    return _DAY_FIRST.search(sample) is not None


@lru_cache(maxsize=256)
def seconds(date: str, day_first: bool = False) -> float:
    """Unix time, taking a date without a zone as UTC. 0 if it isn't a date."""
    if unix := _UNIX.fullmatch(date):
        return int(unix[1])
    try:
        try:
            moment = datetime.fromisoformat(date)
        except ValueError:
            moment = parser.parse(date[:64], default=_FILLER, dayfirst=day_first and not date[:4].isdecimal())
        return max(0, moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()) if moment.year > 1970 else 0
    except (ValueError, OverflowError):
        return 0


def minute(sent: int) -> str:
    """Names a minute the same whether day or month was read first, and whether or not seconds were kept."""
    year, month, day, hour, minute, *_ = time.gmtime(sent)
    return f"{year} {min(month, day)} {max(month, day)} {hour} {minute}"
