"""Pack the files that a run names, and point its spec at their copies on another machine.

A copy has its original's path below another root, so files that name each other still do.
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
    """Return a spec whose paths are absolute, and a ZIP archive. Paths start from `folder`."""
    named: list[Path] = []

    def absolute(path: Path) -> Path:
        named.append(Path(os.path.normpath(folder / path.expanduser())))
        return named[-1]

    spec = _with_paths(spec, absolute, lambda name: (folder / name).exists())
    includes = {*spec.proto_path}
    if spec.schema and spec.schema.suffix == ".proto":
        includes.add(spec.schema.parent)
    wanted = {
        file for path in named if path not in spec.proto_path for file in checkouts.files(path)
    }
    wanted |= {
        file for path in includes for file in checkouts.files(path) if file.suffix == ".proto"
    }
    for _, library in catalogue.libraries_by_id(catalogue.discover(spec.workers)).values():
        if library.other and library.other.checkout:
            wanted |= set(checkouts.files(Path(library.other.checkout)))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted({*wanted, *includes}):
            archive.write(path)
    return spec, packed.getvalue()


def unpack(packed: bytes, root: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        for member in archive.infolist():
            is_executable = member.external_attr >> 16 & stat.S_IXUSR
            Path(archive.extract(member, root)).chmod(0o700 if is_executable else 0o600)


def below(root: Path, spec: RunSpec) -> RunSpec:
    """Return a spec from `pack`, as it reads once its archive is unpacked in `root`."""
    return _with_paths(spec, lambda path: root / path.relative_to("/"), os.path.isabs)


def _with_paths(
    spec: RunSpec, moved: Callable[[Path], Path], is_path: Callable[[str], bool]
) -> RunSpec:
    """A dataset or a study is a name or a path, and so `is_path` must tell."""

    def name_or_path(text: str) -> str:
        is_name = text == "all" or text in dataset.built_in() or not is_path(text)
        return text if is_name else str(moved(Path(text)))

    others = (text.partition("=") for text in spec.others)
    return replace(
        spec,
        datasets=tuple(map(name_or_path, spec.datasets)),
        studies=tuple(map(name_or_path, spec.studies)),
        others=tuple(
            f"{name}={to if VERSION.fullmatch(to) else moved(Path(to))}" for name, _, to in others
        ),
        data=tuple(map(moved, spec.data)),
        workers=tuple(map(moved, spec.workers)),
        proto_path=tuple(map(moved, spec.proto_path)),
        schema=spec.schema and moved(spec.schema),
        like=spec.like and moved(spec.like),
    )
