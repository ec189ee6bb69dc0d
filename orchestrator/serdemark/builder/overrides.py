"""Point one library at another version, or at a local checkout."""

from collections.abc import Sequence
from pathlib import Path

from serdemark.builder import checkouts
from serdemark.builder.catalogue import find
from serdemark.builder.manifest import Library, Override, Worker
from serdemark.errors import UserError
from serdemark.spec import VERSION


def resolve_all(workers: Sequence[Worker], texts: Sequence[str]) -> list[tuple[Worker, Library]]:
    """Resolve each `ID=VERSION` or `ID=PATH`. Checkouts are labelled local, local2 and so on."""
    resolved: list[tuple[Worker, Library]] = []
    for name, _, target in (text.partition("=") for text in dict.fromkeys(texts)):
        earlier = [worker.pinned_id_of(library) for worker, library in resolved if library.is_local]
        label = f"local{earlier.count(name) + 1 if name in earlier else ''}"
        label = target.removeprefix("v") if VERSION.fullmatch(target) else label
        resolved.append(resolve(workers, name, target, label))
    return resolved


def resolve(
    workers: Sequence[Worker], library_id: str, target: str, label: str
) -> tuple[Worker, Library]:
    """Return copies of a worker and its library that use a version, or the checkout at a path."""
    worker, pinned = find(workers, library_id)
    if pinned.version is None:
        raise UserError(
            f"{library_id} is a part of its runtime. For another, use --runtime or "
            "--system-toolchains."
        )
    if VERSION.fullmatch(target):
        library = _at_version(pinned, target.removeprefix("v"), label)
    else:
        library = _at_checkout(worker, pinned, target, label)
    libraries = {**worker.libraries, library.name: library}
    return worker.model_copy(update={"libraries": libraries}), library


def _at_version(pinned: Library, version: str, label: str) -> Library:
    """Change the first package's version, and that of others that had the same version."""
    if not pinned.packages:
        package = pinned.conda[0].partition("==")[0]
        override = Override(label=label, package=package, version=version)
        conda = [f"{package}=={version}", *pinned.conda[1:]]
        return pinned.model_copy(update={"conda": conda, "other": override})
    package, old = next(iter(pinned.packages.items()))
    new = f"v{version}" if old.startswith("v") else version
    packages = {name: new if pin == old else pin for name, pin in pinned.packages.items()}
    override = Override(label=label, package=package, version=new)
    return pinned.model_copy(update={"packages": packages, "other": override})


def _at_checkout(worker: Worker, pinned: Library, target: str, label: str) -> Library:
    path = Path(target).expanduser()
    if worker.checkout and not (target and path.exists()):
        raise UserError(
            f"{target!r} is neither a version nor a path that exists. Give a version, or the path "
            f"of a checkout, which for {worker.title} is {worker.checkout}."
        )
    package = next(iter(pinned.packages), None) or pinned.conda[0].partition("==")[0]
    override = checkouts.make_override(worker, package, path, label)
    return pinned.model_copy(update={"other": override})
