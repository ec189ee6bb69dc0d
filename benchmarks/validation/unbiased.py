"""Do warm-up, the collector's mode or the noise filter favour anyone?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks.validation.accurate import included_run
from benchmarks.validation.tables import doubts, label, table, time_of
from benchmarks.validation.validation import Validation
from serdemark.engine.local import LocalExecutor
from serdemark.engine.plan import make_plan
from serdemark.results.result import Result
from serdemark.results.summary import Results
from serdemark.results.writer import RunWriter, new_folder
from serdemark.runner.benchmark import Benchmark
from serdemark.spec import RunSpec

_TIMES = 10
_ROUNDS = 3


def report(validation: Validation) -> Iterator[str]:
    excluded = validation.run("excluded")
    included = [
        row
        for harness in validation.harnesses
        for row in included_run(validation, harness).rows
        if row.id.dataset == "person"
    ]
    title = "Collections excluded against included"
    yield from _compare(title, excluded.rows, included, both_ways=False)
    yield table(
        ["Language", "Lightest allocator", "Quiet", "Heaviest", "Quiet"],
        [_quiet_shares(excluded.rows, harness.language) for harness in validation.harnesses],
    )
    both = validation.record("warm-up", lambda out: _warm_both_ways(validation, excluded, out)).rows
    title, half = "Ten times the warm-up against the usual", len(both) // 2
    yield from _compare(title, both[:half], both[half:], both_ways=True)


def _compare(
    title: str, rows: Sequence[Result], others: Sequence[Result], *, both_ways: bool
) -> Iterator[str]:
    pairs = list(zip(sorted(rows, key=_order), sorted(others, key=_order), strict=True))
    changes = [(time_of(one) / time_of(other) - 1, other) for one, other in pairs]
    missed = [
        [label(row), f"{change:+.1%}", ", ".join(row.flags)]
        for change, row in changes
        if (abs(change) if both_ways else change) > 0.05
    ]
    low, *_, high = sorted(change for change, _ in changes)
    yield (
        f"{title}: {low:+.1%} to {high:+.1%}, and {len(missed)} of {len(pairs)} past 5%; "
        f"{doubts(rows)}."
    )
    if missed:
        yield table(["Result", "Change", "Flags"], missed)


def _order(row: Result) -> tuple[str, str]:
    return row.id.library.partition("@")[0], row.operation


def _quiet_shares(rows: Sequence[Result], language: str) -> list[str]:
    def rate(row: Result) -> float:
        return (row.metrics["allocated_bytes"] or 0) / time_of(row)

    lightest, *_, heaviest = sorted((row for row in rows if row.id.language == language), key=rate)
    cells = ((f"{rate(row):.1f} GB/s", f"{row.quiet_share:.0%}") for row in (lightest, heaviest))
    return [language, *(cell for pair in cells for cell in pair)]


def _warm_both_ways(validation: Validation, earlier: Results, out: Path) -> None:
    """Sample each library in turns with a twin that is warmed up for longer."""
    usual = make_plan(RunSpec(libraries=tuple(validation.libraries), interop=False), lambda _: None)
    both = replace(
        usual,
        benchmarks=[*(_warmed_longer(own, earlier) for own in usual.benchmarks), *usual.benchmarks],
        profile=usual.profile.model_copy(
            update={"rounds": _ROUNDS, "extra_rounds": 0, "cold_rounds": 0}
        ),
    )
    with RunWriter(new_folder(out)) as writer:
        LocalExecutor(lambda _: None).execute(both, writer)


def _warmed_longer(benchmark: Benchmark, earlier: Results) -> Benchmark:
    """Ask for ten times the warm-up that a benchmark really took, and not just its least."""
    took = fmean(
        sum(block.total_ns for block in series.warmup) / 1e9
        for operation in benchmark.operations
        for series in earlier.measurements[benchmark.id, operation].series
    )
    return replace(
        benchmark,
        id=replace(benchmark.id, library=f"{benchmark.id.library}@warmed-longer"),
        worker=benchmark.worker.model_copy(update={"warmup_seconds": _TIMES * took}),
    )
