"""The errors that a user can act on. The command line shows them without a traceback."""

import difflib
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class SerdemarkError(Exception):
    """The base of every error that `serdemark.run`, `load` and `compare` raise on purpose."""


class UserError(SerdemarkError):
    """The input is bad. The message names the cause and the remedy."""


class DiskFullError(SerdemarkError):
    """The disk is full. Finished work is saved, and the message says how to resume."""


class ClusterError(SerdemarkError):
    """A cluster failed during a run. Finished work is saved, and the run can be resumed."""


class FileError(UserError):
    """Bad input in a file. The message starts with the file's path."""


@contextmanager
def about_file(path: Path) -> Iterator[None]:
    """Prefix a file's path to any `UserError` that does not yet name a file."""
    try:
        yield
    except FileError:
        raise
    except UserError as error:
        raise FileError(f"{path}: {error}") from error
    except RecursionError as error:
        raise FileError(f"{path}: it is nested too deeply. Flatten it.") from error


def unknown_name(kind: str, name: str, valid: Iterable[str], source: str = "") -> UserError:
    """Return the error for a name that does not exist, with the nearest valid ones.

    `source` is the saved run that lacks the name, if a run is what was searched.
    """
    names = sorted(set(valid))
    lowered = name.lower()
    nearest = difflib.get_close_matches(lowered, names, n=3)
    nearest += [other for other in names if lowered in other and other not in nearest][:5]
    cause = f"{source} has no {kind} {name!r}" if source else f"unknown {kind} {name!r}"
    if "," in name and {part.strip() for part in name.split(",")} <= set(names):
        return UserError(f"{cause}. Repeat the option for each {kind}.")
    guess = f" Did you mean {' or '.join(nearest)}?" if nearest else ""
    if guess and kind != "wire format":
        return UserError(f"{cause}.{guess}")
    if not names:
        return UserError(f"{cause}. Leave it out.")
    if len(names) <= 12 or source or kind in ("option", "wire format"):
        return UserError(f"{cause}.{guess} Choose from {', '.join(names)}.")
    return UserError(f"{cause}. `serdemark list` shows them all.")


def require_linux() -> None:
    if sys.platform != "linux":
        raise UserError("measuring needs Linux or WSL. From a checkout, use `make docker-run`.")


def require_utf8(path: str | Path) -> None:
    """Reject a name that could not be saved in a run or a dataset."""
    try:
        str(path).encode()
    except UnicodeEncodeError as error:
        escaped = os.fsencode(path).decode(errors="backslashreplace")
        raise UserError(f"the name {escaped} is not UTF-8. Rename that file or folder.") from error


def explain(error: "ValidationError") -> str:
    """Summarize a validation error on one line."""
    problems = (
        (".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, "))
        for problem in error.errors()[:3]
    )
    return "; ".join(f"{path}: {message}" if path else message for path, message in problems)
