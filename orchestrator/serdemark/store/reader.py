"""Open a saved run."""

import json
import lzma
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from serdemark.errors import UserError, explain
from serdemark.model import FORMAT_VERSION, End, Event, Manifest

RESULTS = Path("results")
MANIFEST = "run.json"
EVENTS = "events.jsonl"
PACKED_EVENTS = "events.jsonl.xz"

_EVENT: TypeAdapter[Event] = TypeAdapter(Event)


@dataclass(frozen=True)
class Run:
    folder: Path
    manifest: Manifest
    events: list[Event]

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
        raise UserError(f"{folder} is not a run: it has no {MANIFEST}. Give a run's folder.")
    try:
        document = json.loads((folder / MANIFEST).read_bytes())
        version = document.get("format_version") if isinstance(document, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise UserError(
                f"{folder} has run format {version}, and this serdemark reads up to "
                f"{FORMAT_VERSION}. Upgrade serdemark."
            )
        return Run(folder, Manifest.model_validate(document), _events(folder))
    except (OSError, EOFError, ValueError, lzma.LZMAError) as error:
        cause = explain(error) if isinstance(error, ValidationError) else str(error)
        raise UserError(f"{folder} is damaged ({cause}). Copy it again from its source.") from error


def _events(folder: Path) -> list[Event]:
    """A last line with no end was torn by an interrupt."""
    packed = folder / PACKED_EVENTS
    with lzma.open(packed) if packed.exists() else (folder / EVENTS).open("rb") as lines:
        return [_EVENT.validate_json(line) for line in lines if line.endswith(b"\n")]
