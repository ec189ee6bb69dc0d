"""Is the time that a run expects to take, after its first tenth, the time that it takes?"""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel

import serdemark
from benchmarks.validation.tables import table
from benchmarks.validation.validation import ROOT, Validation

_OPTIONS: dict[str, dict[str, Any]] = {
    "default": {},
    "data": {"profile": "quick", "data": ROOT / "examples" / "orders.json"},
}


class Estimates(BaseModel):
    """Each time that a run gave an estimate: the seconds on the clock, and the seconds left."""

    given: list[tuple[float, float]] = []

    def add(self, progress: serdemark.Progress) -> None:
        if progress.seconds_left is not None:
            self.given.append((time.monotonic(), progress.seconds_left))


def report(validation: Validation) -> Iterator[str]:
    rows = []
    for name, options in _OPTIONS.items():
        measure = partial(_measure, options | {"libraries": validation.libraries})
        rows.append(row(name, validation.once(f"estimate-{name}", Estimates, measure)))
    yield table(["Run", "Seconds", "Error at the start", "After a tenth", "Worst from then"], rows)


def row(title: str, estimates: Estimates) -> list[str]:
    (start, _), *_, (end, _) = estimates.given
    errors = [(at, (at + left - start) / (end - start) - 1) for at, left in estimates.given]
    tenth = start + (end - start) / 10
    shown_then = [error for at, error in errors if at <= tenth][-1]
    worst = max([shown_then, *(error for at, error in errors if at > tenth)], key=abs)
    return [title, f"{end - start:.0f}", *(f"{e:+.0%}" for e in (errors[0][1], shown_then, worst))]


def _measure(options: dict[str, Any], out: Path) -> Estimates:
    """Measuring ends when the last event is saved, so nothing that would follow is asked for."""
    estimates = Estimates()
    serdemark.run(out=out, interop=False, on_progress=estimates.add, **options)
    seconds_since = time.time() - max(path.stat().st_mtime for path in out.glob("events*"))
    estimates.given.append((time.monotonic() - seconds_since, 0))
    return estimates
