"""Errors that the user can act on, shown without a traceback."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError


class UserError(Exception):
    """Bad input. The message names the cause and the remedy."""


class StoppedError(Exception):
    """Work was cut short. The message says how to go on."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class FileError(UserError):
    """Bad input in a file, which the message starts with."""


@contextmanager
def about_file(path: Path) -> Iterator[None]:
    """Put a file's path before any complaint that does not yet name a file."""
    try:
        yield
    except FileError:
        raise
    except UserError as error:
        raise FileError(f"{path}: {error}") from error
    except RecursionError as error:
        raise FileError(f"{path}: it is nested too deeply. Flatten it.") from error


def unknown(kind: str, name: str, valid: Iterable[str]) -> UserError:
    """Return the error for a name that does not exist, with the nearest valid ones."""
    names = sorted(set(valid))
    wanted = name.lower()
    nearest = difflib.get_close_matches(wanted, names, n=3)
    nearest += [other for other in names if wanted in other and other not in nearest][:5]
    if nearest:
        return UserError(f"unknown {kind} {name!r}. Did you mean {' or '.join(nearest)}?")
    if len(names) <= 12:
        return UserError(f"unknown {kind} {name!r}. Choose from {', '.join(names)}.")
    return UserError(f"unknown {kind} {name!r}. `serdemark list` shows them all.")


def explain(error: ValidationError) -> str:
    """Put what is wrong with a record on one line."""
    return "; ".join(
        f"{'.'.join(map(str, problem['loc'])) or 'the whole'}: {problem['msg']}"
        for problem in error.errors()[:3]
    )
