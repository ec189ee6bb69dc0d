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
    """The disk ran out of room. What was done is kept, and the message says how to go on."""


class ClusterError(SerdemarkError):
    """A cluster failed during a run. What was done is kept, and the message says how to go on."""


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


def unknown_name(kind: str, name: str, valid: Iterable[str], where: str = "") -> UserError:
    """Return the error for a name that does not exist, with the nearest valid ones.

    `where` is the saved run that lacks the name, if a run is what was searched.
    """
    names = sorted(set(valid))
    wanted = name.lower()
    nearest = difflib.get_close_matches(wanted, names, n=3)
    nearest += [other for other in names if wanted in other and other not in nearest][:5]
    cause = f"{where} has no {kind} {name!r}" if where else f"unknown {kind} {name!r}"
    if nearest:
        return UserError(f"{cause}. Did you mean {' or '.join(nearest)}?")
    if not names:
        return UserError(f"{cause}. Leave it out.")
    if len(names) <= 12 or where or kind == "option":
        return UserError(f"{cause}. Choose from {', '.join(names)}.")
    return UserError(f"{cause}. `serdemark list` shows them all.")


def require_linux() -> None:
    if sys.platform != "linux":
        raise UserError("measuring needs Linux or WSL. From a checkout, use `make docker-run`.")


def require_utf8(path: str | Path) -> None:
    """Refuse a name that could not be saved in a run or a dataset."""
    try:
        str(path).encode()
    except UnicodeEncodeError as error:
        shown = os.fsencode(path).decode(errors="backslashreplace")
        raise UserError(f"the name {shown} is not UTF-8. Rename that file or folder.") from error


def explain(error: "ValidationError") -> str:
    """Put what is wrong with a record on one line."""
    return "; ".join(
        f"{'.'.join(map(str, problem['loc'])) or 'the whole'}: "
        f"{problem['msg'].removeprefix('Value error, ')}"
        for problem in error.errors()[:3]
    )
