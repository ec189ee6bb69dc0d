"""Do warm-up, the collector's mode or the gate favour anyone?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from benchmarks.validation.accurate import included_run
from benchmarks.validation.natives import DATASETS
from benchmarks.validation.sitting import WARM_ONLY, Sitting, label, table, time_of, widths
from serdemark.results.result import Result
from serdemark.results.summary import Results
from serdemark.engine.plan import Job
from serdemark.records import Process

_TIMES = 10
_THREE_PROCESSES = WARM_ONLY.model_copy(update={"rounds": 3})


def report(sitting: Sitting) -> Iterator[str]:
    excluded = sitting.run("excluded", sitting.jobs(DATASETS, "excluded"), _THREE_PROCESSES)
    included = [case for own in sitting.harnesses for case in included_run(sitting, own).cases]
    title = "collections excluded against included"
    yield from _compare(title, excluded.cases, included, both_ways=False)
    yield table(
        ["Language", "Lightest allocators", "Quiet", "Heaviest", "Quiet"],
        [_gate_row(excluded.cases, harness.language) for harness in sitting.harnesses],
    )
    usual = sitting.jobs(["person"], "excluded")
    longer = [_warmed_longer(job, excluded) for job in usual]
    both = sitting.run("warm-up", longer + usual, _THREE_PROCESSES).cases
    title, half = "ten times the warm-up against the usual", len(both) // 2
    yield from _compare(title, both[:half], both[half:], both_ways=True)


def _compare(
    title: str, cases: Sequence[Result], others: Sequence[Result], *, both_ways: bool
) -> Iterator[str]:
    pairs = list(zip(sorted(cases, key=label), sorted(others, key=label), strict=True))
    changes = [(time_of(one) / time_of(other) - 1, one, other) for one, other in pairs]
    missed = [
        [label(one), f"{change:+.1%}", ", ".join(other.flags)]
        for change, one, other in changes
        if (abs(change) if both_ways else change) > 0.05
    ]
    low, *_, high = sorted(change for change, _, _ in changes)
    yield (
        f"{title.capitalize()}: {low:+.1%} to {high:+.1%}, and {len(missed)} of {len(pairs)} "
        f"past 5%; {widths(cases)}."
    )
    if missed:
        yield table(["Result", "Change", "Flags"], missed)


def _gate_row(cases: Sequence[Result], language: str) -> list[str]:
    def rate(case: Result) -> float:
        return (case.allocated_bytes or 0) / time_of(case)

    own = sorted((case for case in cases if case.language == language), key=rate)
    row = [language]
    for quarter in (own[: len(own) // 4], own[-(len(own) // 4) :]):
        quiet = sum(case.quiet_share or 0 for case in quarter) / len(quarter)
        row += [f"{sum(map(rate, quarter)) / len(quarter):.1f} GB/s", f"{quiet:.0%}"]
    return row


def _warmed_longer(job: Job, earlier: Results) -> Job:
    """Ask for ten times the warm-up that this subject really took, not just its least."""
    index = [planned.subject for planned in earlier.run.manifest.plan].index(job.planned.subject)
    took = [
        sum(block.total_ns for block in series.warmup) / 1e9
        for event in earlier.run.events
        if isinstance(event, Process) and event.subject == index
        for series in event.series.values()
    ]
    worker = job.worker.model_copy(update={"warmup_seconds": _TIMES * sum(took) / len(took)})
    subject = job.planned.subject.model_copy(update={"runtime": "warmed longer"})
    return replace(job, worker=worker, planned=job.planned.model_copy(update={"subject": subject}))
