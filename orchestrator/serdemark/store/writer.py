"""Make a run folder, and append to it as results arrive."""

import itertools
import lzma
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from serdemark.errors import UserError
from serdemark.model import Event, Manifest
from serdemark.store.reader import EVENTS, MANIFEST, PACKED_EVENTS, RESULTS


def check_free(out: Path | None) -> None:
    """Refuse a folder that a run could not have to itself, before any time is spent."""
    if out is not None and out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UserError(
            f"{out} already exists, and serdemark never overwrites anything. "
            "Give --out a new or empty folder."
        )


def _claim(out: Path | None) -> Path:
    if out is not None:
        out.mkdir(parents=True, exist_ok=True)
        return out
    stamp = datetime.now(UTC).strftime("%Y-%m-%d-%H%M%S")
    for attempt in itertools.count(1):
        folder = RESULTS / (stamp if attempt == 1 else f"{stamp}-{attempt}")
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            if not folder.is_dir():
                raise
        else:
            break
    return folder


class RunWriter:
    """Compresses the events on exit, whether or not the run came to its end."""

    def __init__(self, out: Path | None, manifest: Manifest, sources: Mapping[str, bytes]) -> None:
        check_free(out)
        self.folder = _claim(out)
        with (self.folder / MANIFEST).open("x", encoding="utf-8") as file:
            file.write(manifest.model_dump_json(indent=1) + "\n")
        for name, content in sources.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)
        self._events = (self.folder / EVENTS).open("x", encoding="utf-8")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._events.close()
        draft = self.folder / f"{PACKED_EVENTS}.draft"
        draft.write_bytes(lzma.compress((self.folder / EVENTS).read_bytes()))
        draft.replace(self.folder / PACKED_EVENTS)
        (self.folder / EVENTS).unlink()

    def append(self, event: Event) -> None:
        self._events.write(event.model_dump_json() + "\n")
        self._events.flush()
