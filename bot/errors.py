"""Failures that a person can do something about."""


class UserError(Exception):
    """An expected failure. Its text is one plain sentence that says what is wrong and what to do next."""
