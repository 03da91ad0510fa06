"""Rows of texts as one parameter of a query, so that one prepared statement serves any number of them."""

from collections.abc import Iterable, Sequence

import orjson


def table(*columns: str) -> str:
    """The query that reads the parameter `:rows`. It numbers them in a first column, `place`."""
    texts = ", ".join(f"value ->> {at} AS {name}" for at, name in enumerate(columns))
    return f"SELECT CAST(key AS INTEGER) AS place, {texts} FROM json_each(:rows)"


def parameter(rows: Iterable[Sequence[str]]) -> str:
    # An object, because PostgreSQL's json_each takes no array.
    return orjson.dumps(dict(enumerate(rows)), option=orjson.OPT_NON_STR_KEYS).decode()
