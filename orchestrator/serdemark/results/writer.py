"""Create a run folder and append to it. A kill at any point leaves it readable."""

import itertools
import lzma
import os
import re
from collections.abc import Mapping
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from serdemark import files
from serdemark.errors import UserError
from serdemark.records.events import Event
from serdemark.records.interop import Abilities, Interop
from serdemark.records.manifest import Machine, Manifest, Unfinished
from serdemark.results import reader


def require_unused(out: Path | None) -> None:
    """Reject an output folder that is not empty, before any time is spent."""
    if out is not None and (out / reader.UNFINISHED).exists():
        raise UserError(
            f"{out} holds a run that has not finished. Resume it with "
            f"`serdemark run --resume {out}`, or give --out a new folder."
        )
    if out is not None and out.exists() and (not out.is_dir() or any(_contents(out))):
        raise UserError(
            f"{out} already exists, and serdemark never overwrites anything. "
            "Give --out a new or empty folder."
        )


def new_folder(out: Path | None) -> Path:
    if out is not None:
        require_unused(out)
        out.mkdir(parents=True, exist_ok=True)
        return out
    stamp = datetime.now(UTC).strftime("%Y-%m-%d-%H%M%S")
    for attempt in itertools.count(1):
        folder = reader.RESULTS / (stamp if attempt == 1 else f"{stamp}-{attempt}")
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            if not folder.is_dir():
                raise
        else:
            break
    return folder


def part_folder(root: Path, number: int, machine: Machine) -> Path:
    """Create the folder of one of the runs that `root` shows side by side."""
    name = "-".join(re.findall("[a-z0-9]+", machine.cpu_model.lower())[:6])[:60]
    return files.subfolder(root, Path(reader.PARTS, f"{number:02}-{name}"))


class RunWriter:
    """Writes a run's folder, and holds an exclusive lock on it while open."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = ExitStack()

    def __enter__(self) -> Self:
        import fcntl  # Not every system that can read a run has it.

        handle = os.open(self.folder, os.O_RDONLY)
        self._lock.callback(os.close, handle)
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._lock.close()
            raise UserError(f"another serdemark is writing {self.folder}. Wait for it.") from None
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.close()

    def write_unfinished(self, unfinished: Unfinished) -> None:
        self._write_file(reader.UNFINISHED, unfinished.model_dump_json().encode())

    def begin(self, manifest: Manifest, sources: Mapping[str, bytes]) -> None:
        """Write a new run's files. The manifest comes last, since it makes the folder a run."""
        for name, content in sources.items():
            self._write_file(name, content)
        self._write_file(reader.EVENTS, b"")
        self.write_manifest(manifest)

    def write_manifest(self, manifest: Manifest) -> None:
        self._write_file(reader.MANIFEST, manifest.model_dump_json(indent=1).encode() + b"\n")

    def truncate_events(self, count: int) -> None:
        """Keep only the first `count` events, which also removes a truncated last line."""
        with files.require_not_symlink(self.folder / reader.EVENTS).open("r+b") as file:
            file.truncate(sum(map(len, itertools.islice(file, count))))

    def append(self, *events: Event) -> None:
        lines = (event.model_dump_json().encode() + b"\n" for event in events)
        files.append(self.folder / reader.EVENTS, b"".join(lines))

    def save(self, answers: Interop | Abilities) -> None:
        name = reader.INTEROP if isinstance(answers, Interop) else reader.ABILITIES
        self._write_file(name, lzma.compress(answers.model_dump_json().encode()))

    def finish(self) -> None:
        """Compress the events, and delete the full spec, whose paths are private."""
        events = self.folder / reader.EVENTS
        if events.exists():
            content = files.require_not_symlink(events).read_bytes()
            self._write_file(reader.PACKED_EVENTS, lzma.compress(content, preset=3))
            events.unlink()
        (self.folder / reader.UNFINISHED).unlink(missing_ok=True)

    def _write_file(self, name: str, content: bytes) -> None:
        folder = files.subfolder(self.folder, Path(name).parent)
        files.replace(folder / Path(name).name, content, durable=True)


def _contents(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if not path.name.startswith(files.DRAFT)]
