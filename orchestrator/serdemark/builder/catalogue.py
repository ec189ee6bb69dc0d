"""Find the workers and libraries that a command can use, both shipped and user-supplied."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from serdemark import paths
from serdemark.builder import manifest, outside
from serdemark.builder.manifest import Library, Worker
from serdemark.errors import unknown_name
from serdemark.spec import Filter


def discover(extra: Iterable[Path] = ()) -> list[Worker]:
    """Return the shipped workers and those in `extra`, followed by one per outside library.

    A worker in `extra` replaces the shipped worker of the same language.
    """
    shipped = [path.parent for path in sorted(paths.WORKERS.glob("*/worker.toml"))]
    extending = [folder for folder in extra if outside.is_outside(folder)]
    loaded = [manifest.load(folder) for folder in (*shipped, *extra) if folder not in extending]
    workers = {worker.language: worker for worker in loaded}
    extended = (worker for folder in extending for worker in outside.load(folder, workers))
    return [*workers.values(), *extended]


def load(folder: Path) -> list[Worker]:
    """Return the worker in a folder, or one worker for each of its outside libraries."""
    if outside.is_outside(folder):
        return [worker for worker in discover([folder]) if worker.outside]
    return [manifest.load(folder)]


def libraries_by_id(workers: Iterable[Worker]) -> dict[str, tuple[Worker, Library]]:
    """Index libraries by id. An outside library replaces a shipped one with the same id."""
    pairs = ((worker, library) for worker in workers for library in worker.libraries.values())
    return {worker.id_of(library): (worker, library) for worker, library in pairs}


def select(workers: Sequence[Worker], filter_: Filter) -> dict[str, tuple[Worker, Library]]:
    """Return the libraries that a filter keeps, by id. A name that matches nothing is an error."""
    by_id = libraries_by_id(workers)
    libraries = {name: library for name, (_, library) in by_id.items()}
    filter_.require_known(libraries, (name for worker in workers for name in worker.runtimes))
    return {name: by_id[name] for name in by_id if filter_.keeps_library(name, libraries[name])}


def find(workers: Iterable[Worker], library_id: str) -> tuple[Worker, Library]:
    by_id = libraries_by_id(workers)
    if library_id not in by_id:
        raise unknown_name("library", library_id, by_id)
    return by_id[library_id]
