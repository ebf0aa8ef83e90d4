"""pendula's messages, as exceptions and warnings."""

from __future__ import annotations

import inspect
import warnings

BAD_INPUT = 2


class Error(Exception):
    """Anything that pendula refuses or fails to do."""


class InputError(Error, ValueError):
    """A model, a name or a value was refused."""


class RunError(Error, RuntimeError):
    """The input was sound, but the work failed, as when a run diverges."""


class PendulaWarning(UserWarning):
    """A result may be wrong, or is not quite the one that was asked for."""


def error_of(status: int, message: str) -> Error:
    """The library's statuses are also the program's."""
    return InputError(message) if status == BAD_INPUT else RunError(message)


def warn(message: str) -> None:
    """Blames the first caller outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, PendulaWarning, stacklevel=level)
