"""Find the workers and libraries that a command can use: those that ship, and the user's."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from serdemark import paths
from serdemark.builder import manifest, outside
from serdemark.builder.manifest import Library, Worker
from serdemark.errors import unknown_name
from serdemark.spec import Filter


def discover(extra: Iterable[Path] = ()) -> list[Worker]:
    """Return the shipped workers and those in the extra folders, which replace their namesakes.

    After them comes a worker for each outside library.
    """
    shipped = [path.parent for path in sorted(paths.WORKERS.glob("*/worker.toml"))]
    extending = [folder for folder in extra if outside.is_outside(folder)]
    whole = [manifest.load(folder) for folder in (*shipped, *extra) if folder not in extending]
    workers = {worker.language: worker for worker in whole}
    return [*workers.values(), *(w for own in extending for w in outside.load(own, workers))]


def load(folder: Path) -> list[Worker]:
    """Return what one folder holds: a worker, or one for each of its outside libraries."""
    if outside.is_outside(folder):
        return [worker for worker in discover([folder]) if worker.outside]
    return [manifest.load(folder)]


def libraries_by_id(workers: Iterable[Worker]) -> dict[str, tuple[Worker, Library]]:
    """An outside library takes the place of a shipped one with its id."""
    return {w.id_of(library): (w, library) for w in workers for library in w.libraries.values()}


def select(workers: Sequence[Worker], wanted: Filter) -> dict[str, tuple[Worker, Library]]:
    """Return the libraries that a filter keeps, by id. A name that matches nothing is an error."""
    every = libraries_by_id(workers)
    traits = {name: library for name, (_, library) in every.items()}
    wanted.require_known(traits, (name for worker in workers for name in worker.runtimes))
    return {name: every[name] for name in every if wanted.keeps_library(name, traits[name])}


def find(workers: Iterable[Worker], library_id: str) -> tuple[Worker, Library]:
    known = libraries_by_id(workers)
    if library_id not in known:
        raise unknown_name("library", library_id, known)
    return known[library_id]
