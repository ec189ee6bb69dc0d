"""Compare a run's estimated duration, after its first tenth, with its actual duration."""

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
    """A run's estimates, as pairs of the monotonic time and the estimated seconds left."""

    points: list[tuple[float, float]] = []

    def add(self, progress: serdemark.Progress) -> None:
        if progress.seconds_left is not None:
            self.points.append((time.monotonic(), progress.seconds_left))


def report(validation: Validation) -> Iterator[str]:
    rows = []
    for name, options in _OPTIONS.items():
        measure = partial(_measure, options | {"libraries": validation.libraries})
        rows.append(row(name, validation.once(f"estimate-{name}", Estimates, measure)))
    yield table(["Run", "Seconds", "Error at the start", "After a tenth", "Worst from then"], rows)


def row(title: str, estimates: Estimates) -> list[str]:
    (start, _), *_, (end, _) = estimates.points
    errors = [(when, (when + left - start) / (end - start) - 1) for when, left in estimates.points]
    tenth = start + (end - start) / 10
    error_at_tenth = [error for when, error in errors if when <= tenth][-1]
    worst = max([error_at_tenth, *(error for when, error in errors if when > tenth)], key=abs)
    return [
        title,
        f"{end - start:.0f}",
        *(f"{error:+.0%}" for error in (errors[0][1], error_at_tenth, worst)),
    ]


def _measure(options: dict[str, Any], out: Path) -> Estimates:
    """Record a run's estimates. The run ends when its last event is saved."""
    estimates = Estimates()
    serdemark.run(out=out, interop=False, on_progress=estimates.add, **options)
    seconds_since = time.time() - max(path.stat().st_mtime for path in out.glob("events*"))
    estimates.points.append((time.monotonic() - seconds_since, 0))
    return estimates
