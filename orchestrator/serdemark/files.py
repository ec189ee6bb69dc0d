"""Write files inside an untrusted folder without following symbolic links."""

import os
from pathlib import Path

from serdemark.errors import UserError

DRAFT = ".draft"


def subfolder(root: Path, name: str | Path) -> Path:
    """Create a folder below `root`, which is the only part of the path that may be a link."""
    root.mkdir(parents=True, exist_ok=True)
    for part in Path(name).parts:
        root = require_not_symlink(root / part)
        root.mkdir(exist_ok=True)
    return root


def require_not_symlink(path: Path) -> Path:
    if path.is_symlink():
        raise UserError(f"{path} is a symbolic link, which serdemark never follows. Remove it.")
    return path


def replace(path: Path, content: bytes, *, durable: bool = False) -> None:
    """Write a file atomically. A link of that name is replaced, and its target is unchanged."""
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
