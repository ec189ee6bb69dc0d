"""Replace a library's package with a local checkout."""

import hashlib
import os
from pathlib import Path

from serdemark.builder.manifest import Override, Worker
from serdemark.errors import UserError


def make_override(worker: Worker, package: str, path: Path, label: str) -> Override:
    if worker.checkout is None:
        raise UserError(f"the {worker.title} worker takes no checkout. Give a version.")
    checkout = str(path.resolve())
    return Override(label=label, package=package, checkout=checkout, stamp=_fingerprint(path))


def files(path: Path) -> list[Path]:
    """Return the file at `path`, or the files below it, skipping hidden folders such as `.git`."""
    candidates = [path]
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        candidates += [Path(folder, name) for name in sorted(names)]
    return [file for file in candidates if file.is_file()]


def _fingerprint(path: Path) -> str:
    """Hash the names, sizes and modification times of a checkout, so that an edit rebuilds it."""
    stats = [(str(file), file.stat()) for file in files(path)]
    metadata = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats]
    return hashlib.sha256(repr(metadata).encode()).hexdigest()
