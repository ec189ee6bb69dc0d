"""Put a local checkout in the place of a library's package."""

import hashlib
import os
from pathlib import Path

from serdemark.builder.manifest import Override, Worker
from serdemark.errors import UserError


def in_place_of(worker: Worker, package: str, path: Path, label: str) -> Override:
    if worker.checkout is None:
        raise UserError(f"the {worker.title} worker takes no checkout. Give a version.")
    return Override(label=label, package=package, checkout=str(path.resolve()), stamp=_stamp(path))


def files(path: Path) -> list[Path]:
    """Return a file, or those in a folder. Hidden folders, such as a repository's, are left out."""
    found = [path]
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found += [Path(folder, name) for name in sorted(names)]
    return [file for file in found if file.is_file()]


def _stamp(path: Path) -> str:
    """Changes when a file in the checkout does, so that an edit gets a new build."""
    stats = [(str(file), file.stat()) for file in files(path)]
    facts = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats]
    return hashlib.sha256(repr(facts).encode()).hexdigest()
