"""Write files inside a folder that may be a stranger's, without ever following a link."""

import os
from pathlib import Path

from serdemark.errors import UserError

DRAFT = ".draft"


def subfolder(top: Path, name: str | Path) -> Path:
    """Make a folder below `top`, which is the only part of the path that may be a link."""
    top.mkdir(parents=True, exist_ok=True)
    for part in Path(name).parts:
        top = require_not_symlink(top / part)
        top.mkdir(exist_ok=True)
    return top


def require_not_symlink(path: Path) -> Path:
    if path.is_symlink():
        raise UserError(
            f"{path} is a symbolic link, and serdemark never writes through one. Remove the link."
        )
    return path


def replace(path: Path, content: bytes, *, durable: bool = False) -> None:
    """Put a whole file in place. A link of that name is replaced, and its target is left alone."""
    draft = path.with_name(f"{DRAFT}-{path.name}")
    draft.unlink(missing_ok=True)
    _write(draft, "xb", content, durable)
    draft.replace(path)


def append(path: Path, content: bytes) -> None:
    _write(require_not_symlink(path), "ab", content, durable=True)


def _write(path: Path, mode: str, content: bytes, durable: bool) -> None:
    try:
        with path.open(mode) as file:
            file.write(content)
            file.flush()
            if durable:
                os.fsync(file.fileno())
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
