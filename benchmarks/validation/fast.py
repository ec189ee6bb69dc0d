"""Compare a run's duration with that of the last release."""

import os
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, median

from benchmarks.validation.tables import label, table, time_of
from benchmarks.validation.validation import ROOT, Finished, Validation, timed
from serdemark.records.events import Process
from serdemark.results.summary import Results

RELEASE = "d75913e"
REPEATS = 3
SIDES = {"release": RELEASE, "now": "HEAD"}
_OPTIONS = {
    "default": [],
    "decide": ["--profile", "decide"],
}


def report(validation: Validation) -> Iterator[str]:
    default_seconds = alternated(validation, "default", REPEATS)
    decide_seconds = fmean(
        _seconds(validation, "decide", "now", number) for number in range(REPEATS)
    )
    rows = [
        _row("default profile", default_seconds),
        _row("`decide` against the default profile", [default_seconds[0], decide_seconds]),
        _row(
            "`make run` from an empty cache",
            [_cold_install_seconds(validation, side) for side in SIDES],
        ),
    ]
    yield table(["Run", f"{RELEASE}, s", "Now, s", "Ratio"], rows)
    before, now = (default_runs(validation, side) for side in SIDES)
    memory = now[0].run.manifest.machine.memory_bytes
    yield f"The largest group used {max(map(_largest_group, now)) / memory:.0%} of the memory."
    yield from _compare_times(before, now)


def default_runs(validation: Validation, side: str) -> list[Results]:
    alternated(validation, "default", REPEATS)
    return [validation.results(f"default-{side}-{number}") for number in range(REPEATS)]


def alternated(validation: Validation, kind: str, repeats: int) -> list[float]:
    """Run both sides alternately, after building them, and return each side's mean seconds."""
    seconds: dict[str, list[float]] = {side: [] for side in SIDES}
    for number in range(repeats):
        for side in SIDES:
            seconds[side].append(_seconds(validation, kind, side, number))
    return list(map(fmean, seconds.values()))


def _seconds(validation: Validation, kind: str, side: str, number: int) -> float:
    def measure(folder: Path) -> Finished:
        _cold_install_seconds(validation, side)  # Installs the side and builds `person`.
        checkout, env = _checkout(validation, side), _environment(validation, side)
        run: list[str | Path] = [
            checkout / ".venv/bin/serdemark",
            "run",
            *_library_flags(validation),
        ]
        return timed([*run, *_OPTIONS[kind], "--out", folder], env=env)

    return validation.once(f"{kind}-{side}-{number}", Finished, measure).seconds


def _cold_install_seconds(validation: Validation, side: str) -> float:
    def measure(_: Path) -> Finished:
        checkout = _checkout(validation, side)
        timed(["git", "clone", "--quiet", "--shared", ROOT, checkout])
        timed(["git", "checkout", "--quiet", SIDES[side]], folder=checkout)
        command = ["make", "run", f"ARGS={shlex.join(_library_flags(validation))}"]
        return timed(command, folder=checkout, env=_environment(validation, side))

    return validation.once(f"empty-cache-{side}", Finished, measure).seconds


def _checkout(validation: Validation, side: str) -> Path:
    return validation.out / f"empty-cache-{side}" / "checkout"


def _environment(validation: Validation, side: str) -> dict[str, str]:
    return os.environ | {"SERDEMARK_CACHE": str(validation.out / f"empty-cache-{side}" / "cache")}


def _library_flags(validation: Validation) -> list[str]:
    return [argument for library in validation.libraries for argument in ("--library", library)]


def _row(title: str, seconds: Sequence[float]) -> list[str]:
    before, now = seconds
    return [title, f"{before:.0f}", f"{now:.0f}", f"{now / before:.2f}"]


def _largest_group(results: Results) -> int:
    resident_bytes: Counter[int | None] = Counter()
    for event in results.run.events:
        if isinstance(event, Process):
            resident_bytes[event.group] += event.resident_bytes
    return max(resident_bytes.values())


def _compare_times(before: Sequence[Results], now: Sequence[Results]) -> Iterator[str]:
    """Report how each result changed between the release and now."""

    def adapter(results: Results, library: str) -> bytes:
        return (results.run.folder / results.run.manifest.libraries[library].adapter).read_bytes()

    def time(runs: Sequence[Results], name: str) -> float:
        return median(time_of(row) for run in runs for row in run.rows if label(row) == name)

    changes = {
        label(row): time(now, label(row)) / time(before, label(row)) - 1
        for row in now[0].rows
        if adapter(now[0], row.id.library) == adapter(before[0], row.id.library)
    }
    yield (
        f"Against the release, for the {len(changes)} results whose adapter is unchanged: "
        f"{min(changes.values()):+.1%} to {max(changes.values()):+.1%}, and "
        f"{median(changes.values()):+.1%} in the median."
    )
    yield table(
        ["Result", "Change"], [[name, f"{change:+.1%}"] for name, change in changes.items()]
    )
