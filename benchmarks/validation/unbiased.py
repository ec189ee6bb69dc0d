"""Check that warm-up, the garbage collection mode and the noise filter favour no library."""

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

_WARMUP_FACTOR = 10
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
    yield from _compare(title, excluded.rows, included, two_sided=False)
    yield table(
        ["Language", "Lightest allocator", "Quiet", "Heaviest", "Quiet"],
        [_quiet_shares(excluded.rows, harness.language) for harness in validation.harnesses],
    )
    both = validation.record(
        "warm-up", lambda out: _record_both_warmups(validation, excluded, out)
    ).rows
    title, half = "Ten times the warm-up against the usual", len(both) // 2
    yield from _compare(title, both[:half], both[half:], two_sided=True)


def _compare(
    title: str, rows: Sequence[Result], others: Sequence[Result], *, two_sided: bool
) -> Iterator[str]:
    pairs = list(zip(sorted(rows, key=_order), sorted(others, key=_order), strict=True))
    changes = [(time_of(row) / time_of(other) - 1, other) for row, other in pairs]
    missed = [
        [label(row), f"{change:+.1%}", ", ".join(row.flags)]
        for change, row in changes
        if (abs(change) if two_sided else change) > 0.05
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


def _record_both_warmups(validation: Validation, earlier: Results, out: Path) -> None:
    """Interleave each benchmark with a copy that has a longer warm-up."""
    default_plan = make_plan(
        RunSpec(libraries=tuple(validation.libraries), interop=False), lambda _: None
    )
    combined_plan = replace(
        default_plan,
        benchmarks=[
            *(_warmed_longer(benchmark, earlier) for benchmark in default_plan.benchmarks),
            *default_plan.benchmarks,
        ],
        profile=default_plan.profile.model_copy(
            update={"rounds": _ROUNDS, "extra_rounds": 0, "cold_rounds": 0}
        ),
    )
    with RunWriter(new_folder(out)) as writer:
        LocalExecutor(lambda _: None).execute(combined_plan, writer)


def _warmed_longer(benchmark: Benchmark, earlier: Results) -> Benchmark:
    """Return a copy with ten times the warm-up that the benchmark actually took."""
    warmup_seconds = fmean(
        sum(block.total_ns for block in series.warmup) / 1e9
        for operation in benchmark.operations
        for series in earlier.measurements[benchmark.id, operation].series
    )
    return replace(
        benchmark,
        id=replace(benchmark.id, library=f"{benchmark.id.library}@warmed-longer"),
        worker=benchmark.worker.model_copy(
            update={"warmup_seconds": _WARMUP_FACTOR * warmup_seconds}
        ),
    )
