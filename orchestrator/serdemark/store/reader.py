"""Open a saved run."""

import json
import lzma
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from serdemark.errors import UserError, explain
from serdemark.model import FORMAT_VERSION, Abilities, End, Event, Interop, Invocation, Manifest

RESULTS = Path("results")
MANIFEST = "run.json"
EVENTS = "events.jsonl"
PACKED_EVENTS = "events.jsonl.xz"
INTEROP = "interop.json.xz"
ABILITIES = "abilities.json.xz"
UNFINISHED = "unfinished.json"

_EVENT: TypeAdapter[Event] = TypeAdapter(Event)
_R = TypeVar("_R", Interop, Abilities)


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

    def adapter(self, library: str) -> str | None:
        """Return a library's saved source. A run may be a stranger's, so it must lie inside."""
        path = (self.folder / self.manifest.libraries[library].adapter).resolve()
        if not (path.is_relative_to(self.folder.resolve()) and path.is_file()):
            return None
        return path.read_text(encoding="utf-8", errors="replace")


def newest() -> Path:
    """Return the run in `results/` that started last."""
    started = {}
    for path in RESULTS.glob(f"*/{MANIFEST}"):
        try:
            started[path.parent] = str(json.loads(path.read_bytes())["started"])
        except (OSError, ValueError, LookupError, TypeError):
            continue
    if not started:
        raise UserError(
            f"there is no run in {RESULTS.absolute()}. Give a run's folder, or make one with "
            "`serdemark run`."
        )
    return max(started, key=lambda folder: (started[folder], folder.name))


def open_run(folder: Path | None) -> Run:
    """Read a run: by default, the newest."""
    folder = folder or newest()
    if not (folder / MANIFEST).is_file():
        if (folder / UNFINISHED).is_file():
            raise UserError(
                f"{folder} has measured nothing yet. If it was stopped, go on with "
                f"`serdemark run --resume {folder}`."
            )
        raise UserError(f"{folder} is not a run: it has no {MANIFEST}. Give a run's folder.")
    try:
        document = json.loads((folder / MANIFEST).read_bytes())
        version = document.get("format_version") if isinstance(document, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise UserError(
                f"{folder} has run format {version}, and this serdemark reads up to "
                f"{FORMAT_VERSION}. Upgrade serdemark."
            )
        found = _packed(folder / INTEROP, Interop), _packed(folder / ABILITIES, Abilities)
        return Run(folder, Manifest.model_validate(document), _events(folder), *found)
    except (OSError, EOFError, ValueError, lzma.LZMAError) as error:
        cause = explain(error) if isinstance(error, ValidationError) else str(error)
        raise UserError(f"{folder} is damaged ({cause}). Copy it again from its source.") from error


def invocation(folder: Path) -> Invocation | None:
    """Return the command of a run that has not ended."""
    try:
        return Invocation.model_validate_json((folder / UNFINISHED).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except ValidationError as error:
        raise UserError(
            f"{folder / UNFINISHED} is damaged ({explain(error)}). Start a new run."
        ) from error


def _packed(path: Path, kind: type[_R]) -> _R | None:
    return kind.model_validate_json(lzma.decompress(path.read_bytes())) if path.exists() else None


def _events(folder: Path) -> list[Event]:
    """A last line with no end was torn by an interrupt."""
    packed = folder / PACKED_EVENTS
    with lzma.open(packed) if packed.exists() else (folder / EVENTS).open("rb") as lines:
        return [_EVENT.validate_json(line) for line in lines if line.endswith(b"\n")]
