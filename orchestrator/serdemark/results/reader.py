"""Open a saved run."""

import json
import lzma
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from pydantic import TypeAdapter, ValidationError

from serdemark.errors import UserError, explain
from serdemark.records.events import ColdCall, End, Event, LoadProcess, Origin, Problem, Process
from serdemark.records.interop import Abilities, Interop
from serdemark.records.manifest import FORMAT_VERSION, Manifest, Unfinished
from serdemark.results import migration
from serdemark.spec import language_of

RESULTS = Path("results")
MANIFEST = "run.json"
EVENTS = "events.jsonl"
PACKED_EVENTS = "events.jsonl.xz"
INTEROP = "interop.json.xz"
ABILITIES = "abilities.json.xz"
UNFINISHED = "unfinished.json"
PARTS = "parts"

_EVENT: TypeAdapter[Event] = TypeAdapter(Event)
_CHUNK_BYTES = 1 << 20
_MAX_BYTES = 2 << 30


@dataclass(frozen=True)
class Run:
    folder: Path
    manifest: Manifest
    events: list[Event]
    interop: Interop | None = None
    abilities: Abilities | None = None

    @property
    def is_complete(self) -> bool:
        return any(isinstance(event, End) for event in self.events)

    @property
    def origins(self) -> list[Origin]:
        return [event for event in self.events if isinstance(event, Origin)]

    def adapter(self, library: str) -> str | None:
        return self._saved_text(self.manifest.libraries[library].adapter)

    def schema_text(self, dataset: str) -> str | None:
        return self._saved_text(f"datasets/{dataset}.avsc")

    def _saved_text(self, name: str) -> str | None:
        """Read a file of the run. The run is untrusted, so the file must be inside its folder."""
        with suppress(OSError, ValueError, RuntimeError):
            path = (self.folder / name).resolve()
            if path.is_relative_to(self.folder.resolve()) and path.is_file():
                return path.read_text(encoding="utf-8", errors="replace")
        return None


def newest() -> Path:
    """Return the run in `results/` that started last."""
    started = {}
    for path in RESULTS.glob(f"*/{MANIFEST}"):
        try:
            started[path.parent] = str(json.loads(_read_bytes(path))["started"])
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            continue
    if not started:
        raise UserError(
            f"there is no run in {RESULTS.absolute()}. Give a run's folder, or make one with "
            "`serdemark run`."
        )
    return max(started, key=lambda folder: (started[folder], folder.name))


def parts_of(folder: Path) -> list[Path]:
    """Return the runs within a folder that shows them side by side, as they cannot be pooled."""
    return sorted(path.parent for path in (folder / PARTS).glob(f"*/{MANIFEST}"))


def open_run(folder: Path | None) -> Run:
    """Read a run: by default, the newest."""
    folder = folder or newest()
    if not (folder / MANIFEST).is_file():
        if parts := parts_of(folder):
            raise UserError(
                f"{folder} holds runs that are not ranked together. `serdemark report` sets them "
                f"side by side. For anything else, give one of them: {', '.join(map(str, parts))}."
            )
        if (folder / UNFINISHED).is_file():
            raise UserError(
                f"{folder} has measured nothing yet. If it was interrupted, resume it with "
                f"`serdemark run --resume {folder}`."
            )
        raise UserError(f"{folder} is not a run: it has no {MANIFEST}. Give a run's folder.")
    try:
        return _validated(_read(folder))
    except (OSError, EOFError, ValueError, RecursionError, lzma.LZMAError) as error:
        cause = explain(error) if isinstance(error, ValidationError) else str(error)
        raise UserError(f"{folder} is damaged ({cause}). Copy it again from its source.") from error


