"""The table of a run's results, as text."""

from collections.abc import Iterator, Sequence
from itertools import product

from serdemark.records.base import ROUND_TRIP_OPERATIONS
from serdemark.records.manifest import Manifest
from serdemark.report import findings, formatting, layout
from serdemark.report.text import interop, load, messages
from serdemark.results.metrics import METRICS
from serdemark.results.quality import quality_of
from serdemark.results.ranks import fastest_benchmarks
from serdemark.results.result import BenchmarkResults, by_scenario
from serdemark.results.summary import Results
from serdemark.text import printable

_VERBS = {"serialize": "write", "deserialize": "read"}


def render(results: Results) -> str:
    scenarios = by_scenario(results.measured)
    sections = [*_listed("These cannot carry this data:", findings.lossy(results))]
    for key in sorted(scenarios):
        benchmarks = sorted(
            scenarios[key], key=lambda benchmark: benchmark.first.round_trip_order()
        )
        sections.append(_table(benchmarks, results.run.manifest))
        sections += messages.tails(benchmarks, results.run.manifest)
        sections += messages.batches(benchmarks, results.run.manifest)
        sections += load.table(benchmarks, results.run.manifest)
    sections += _problems(results)
    sections += _listed("These took fewer samples:", list(findings.shortened(results)))
    sections += interop.overview(results)
    return "\n\n".join([*sections, "\n".join(map(printable, _notes(results)))])


def _listed(heading: str, lines: Sequence[str]) -> Iterator[str]:
    if lines:
        yield "\n  ".join([heading, *map(printable, lines)])


def _table(benchmarks: Sequence[BenchmarkResults], manifest: Manifest) -> str:
    first = benchmarks[0].first
    rows = [list(_cells(benchmark, manifest)) for benchmark in benchmarks]
    header, cells = [title for title, _ in rows[0]], [[text for _, text in row] for row in rows]
    average = "mean" if first.id.gc == "included" else "median"
    title = printable(f"{formatting.heading(first, manifest)}: {average} times")
    table = layout.plain(header, cells, left=(0, len(header) - 1))
    return "\n".join([title, table, *_overtakings(benchmarks, manifest)])


def _cells(benchmark: BenchmarkResults, manifest: Manifest) -> Iterator[tuple[str, str]]:
    """Yield each column's heading, with this benchmark's cell."""
    yield "library", formatting.label(benchmark.first, manifest)
    for operation in ROUND_TRIP_OPERATIONS:
        row = benchmark.by_operation.get(operation)
        yield operation, formatting.duration(row.time_ns if row else None)
        yield "±", f"{row.margin:.0%}" if row and row.margin is not None else ""
        yield "rank", formatting.rank(row) if row else ""
    round_trip_ns, items = benchmark.first.round_trip_ns, benchmark.first.items
    open_row = benchmark.by_operation.get("open")
    yield "round trip", formatting.duration(round_trip_ns)
    per_item_ns = round_trip_ns / items if round_trip_ns and items else None
    yield "per item", formatting.duration(per_item_ns)
    yield "+ copy", formatting.duration(benchmark.copy_ns)
    yield "open", formatting.duration(open_row.time_ns if open_row else None)
    for metric in (metric for metric in METRICS.values() if "terminal" in metric.tables):
        if not metric.per_operation:
            yield metric.label, formatting.amount(benchmark.first.metrics[metric.key], metric.unit)
            continue
        for operation in ROUND_TRIP_OPERATIONS:
            row = benchmark.by_operation.get(operation)
            value = row.metrics[metric.key] if row else None
            yield f"{metric.label} {_VERBS[operation]}", formatting.amount(value, metric.unit)
    flags = {flag for row in benchmark.by_operation.values() for flag in row.flags}
    yield "flags", ", ".join(sorted(flags))


def _overtakings(benchmarks: Sequence[BenchmarkResults], manifest: Manifest) -> Iterator[str]:
    """Report where counting the copy replaces all of a language's fastest libraries."""
    languages = sorted({benchmark.id.language for benchmark in benchmarks})
    for operation, language in product(ROUND_TRIP_OPERATIONS, languages):
        rivals = [benchmark for benchmark in benchmarks if benchmark.id.language == language]
        before = fastest_benchmarks(rivals, operation, with_copy=False)
        after = fastest_benchmarks(rivals, operation, with_copy=True)
        if before and set(before).isdisjoint(after):
            old, new = (formatting.name(leaders[0].id, manifest) for leaders in (before, after))
            yield f"With the copy added, {new} overtakes {old} at {operation}."


def _problems(results: Results) -> Iterator[str]:
    for status in ("failed", "lossy", "unavailable", "unsupported", "skipped"):
        scenarios: dict[tuple[str, str], dict[str, None]] = {}
        for row in (row for row in results.rows if row.status == status):
            key = (formatting.name(row.id, results.run.manifest), row.reason or "")
            api = "" if row.id.api == "bytes" else f", {row.id.api}"
            gc = formatting.gc_suffix(row.id, results.run.manifest)
            scenarios.setdefault(key, {})[formatting.scenario(row) + api + gc] = None
        lines = []
        for (name, reason), labels in scenarios.items():
            lines.append(f"{name} on {'; '.join(labels)}: {reason}")
        yield from _listed(f"{status.capitalize()}, so not ranked:", lines)


def _notes(results: Results) -> Iterator[str]:
    measured = results.measured
    yield formatting.provenance(results.run.manifest)
    yield from findings.conditions(results)
    if any(row.rank for row in measured):
        yield "±: the 95% interval, from the spread between processes."
        yield "rank: 2–4 is somewhere among those places, which the run cannot tell apart."
    if any(row.operation == "from_plain" for row in measured):
        yield "+ copy: from and to plain types, for a library that has classes of its own."
    if any(row.compressed for row in measured):
        yield "zstd alone: the bytes after each output is compressed by itself, at level 3."
    yield from formatting.caveat_notes(measured)
    yield from findings.unmaintained(measured)
    yield from (f"{flag}: {meaning}." for flag, meaning in findings.doubts(results).items())
    if quality := quality_of(results):
        yield quality.summary
