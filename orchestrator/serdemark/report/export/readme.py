"""A compact table for a README, with units, ratios to a baseline, and the machine."""

import math
from collections.abc import Iterator, Sequence

from serdemark.advice.candidates import usual_json
from serdemark.iterables import group_by
from serdemark.records.base import ROUND_TRIP_OPERATIONS
from serdemark.records.manifest import Manifest
from serdemark.report import findings, formatting, layout
from serdemark.report.text.advice_sentences import OUTCOMES
from serdemark.results.quality import quality_of
from serdemark.results.result import BenchmarkResults, by_scenario
from serdemark.results.statistics import ratio
from serdemark.results.summary import Results
from serdemark.spec import require_among


def lines(results: Results, all_results: Results, baseline: str | None) -> Iterator[str]:
    """Yield the tables. The baseline is a library of the unfiltered run, or the usual JSON."""
    measured = {row.id.library for row in all_results.measured}
    require_among("library", [baseline] if baseline else [], measured, "this run")
    manifest, all_benchmarks = results.run.manifest, by_scenario(all_results.measured)
    for scenario, benchmarks in by_scenario(results.measured).items():
        baselines = usual_json(all_benchmarks[scenario], manifest)
        if baseline:
            by_library = group_by(all_benchmarks[scenario], lambda benchmark: benchmark.id.library)
            named = by_library.get(baseline)
            baselines = dict.fromkeys(manifest.workers, named[0]) if named else {}
        yield _table(benchmarks, baselines, baseline or "its language's usual JSON", manifest)
    yield from (f"- {layout.escape(line)}\n" for line in _notes(results))


def _table(
    benchmarks: Sequence[BenchmarkResults],
    baselines: dict[str, BenchmarkResults],
    name: str,
    manifest: Manifest,
) -> str:
    def cells(benchmark: BenchmarkResults) -> Iterator[str]:
        yield formatting.label(benchmark.first, manifest)
        yield benchmark.first.version or ""
        for time in map(benchmark.time, ROUND_TRIP_OPERATIONS):
            yield formatting.duration(time.value) if time else ""
        yield formatting.size(benchmark.first.size_bytes)
        yield _against(benchmark, baselines.get(benchmark.id.language))

    first = benchmarks[0].first
    ordered = sorted(benchmarks, key=lambda benchmark: benchmark.first.round_trip_ns or math.inf)
    header = ["Library", "Version", "Write", "Read", "Size", f"Write and read, against {name}"]
    rows = [list(map(layout.escape, cells(benchmark))) for benchmark in ordered]
    average = "Mean" if first.id.gc == "included" else "Median"
    caption = f"{average} times for {formatting.heading(first, manifest)}:"
    table = layout.markdown(list(map(layout.escape, header)), rows, left=(0, 1, 5))
    return f"{layout.escape(caption)}\n\n{table}\n\n"


def _against(benchmark: BenchmarkResults, baseline: BenchmarkResults | None) -> str:
    time, baseline_time = benchmark.round_trip(), baseline.round_trip() if baseline else None
    if baseline is None or time is None or baseline_time is None:
        return ""
    if benchmark.id == baseline.id:
        return "the baseline"
    outcome = ratio(time, baseline_time).outcome
    return OUTCOMES.get(outcome) or formatting.against(time.value, baseline_time.value)


def _notes(results: Results) -> Iterator[str]:
    manifest, rows = results.run.manifest, results.measured
    yield f"{formatting.provenance(manifest)}, on one core under {manifest.machine.system}"
    yield f"Runtimes: {', '.join(sorted({row.id.runtime for row in rows})) or 'none'}."
    yield from findings.interruptions(results)
    yield from [formatting.collections(row.id.gc for row in rows)] if rows else []
    yield from formatting.caveat_notes(rows)
    for flag, meaning in findings.doubts(results).items():
        names = dict.fromkeys(row.id.library for row in rows if flag in row.flags)
        yield f"{formatting.joined(list(names))}: {meaning}."
    if missing := sorted({row.id.library for row in results.rows if row.status != "ok"}):
        yield f"Not measured: {formatting.joined(missing)}."
    if quality := quality_of(results):
        yield f"Quality: {quality.grade}. {quality.facts}"
