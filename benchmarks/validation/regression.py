"""Does `serdemark ab` fail a change that does more work, and pass one that does the same?"""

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
TRIES = 20
_CHANGES = ((10, 5), (0, 5), (5, 2))
"""The percentage of extra work in writing, and the limit that it is judged by."""
_PASSED, _FAILED, _UNTOLD = 0, 1, 3
_HEADER = ["", "More work", "Its cost", "Limit", "Failed", "Passed", "Could not tell", "Seconds"]


def report(validation: Validation) -> Iterator[str]:
    languages = [own.language for own in validation.harnesses]
    rows = [
        _row(validation, language, extra, limit)
        for language in languages
        if (CHECKOUTS / language).exists()
        for extra, limit in _CHANGES
    ]
    yield table(_HEADER, rows)


def _row(validation: Validation, language: str, extra: int, limit: int) -> list[object]:
    command: list[str | Path] = [sys.executable, "-m", "serdemark", "ab", f"{language}/tunable"]
    command += [_checkout(validation, language, *own) for own in (("base", 0), ("change", extra))]
    command += ["--worker", validation.worker_with_extras(language), f"--fail-if-slower={limit}%"]
    names = [f"ab-{language}-{extra}-{number}" for number in range(TRIES)]
    tries = [validation.once(name, Finished, partial(_try, command)) for name in names]
    statuses = Counter(own.status for own in tries)
    built = [own.seconds for own in tries[1:]]
    return [
        language,
        f"{extra}%",
        f"{median(_cost(validation, name) for name in names):+.1%}",
        f"{limit}%",
        *(statuses[status] for status in (_FAILED, _PASSED, _UNTOLD)),
        f"{median(built):.0f}, at most {max(built):.0f}",
    ]


def _try(command: list[str | Path], out: Path) -> Finished:
    return timed([*command, "--out", out], statuses=(_PASSED, _FAILED, _UNTOLD))


def _cost(validation: Validation, name: str) -> float:
    """`results` refuses a run in which a side broke, so that cannot count as a catch."""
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
