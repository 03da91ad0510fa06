"""Discord's IDs, and IDs for messages that have none."""

from unicodedata import normalize

from xxhash import xxh3_64_intdigest

_SHORT = 16
_REMEMBERED = 500_000


def snowflake(value: object) -> int:
    """The value as a Discord ID, or 0 if it doesn't look like one."""
    digits = str(value).strip().lstrip("'").removesuffix(".0")  # Spreadsheets add either.
    if 17 <= len(digits) <= 19 and digits.isdecimal() and 10**16 <= int(digits) < 2**63:
        return int(digits)
    return 0


def digest(key: str) -> int:
    """A negative number that fits a signed 64-bit column."""
    return ~(xxh3_64_intdigest(normalize("NFC", key).encode()) >> 1)


class Fingerprints:
    """Names the messages of one file by what they say, so that its name, encoding and length don't matter.

    A repeat is told from the first by its number. A short undated message, such as "lol", is also told from those
    in other files by the last longer message before it.
    """

    def __init__(self) -> None:
        self._seen: dict[int, int] = {}
        self._anchor = 0
        self._round = ""

    def next(self, who: str, text: str, when: str = "") -> int:
        """The ID of the next message. `who` is what the file itself says of its author and channel."""
        if when:
            key = digest(f"{who}\0{text}\0{when}")
        elif len(text) > _SHORT:
            key = self._anchor = digest(f"{who}\0{text}\0{self._round}")
        else:
            key = digest(f"{who}\0{text}\0{self._round}\0{self._anchor}")
        seen = self._seen
        if key in seen:
            seen[key] += 1
            return digest(f"{key}\0{seen[key]}")
        if len(seen) == _REMEMBERED:
            # Memory stays bounded, and a new round keeps later repeats apart from the ones let go here.
            seen.clear()
            self._round = str(digest(f"{self._round}\0round"))
        seen[key] = 0
        return key
