"""Failures that a person can do something about."""


class UserError(Exception):
    """An expected failure. Its text is one plain sentence that says what is wrong and what to do next."""

    def __reduce__(self) -> tuple[object, ...]:
        """It can pass between processes, whatever a subclass's constructor takes."""
        return Exception.__new__, (type(self), *self.args), vars(self)
