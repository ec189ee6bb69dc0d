"""Compare the profile `decide` with the default one: its process time, and its recommendations."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from statistics import fmean

from benchmarks.validation.tables import table
from benchmarks.validation.validation import ROOT, Validation
from serdemark.advice.choice import Choice
from serdemark.advice.options import AdviceOptions
from serdemark.advice.recommendation import compare, recommend
from serdemark.engine.close_calls import CloseCalls
from serdemark.iterables import group_by, of_type
from serdemark.records.events import Event, Problem, Process
from serdemark.results.reader import Run, open_run
from serdemark.results.summary import Results, summarize
from serdemark.runner.policy import PROFILES

_ROTATIONS = 6
_SAVED_ROUNDS = (0, 5, 1, 2, 3, 4, 5, 0)
"""The saved round that stands in for each round of `decide`."""


def report(_: Validation) -> Iterator[str]:
    """Replay the reference run, with each of its rounds in turn as the screening."""
    run = _bytes_api(open_run(ROOT / "results" / "reference"))
    full, rows = summarize(run), []
    for rotation in range(_ROTATIONS):
        replayed = replay(run, rotation)
        agreements = list(agreement(summarize(replayed), full))
        share = _process_seconds(replayed) / _process_seconds(run)
        rows.append(
            [
                str(rotation + 1),
                f"{share:.2f}",
                f"{sum(agreements)} of {len(agreements)}",
                f"{fmean(agreements):.0%}",
            ]
        )
    yield table(["Screening round", "Share of the process time", "Same or tied", "Share"], rows)


def replay(run: Run, rotation: int) -> Run:
    """Return the run that `decide` would have made, had its processes been those of this run.

    Its eight rounds reuse two of the saved six, which makes the last stage slightly optimistic.
    """
    manifest = run.manifest.model_copy(update={"profile": PROFILES["decide"]})
    saved = group_by(of_type(run.events, Process), lambda process: process.benchmark)
    events: list[Event] = [*of_type(run.events, Problem)]
    events += [
        Problem(benchmark=index, status="skipped", reason="")
        for index in range(len(manifest.plan))
        if index not in saved
    ]
    scheduler = CloseCalls(run.interop)
    while tasks := scheduler(manifest, events):
        task = tasks[0]
        for index in task.benchmarks:
            process = saved[index][(_SAVED_ROUNDS[task.round] + rotation) % _ROTATIONS]
            events.append(
                process.model_copy(update={"round": task.round, "is_screening": task.is_screening})
            )
    return replace(run, manifest=manifest, events=events)


def agreement(results: Results, full: Results) -> Iterator[bool]:
    """Yield for each language and route whether the first choice is the full run's, or tied."""
    languages = list(full.run.manifest.workers)
    for writer, reader in [*zip(languages, languages, strict=True), *permutations(languages, 2)]:
        options = AdviceOptions(writers=(writer,), readers=(reader,))
        advice, expected = (recommend(side, options)[0] for side in (results, full))
        by_id = {benchmark.id: benchmark for benchmark in expected.pool}
        first: Choice = advice.choices[0]
        in_full = replace(
            first, picks=[pick._replace(benchmark=by_id[pick.benchmark.id]) for pick in first.picks]
        )
        yield compare(in_full, expected.choices[0]) != "slower"


def _bytes_api(run: Run) -> Run:
    processes = of_type(run.events, Process)
    kept = [
        process for process in processes if run.manifest.plan[process.benchmark].id.api == "bytes"
    ]
    return replace(run, events=[*kept, *of_type(run.events, Problem)])


def _process_seconds(run: Run) -> float:
    return sum(process.seconds for process in of_type(run.events, Process))
