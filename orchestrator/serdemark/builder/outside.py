"""Read a manifest that adds libraries to a shipped worker. docs/add-a-library.md describes it.

Each outside library gets a copy of that worker to itself, and so a build of its own. Its files
and packages can then change no other row.
"""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from serdemark.builder import checkouts, manifest
from serdemark.builder.manifest import LOCAL, Library, Outside, Worker

_FROM_THE_MODEL = {"timestamps", "types", "extra_types", "cannot", "needs_schema", "runtimes"}
"""What follows from the types that a library works on, unless its own table says otherwise."""


class _Document(BaseModel):
    model_config = ConfigDict(extra="forbid")

    extends: str
    libraries: dict[str, dict[str, Any]] = Field(min_length=1)


class _Checkout(BaseModel):
    model_config = ConfigDict(extra="forbid")

    path: Path


class _Additions(BaseModel):
    """The keys of a library's table that add to those of its model."""

    model: str
    sources: list[str] = Field(min_length=1)
    packages: dict[str, str | _Checkout] = {}
    conda: list[str] = []
    vars: dict[str, Any] = {}


def is_outside(folder: Path) -> bool:
    with manifest.reading(folder) as document:
        return "extends" in document


def load(folder: Path, workers: Mapping[str, Worker]) -> list[Worker]:
    """Return a worker for each library in a folder. `workers` are those that it may extend."""
    with manifest.reading(folder) as document:
        given = _Document.model_validate(document)
        if given.extends not in workers:
            raise ValueError(f"extends must be one of {', '.join(workers)}")
        tables = manifest.inherit(given.libraries, {}).values()
        return [_extend(workers[given.extends], folder.resolve(), table) for table in tables]


def _extend(worker: Worker, folder: Path, table: dict[str, Any]) -> Worker:
    own = _Additions.model_validate(table)
    if own.model not in worker.libraries:
        raise ValueError(f"model must be one of {', '.join(worker.libraries)}")
    for source in map(PurePosixPath, own.sources):
        if source.is_absolute() or ".." in source.parts:
            raise ValueError(f"the source {source} must be a path within the manifest's folder")
    model = worker.libraries[own.model]
    versions = {name: to if isinstance(to, str) else LOCAL for name, to in own.packages.items()}
    pinned = {spec.partition("=")[0] for spec in own.conda}
    library = Library.model_validate(
        {
            **model.model_dump(include=_FROM_THE_MODEL),
            **table,
            "sources": [*own.sources, *model.sources[1:]],
            "packages": {**versions, **model.packages, **versions},
            "conda": [*own.conda, *(s for s in model.conda if s.partition("=")[0] not in pinned)],
            "vars": _merged(model.vars, own.vars),
            "other": _checkout(worker, folder, own),
        }
    )
    shipped = [source for other in worker.libraries.values() for source in other.sources]
    outside = Outside(folder=folder, sources=own.sources, shipped_sources=shipped)
    return Worker.model_validate(
        {**dict(worker), "libraries": {library.name: library}, "outside": outside}
    )


def _checkout(worker: Worker, folder: Path, own: _Additions) -> manifest.Override | None:
    """Return the checkout that the first package is, if it is one."""
    local = {name: to.path for name, to in own.packages.items() if isinstance(to, _Checkout)}
    if not local:
        return None
    first = next(iter(own.packages))
    if list(local) != [first]:
        raise ValueError("only the first of a library's packages may be a path")
    path = folder / local[first].expanduser()
    if not path.exists():
        raise ValueError(f"there is no {path}, which should be {worker.checkout}")
    return checkouts.in_place_of(worker, first, path, label="")


def _merged(defaults: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """A table within `vars`, such as the features of each crate, adds to the model's."""
    tables = {
        key: {**defaults[key], **value}
        for key, value in own.items()
        if isinstance(value, dict) and isinstance(defaults.get(key), dict)
    }
    return {**defaults, **own, **tables}
