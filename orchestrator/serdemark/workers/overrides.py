"""Point one library at another version, or at a local checkout."""

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from serdemark.errors import UserError
from serdemark.workers.manifest import Library, Other, Worker, find

_VERSION = re.compile(r"v?\d[\w.+-]*", re.ASCII)


def resolve(workers: Sequence[Worker], texts: Sequence[str]) -> list[tuple[Worker, Library]]:
    """For each `ID=VERSION` or `ID=PATH`, return a copy of its worker and its library."""
    resolved: list[tuple[Worker, Library]] = []
    for text in dict.fromkeys(texts):
        name, _, target = text.partition("=")
        worker, pinned = find(workers, name)
        if pinned.version is None:
            raise UserError(
                f"{name} is a part of its runtime. For another, use --runtime or "
                "--system-toolchains."
            )
        if _VERSION.fullmatch(target):
            library = _at_version(pinned, target.removeprefix("v"))
        else:
            earlier = sum(own.name == pinned.name and own.is_local for _, own in resolved)
            library = _at_checkout(worker, pinned, target, f"local{earlier + 1 if earlier else ''}")
        libraries = {**worker.libraries, library.name: library}
        resolved.append((worker.model_copy(update={"libraries": libraries}), library))
    return resolved


def _at_version(pinned: Library, version: str) -> Library:
    """Its other packages move too where they had the first one's version."""
    if not pinned.packages:
        package = pinned.conda[0].partition("==")[0]
        other = Other(label=version, package=package, version=version)
        conda = [f"{package}=={version}", *pinned.conda[1:]]
        return pinned.model_copy(update={"conda": conda, "other": other})
    package, old = next(iter(pinned.packages.items()))
    new = f"v{version}" if old.startswith("v") else version
    packages = {name: new if own == old else own for name, own in pinned.packages.items()}
    other = Other(label=version, package=package, version=new)
    return pinned.model_copy(update={"packages": packages, "other": other})


def _at_checkout(worker: Worker, pinned: Library, target: str, label: str) -> Library:
    path = Path(target).expanduser()
    if worker.checkout is None:
        raise UserError(f"the {worker.title} worker takes no checkout. Give --with a version.")
    if not target or not path.exists():
        raise UserError(
            f"{target!r} is neither a version nor a path that exists. Write --with ID=VERSION or "
            f"--with ID=PATH, where for {worker.title} the path is {worker.checkout}."
        )
    package = next(iter(pinned.packages), None) or pinned.conda[0].partition("==")[0]
    other = Other(label=label, package=package, checkout=str(path.resolve()), stamp=_stamp(path))
    return pinned.model_copy(update={"other": other})


def _stamp(path: Path) -> str:
    """Changes when a file in the checkout does, so that an edit gets a new build."""
    found = [path]
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found += [Path(folder, name) for name in sorted(names)]
    stats = [(str(file), file.stat()) for file in found if file.is_file()]
    facts = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats]
    return hashlib.sha256(repr(facts).encode()).hexdigest()
