"""A table for a README: few columns, with units, ratios to a baseline, and what was measured on."""

from collections.abc import Iterator, Sequence

from serdemark.advice.recommendation import Candidates
from serdemark.records.base import ROUND_TRIP_OPERATIONS
from serdemark.records.manifest import Manifest
from serdemark.report import findings, formatting, layout
from serdemark.results.quality import quality_of
from serdemark.results.result import BenchmarkResults, by_scenario
from serdemark.results.statistics import ratio
from serdemark.results.summary import Results
from serdemark.spec import require_among


def lines(results: Results, whole: Results, baseline: str | None) -> Iterator[str]:
    """The baseline is a library of the whole run, or else each language's standard JSON."""
    measured = {row.id.library for row in whole.measured}
    require_among("library", [baseline] if baseline else [], measured, "this run")
    manifest, every = results.run.manifest, by_scenario(whole.measured)
    for scenario, benchmarks in by_scenario(results.measured).items():
        bases = Candidates(every[scenario], whole).baselines
        if baseline:
            named = [own for own in every[scenario] if own.id.library == baseline]
            bases = dict.fromkeys(manifest.workers, named[0]) if named else {}
        yield _table(benchmarks, bases, baseline or "its language's standard JSON", manifest)
    yield from (f"- {layout.escape(line)}\n" for line in _notes(results))


def _table(
    benchmarks: Sequence[BenchmarkResults],
    bases: dict[str, BenchmarkResults],
    name: str,
    manifest: Manifest,
) -> str:
    def cells(own: BenchmarkResults) -> Iterator[str]:
        yield formatting.label(own.first, manifest)
        yield own.first.version or ""
        yield from (
            formatting.duration(t.value) if (t := own.time(op)) else ""
            for op in ROUND_TRIP_OPERATIONS
        )
        yield formatting.size(own.first.size_bytes)
        yield _against(own, bases.get(own.id.language))

    first = benchmarks[0].first
    ordered = sorted(benchmarks, key=lambda own: own.first.round_trip_ns or float("inf"))
    header = ["Library", "Version", "Write", "Read", "Size", f"Write and read, against {name}"]
    rows = [list(map(layout.escape, cells(own))) for own in ordered]
    average = "Mean" if first.id.gc == "included" else "Median"
    caption = f"{average} times for {formatting.payload(first)}, through the {first.id.api} API:"
    table = layout.markdown(list(map(layout.escape, header)), rows, left=(0, 1, 5))
    return f"{layout.escape(caption)}\n\n{table}\n\n"


def _against(own: BenchmarkResults, base: BenchmarkResults | None) -> str:
    time, then = own.round_trip(), base.round_trip() if base else None
    if base is None or time is None or then is None:
        return ""
    if own.id == base.id:
        return "the baseline"
    differs = ratio(time, then).verdict in ("faster", "slower")
    return formatting.against(time.value, then.value) if differs else "tied"


def _notes(results: Results) -> Iterator[str]:
    manifest, rows = results.run.manifest, results.measured
    yield f"{formatting.provenance(manifest)}, on one core under {manifest.machine.system}"
    yield f"Runtimes: {', '.join(sorted({row.id.runtime for row in rows})) or 'none'}."
    yield from findings.interruptions(results)
    yield from map(formatting.collections, sorted({row.id.gc for row in rows}))
    yield from formatting.caveat_notes(rows)
    for flag, meaning in findings.doubts(results).items():
        names = dict.fromkeys(row.id.library for row in rows if flag in row.flags)
        yield f"{formatting.joined(list(names))}: {meaning}."
    if missing := sorted({row.id.library for row in results.rows if row.status != "ok"}):
        yield f"Not measured: {formatting.joined(missing)}."
    if quality := quality_of(results):
        yield f"Quality: {quality.grade}. {quality.facts}"