def read_unfinished(folder: Path) -> Unfinished | None:
    """Return the spec of a run that has not finished, or None if there is none."""
    try:
        document = json.loads((folder / UNFINISHED).read_bytes())
        if isinstance(document, dict) and "arguments" in document:
            raise UserError(
                f"{folder} was started by serdemark 0.1.0, which measured each process alone, so "
                f"this version cannot add to it. Resume it with that version, or start a new run. "
                "`serdemark report` opens what it measured."
            )
        return Unfinished.model_validate(document)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, RecursionError) as error:
        cause = explain(error) if isinstance(error, ValidationError) else str(error)
        raise UserError(f"{folder / UNFINISHED} is damaged ({cause}). Start a new run.") from error


def _read(folder: Path) -> Run:
    manifest = json.loads(_read_bytes(folder / MANIFEST))
    version = manifest.get("format_version", 1) if isinstance(manifest, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise UserError(
            f"{folder} has run format {version}, and this serdemark reads up to "
            f"{FORMAT_VERSION}. Upgrade serdemark."
        )
    interop, abilities = (
        json.loads(_read_bytes(folder / name)) if (folder / name).exists() else None
        for name in (INTEROP, ABILITIES)
    )
    events_path = folder / (PACKED_EVENTS if (folder / PACKED_EVENTS).exists() else EVENTS)
    # A last line without a newline was truncated by an interrupt.
    events = [_EVENT.validate_json(line) for line in _read_bytes(events_path).split(b"\n")[:-1]]
    if version == 1:
        migration.name_runtimes(manifest, interop)
        events = list(map(migration.with_changes, events))
    if version in (1, 2):
        migration.add_library_facts(manifest)
        events = list(map(migration.with_fetch_failure, events))
    return Run(
        folder,
        Manifest.model_validate(manifest),
        events,
        None if interop is None else Interop.model_validate(interop),
        None if abilities is None else Abilities.model_validate(abilities),
    )


def _read_bytes(path: Path) -> bytes:
    """Return a file's decompressed bytes. An untrusted run may contain a device or an xz bomb."""
    if not path.is_file():
        raise ValueError(f"it has no file {path.name}")
    chunks: list[bytes] = []
    with lzma.open(path) if path.suffix == ".xz" else path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            chunks.append(chunk)
            if len(chunks) * _CHUNK_BYTES > _MAX_BYTES:
                raise ValueError(f"{path.name} holds over {_MAX_BYTES >> 30} GiB")
    return b"".join(chunks)


def _validated(run: Run) -> Run:
    """Return the run, or raise `ValueError` if one part refers to something that is missing."""
    manifest = run.manifest
    matrices = run.interop.matrices if run.interop else []
    ids = [planned.id for planned in manifest.plan]
    _require("the plan", len(set(ids)) == len(ids), "a benchmark twice")
    ids += [member for matrix in matrices for member in matrix.benchmarks]
    for library, dataset in ((member.library, member.dataset) for member in ids):
        _require("a benchmark", library in manifest.libraries, f"no library {library}")
        _require("a benchmark", dataset in manifest.datasets, f"no dataset {dataset}")
    for name in manifest.libraries:
        _require(name, language_of(name) in manifest.workers, "no worker")
    for event in run.events:
        if isinstance(event, Process | ColdCall | LoadProcess | Problem):
            _require("an event", 0 <= event.benchmark < len(manifest.plan), "no planned benchmark")
        if isinstance(event, Process):
            operations = manifest.plan[event.benchmark].operations
            _require("a process", set(operations) <= event.series.keys(), "not all its operations")
            for series in event.series.values():
                median_ns = median(ns for block in series.blocks for ns in block.ns)
                _require("a process", median_ns > 0, "calls that took no time")
    for matrix in matrices:
        indices = [index for cell in matrix.cells for index in (cell.writer, cell.reader)]
        indices += matrix.absent
        _require("a cell", set(indices) <= set(range(len(matrix.benchmarks))), "no library")
    for answer in run.abilities.answers if run.abilities else []:
        _require("an ability", answer.library in manifest.libraries, f"no library {answer.library}")
    return run


def _require(part: str, condition: bool, fault: str) -> None:
    if not condition:
        raise ValueError(f"{part} has {fault}")
