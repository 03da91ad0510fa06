"""Turns of phrase that every front end needs."""


def counted(number: int, noun: str) -> str:
    """As in "1 message" and "1,200 messages"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"
