"""Do three runs give the same medians, on the machine as it is and under bursts of load?"""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from statistics import fmean, median

from benchmarks.validation.accurate import REPEATS, native_results
from benchmarks.validation.sitting import Sitting, table, time_of, widths
from serdemark.analysis.summary import Summary, summarize

Figures = Sequence[tuple[float, bool]]
"""One case's figure in each run, and whether that run marked it noisy."""


def report(sitting: Sitting) -> Iterator[str]:
    jobs, rows, notes = sitting.jobs(["person"], "excluded"), [], []
    for name, load in (("as it is", nullcontext), ("in bursts", _bursts)):
        runs = []
        for number in range(1, REPEATS + 1):
            with load():
                runs.append(sitting.run(f"repeat-{name.replace(' ', '-')}-{number}", jobs))
        rows.append(_row(f"serdemark, load {name}", _figures(runs)))
        ungated = [summarize(run.run, gated=False) for run in runs]
        rows.append(_row(f"the gate off, load {name}", _figures(ungated)))
        quiet = ", ".join(f"{run.quiet_share:.0%}" for run in runs)
        cases = [case for run in runs for case in run.cases]
        notes.append(f"With the load {name}: {widths(cases)}; blocks were {quiet} quiet.")
    for harness in sitting.harnesses:
        results = native_results(sitting, harness)
        names = [name for name in results[0].iterations if " person " in name]
        figures = [[(fmean(r.iterations[name]), False) for r in results] for name in names]
        rows.append(_row(harness.title, figures))
    yield table(["", "Within 5%", "Median range", "Widest", "Off by 15%, and not marked"], rows)
    yield " ".join(notes)


def _figures(runs: Sequence[Summary]) -> list[Figures]:
    return [
        [(time_of(case), "noisy" in case.flags) for case in same]
        for same in zip(*(run.cases for run in runs), strict=True)
    ]


def _row(title: str, cases: Sequence[Figures]) -> list[object]:
    ranges = [max(ns for ns, _ in own) / min(ns for ns, _ in own) - 1 for own in cases]
    unmarked = [[ns for ns, is_noisy in own if not is_noisy] for own in cases]
    far = sum(max(own) > 1.15 * min(own) for own in unmarked if own)
    close = sum(width <= 0.05 for width in ranges)
    return [title, f"{close} of {len(cases)}", f"{median(ranges):.1%}", f"{max(ranges):.1%}", far]


@contextmanager
def _bursts() -> Iterator[None]:
    script = str(Path(__file__).with_name("load.py"))
    loads = [
        subprocess.Popen([sys.executable, script, str(cpu)]) for cpu in os.sched_getaffinity(0)
    ]
    try:
        yield
    finally:
        for load in loads:
            load.kill()
            load.wait()
