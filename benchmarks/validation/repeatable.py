"""Do three runs give the same medians, on the machine as it is and under bursts of load?"""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean, median

from benchmarks.validation.accurate import native_results
from benchmarks.validation.natives import REPEATS
from benchmarks.validation.sitting import Sitting, table, time_of, widths
from serdemark import noise
from serdemark.results.summary import Results, summarize
from serdemark.records import Process

Figures = Sequence[tuple[float, bool]]
"""One case's figure in each run, and whether that run marked it noisy."""


def report(sitting: Sitting) -> Iterator[str]:
    jobs, rows = sitting.jobs(["person"], "excluded"), []
    usual = [sitting.run(f"repeat-{number}", jobs) for number in range(1, REPEATS + 1)]
    with _bursts():
        loaded = sitting.run("repeat-in-bursts", jobs)
    for title, runs in (("three runs", usual), ("the third in bursts", [*usual[1:], loaded])):
        rows.append(_row(f"serdemark, {title}", _figures(runs)))
        rows.append(_row("the same in units of the probe", _per_probe(runs)))
        ungated = [summarize(run.run, gated=False) for run in runs]
        rows.append(_row("the same with the gate off", _figures(ungated)))
    for harness in (own for own in sitting.harnesses if own.repeats == REPEATS):
        results = native_results(sitting, harness)
        names = [name for name in results[0].iterations if " person " in name]
        figures = [[(fmean(r.iterations[name]), False) for r in results] for name in names]
        rows.append(_row(harness.title, figures))
    yield table(["", "Within 5%", "Median range", "Widest", "Off by 15%, and not marked"], rows)
    for run in (*usual, loaded):
        yield f"{run.run.folder.name}: {run.quiet_share:.0%} quiet, {widths(run.cases)}."


def _figures(runs: Sequence[Results]) -> list[Figures]:
    return [
        [(time_of(case), "noisy" in case.flags) for case in same]
        for same in zip(*(run.cases for run in runs), strict=True)
    ]


def _per_probe(runs: Sequence[Results]) -> list[Figures]:
    """Divide each counted sample by its block's probes, to show what the core's clock explains."""

    def figures(run: Results) -> Iterator[tuple[float, bool]]:
        processes = [event for event in run.run.events if isinstance(event, Process)]
        for index, planned in enumerate(run.run.manifest.plan):
            for operation in planned.operations:
                every = (p.series[operation].blocks for p in processes if p.subject == index)
                blocks = (b for own in every for b in noise.usable(own, "excluded", run.noise_floor_ns))
                yield median(ns / b.batch / fmean(b.probes) for b in blocks for ns in b.ns), False

    return list(zip(*map(figures, runs), strict=True))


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
