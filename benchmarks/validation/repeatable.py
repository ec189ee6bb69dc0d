"""Check that three runs give the same times, both without added load and under bursts of it."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import geometric_mean, median

from benchmarks.validation import fast
from benchmarks.validation.tables import doubts, table, time_of
from benchmarks.validation.validation import Validation
from serdemark.results.summary import Results, summarize

_HEADER = ["", "Within 5%", "Within 3%", "Median range", "Widest", "Off by 10% without a flag"]


def report(validation: Validation) -> Iterator[str]:
    unloaded = fast.default_runs(validation, "now")
    with _bursts():
        loaded = validation.run("default-in-bursts")
    rows = [_row(fast.RELEASE, fast.default_runs(validation, "release"))]
    for title, runs in (
        ("three runs", unloaded),
        ("one of them in bursts", [*unloaded[1:], loaded]),
    ):
        unfiltered = [summarize(run.run, all_samples=True) for run in runs]
        rows.append(_row(f"Now, {title}", runs))
        rows.append(_row("without the shift of each run", runs, _shifts(runs)))
        rows.append(_row("without the noise filter", unfiltered))
    yield table(_HEADER, rows)
    for run in (*unloaded, loaded):
        yield f"{run.run.folder.name}: {run.quiet_share:.0%} quiet, {doubts(run.rows)}."


def _shifts(runs: Sequence[Results]) -> list[float]:
    """Return each run's median ratio to the geometric mean of all the runs."""
    times = [list(map(time_of, run.rows)) for run in runs]
    means = list(map(geometric_mean, zip(*times, strict=True)))
    return [
        median(ns / mean for ns, mean in zip(run_times, means, strict=True)) for run_times in times
    ]


def _row(title: str, runs: Sequence[Results], shifts: Sequence[float] = (1, 1, 1)) -> list[object]:
    """Summarize the results' ranges. A range is the ratio of the highest time to the lowest."""
    ranges, unflagged_outliers = [], 0
    for rows in zip(*(run.rows for run in runs), strict=True):
        times = [time_of(row) / shift for row, shift in zip(rows, shifts, strict=True)]
        ranges.append(max(times) / min(times) - 1)
        unflagged = [ns for ns, row in zip(times, rows, strict=True) if not row.flags]
        unflagged_outliers += bool(unflagged) and max(unflagged) > 1.1 * min(unflagged)
    within = [
        f"{sum(spread <= limit for spread in ranges)} of {len(ranges)}" for limit in (0.05, 0.03)
    ]
    return [title, *within, f"{median(ranges):.1%}", f"{max(ranges):.1%}", unflagged_outliers]


@contextmanager
def _bursts() -> Iterator[None]:
    script = str(Path(__file__).with_name("bursts.py"))
    loads = [
        subprocess.Popen([sys.executable, script, str(cpu)]) for cpu in os.sched_getaffinity(0)
    ]
    try:
        yield
    finally:
        for load in loads:
            load.kill()
            load.wait()
