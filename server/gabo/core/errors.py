"""Failures that a user can act on. Each interface shows the message as it is."""

from collections.abc import Sequence


class GaboError(Exception):
    """A failure whose message names the cause in one line."""


class InvalidError(GaboError):
    """The input is wrong (HTTP 400)."""


class ForbiddenError(GaboError):
    """The caller may not do this (HTTP 403)."""


class NotFoundError(GaboError):
    """Nothing has that name (HTTP 404). `near` holds names that come close."""

    def __init__(self, message: str, near: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.near = tuple(near)


class TooLargeError(GaboError):
    """The input is over a stated limit (HTTP 413)."""


class InvalidEventError(InvalidError):
    """The JSON is sound but is no event (HTTP 422, as in Marquez). One problem per field."""

    def __init__(self, problems: Sequence[str]) -> None:
        super().__init__("; ".join(problems))
        self.problems = tuple(problems)


class UnavailableError(GaboError):
    """The server is overloaded or has lost its database; try again (HTTP 503)."""
