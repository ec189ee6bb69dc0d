"""Pack the files that a run names, and point its spec at their copies on another machine.

A copy keeps its original path below another root, so relative references still resolve.
"""

import io
import os
import stat
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from serdemark.builder import catalogue, checkouts
from serdemark.data import dataset
from serdemark.spec import VERSION, RunSpec


def pack(spec: RunSpec, folder: Path) -> tuple[RunSpec, bytes]:
    """Return a spec with absolute paths, and a ZIP archive. Relative paths start at `folder`."""
    spec_paths: list[Path] = []

    def absolute(path: Path) -> Path:
        spec_paths.append(Path(os.path.normpath(folder / path.expanduser())))
        return spec_paths[-1]

    spec = _with_paths(spec, absolute, lambda name: (folder / name).exists())
    includes = {*spec.proto_path}
    if spec.schema and spec.schema.suffix == ".proto":
        includes.add(spec.schema.parent)
    inputs = (path for path in spec_paths if path not in spec.proto_path)
    members = {file for path in inputs for file in checkouts.files(path)}
    included = (file for path in includes for file in checkouts.files(path))
    members |= {file for file in included if file.suffix == ".proto"}
    for _, library in catalogue.libraries_by_id(catalogue.discover(spec.workers)).values():
        if library.other and library.other.checkout:
            members |= set(checkouts.files(Path(library.other.checkout)))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted({*members, *includes}):
            archive.write(path)
    return spec, buffer.getvalue()


def unpack(archive_bytes: bytes, root: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(archive_bytes)) as archive:
        for member in archive.infolist():
            is_executable = member.external_attr >> 16 & stat.S_IXUSR
            Path(archive.extract(member, root)).chmod(0o700 if is_executable else 0o600)


def relocate(root: Path, spec: RunSpec) -> RunSpec:
    """Return a spec from `pack` with the paths that its files have when unpacked in `root`."""
    return _with_paths(spec, lambda path: root / path.relative_to("/"), os.path.isabs)


def _with_paths(
    spec: RunSpec, map_path: Callable[[Path], Path], is_path: Callable[[str], bool]
) -> RunSpec:
    """Apply `map_path` to every path. `is_path` tells a dataset's or study's path from a name."""

    def name_or_path(text: str) -> str:
        is_name = text == "all" or text in dataset.built_in() or not is_path(text)
        return text if is_name else str(map_path(Path(text)))

    overrides = (text.partition("=") for text in spec.others)
    return replace(
        spec,
        datasets=tuple(map(name_or_path, spec.datasets)),
        studies=tuple(map(name_or_path, spec.studies)),
        others=tuple(
            f"{name}={target if VERSION.fullmatch(target) else map_path(Path(target))}"
            for name, _, target in overrides
        ),
        data=tuple(map(map_path, spec.data)),
        workers=tuple(map(map_path, spec.workers)),
        proto_path=tuple(map(map_path, spec.proto_path)),
        schema=spec.schema and map_path(spec.schema),
        like=spec.like and map_path(spec.like),
    )
