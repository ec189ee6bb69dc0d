"""Check that `serdemark ab` fails a change that adds work, and passes one that does not."""

import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.validation.tables import table, time_of
from benchmarks.validation.validation import ROOT, Finished, Validation, timed

CHECKOUTS = ROOT / "benchmarks" / "checkouts"
TRIALS = 20
_CHANGES = ((10, 5), (0, 5), (5, 2))
"""Pairs of the extra serialization work and the regression limit, both in percent."""
_PASSED, _FAILED, _INCONCLUSIVE = 0, 1, 3
_HEADER = ["", "More work", "Its cost", "Limit", "Failed", "Passed", "Inconclusive", "Seconds"]


def report(validation: Validation) -> Iterator[str]:
    languages = [harness.language for harness in validation.harnesses]
    rows = [
        _row(validation, language, extra, limit)
        for language in languages
        if (CHECKOUTS / language).exists()
        for extra, limit in _CHANGES
    ]
    yield table(_HEADER, rows)


def _row(validation: Validation, language: str, extra: int, limit: int) -> list[object]:
    command: list[str | Path] = [sys.executable, "-m", "serdemark", "ab", f"{language}/tunable"]
    command += [_checkout(validation, language, *side) for side in (("base", 0), ("change", extra))]
    command += ["--worker", validation.worker_with_extras(language), f"--fail-if-slower={limit}%"]
    names = [f"ab-{language}-{extra}-{number}" for number in range(TRIALS)]
    trials = [validation.once(name, Finished, partial(_run_trial, command)) for name in names]
    statuses = Counter(trial.status for trial in trials)
    cached_seconds = [trial.seconds for trial in trials[1:]]
    return [
        language,
        f"{extra}%",
        f"{median(_cost(validation, name) for name in names):+.1%}",
        f"{limit}%",
        *(statuses[status] for status in (_FAILED, _PASSED, _INCONCLUSIVE)),
        f"{median(cached_seconds):.0f}, at most {max(cached_seconds):.0f}",
    ]


def _run_trial(command: list[str | Path], out: Path) -> Finished:
    return timed([*command, "--out", out], statuses=(_PASSED, _FAILED, _INCONCLUSIVE))


def _cost(validation: Validation, name: str) -> float:
    """Return the measured slowdown. `results` rejects a broken run, so it is no detection."""
    rows = validation.results(name).rows
    base, change = (time_of(row) for row in rows if row.operation == "serialize")
    return change / base - 1


def _checkout(validation: Validation, language: str, side: str, extra: int) -> Path:
    folder = validation.out / "checkouts" / f"{language}-{side}-{extra}"
    if not folder.exists():
        shutil.copytree(CHECKOUTS / language, folder)
        [source] = folder.glob("tunable.*")
        source.write_text(source.read_text().replace("extraPercent = 0", f"extraPercent = {extra}"))
    return folder
