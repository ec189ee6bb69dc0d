"""Tell a run that this user started on this machine from one that came from elsewhere.

An unfinished run names workers and checkouts to build and execute, so a stranger's is dangerous.
"""

import hashlib
from pathlib import Path

from serdemark import paths
from serdemark.errors import UserError
from serdemark.records import Unfinished


def claim(unfinished: Unfinished) -> None:
    """Note in the user's cache that they asked for just this."""
    mark = _mark(unfinished)
    mark.parent.mkdir(parents=True, exist_ok=True)
    mark.touch()


def require_own(unfinished: Unfinished, folder: Path) -> None:
    if not _mark(unfinished).exists():
        spec = unfinished.spec
        named = ", ".join(map(str, (*spec.workers, *spec.others, *spec.data))) or "none"
        raise UserError(
            f"{folder} was not started by you with this cache, and going on would build, execute "
            f"or read what it names (workers, versions and files: {named}). If you trust it, add "
            "--trust. `serdemark report` opens it safely."
        )


def _mark(unfinished: Unfinished) -> Path:
    digest = hashlib.sha256(unfinished.model_dump_json().encode()).hexdigest()
    return paths.cache() / "started" / digest
