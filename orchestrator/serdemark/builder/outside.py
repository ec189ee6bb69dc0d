"""Read a manifest that adds libraries to a shipped worker. docs/add-a-library.md describes it.

Each outside library gets its own copy of that worker, and therefore its own build, so its files and
packages cannot affect another library.
"""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import BaseModel, Field

from serdemark.builder import checkouts, manifest
from serdemark.builder.manifest import LOCAL, Library, Outside, Worker

_INHERITED_KEYS = {"timestamps", "types", "extra_types", "cannot", "needs_schema", "runtimes"}
_INHERITED_KEYS |= {"tables_only"}
"""The keys that a library inherits from its model, since they depend on the generated types."""


class _Manifest(BaseModel, extra="forbid"):
    extends: str
    libraries: dict[str, dict[str, Any]] = Field(min_length=1)


class _Checkout(BaseModel, extra="forbid"):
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
        parsed = _Manifest.model_validate(document)
        if parsed.extends not in workers:
            raise ValueError(f"extends must be one of {', '.join(workers)}")
        tables = manifest.inherit(parsed.libraries, {}).values()
        return [_extend(workers[parsed.extends], folder.resolve(), table) for table in tables]


def _extend(worker: Worker, folder: Path, table: dict[str, Any]) -> Worker:
    added = _Additions.model_validate(table)
    if added.model not in worker.libraries:
        raise ValueError(f"model must be one of {', '.join(worker.libraries)}")
    for source in map(PurePosixPath, added.sources):
        if source.is_absolute() or ".." in source.parts:
            raise ValueError(f"the source {source} must be a path within the manifest's folder")
    model = worker.libraries[added.model]
    packages = added.packages.items()
    versions = {name: pin if isinstance(pin, str) else LOCAL for name, pin in packages}
    pinned = {spec.partition("=")[0] for spec in added.conda}
    inherited_conda = (spec for spec in model.conda if spec.partition("=")[0] not in pinned)
    library = Library.model_validate(
        {
            **model.model_dump(include=_INHERITED_KEYS),
            **table,
            "sources": [*added.sources, *model.sources[1:]],
            "packages": {**versions, **model.packages, **versions},
            "conda": [*added.conda, *inherited_conda],
            "vars": _merge_vars(model.vars, added.vars),
            "other": _checkout(worker, folder, added),
        }
    )
    shipped = [source for library in worker.buildable.values() for source in library.sources]
    outside = Outside(folder=folder, sources=added.sources, shipped_sources=shipped)
    changes = {"libraries": {library.name: library}, "transcoders": {}, "outside": outside}
    return Worker.model_validate(dict(worker) | changes)


def _checkout(worker: Worker, folder: Path, added: _Additions) -> manifest.Override | None:
    """Return an override for the first package, if it is a local checkout."""
    local = {name: pin.path for name, pin in added.packages.items() if isinstance(pin, _Checkout)}
    if not local:
        return None
    first = next(iter(added.packages))
    if list(local) != [first]:
        raise ValueError("only the first of a library's packages may be a path")
    path = folder / local[first].expanduser()
    if not path.exists():
        raise ValueError(f"there is no {path}, which should be {worker.checkout}")
    return checkouts.make_override(worker, first, path, label="")


def _merge_vars(defaults: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Merge `vars` with the model's, including nested tables such as crate features."""
    tables = {
        key: {**defaults[key], **value}
        for key, value in overrides.items()
        if isinstance(value, dict) and isinstance(defaults.get(key), dict)
    }
    return {**defaults, **overrides, **tables}
