"""The table of a run's results, as text."""

from collections.abc import Iterator, Sequence

from serdemark.records.base import ROUND_TRIP_OPERATIONS, Operation
from serdemark.records.manifest import Manifest
from serdemark.report import findings, formatting, layout
from serdemark.report.text import interop, messages
from serdemark.results.metrics import METRICS
from serdemark.results.quality import quality_of
from serdemark.results.result import BenchmarkResults, by_scenario
from serdemark.results.summary import Results
from serdemark.text import printable

_VERBS = {"serialize": "write", "deserialize": "read"}


def render(results: Results) -> str:
    scenarios = by_scenario(results.measured)
    sections = [*_listed("These cannot carry this data:", findings.lossy(results))]
    for key in sorted(scenarios):
        benchmarks = sorted(scenarios[key], key=_round_trip_order)
        sections.append(_table(benchmarks, results.run.manifest))
        sections += messages.tails(benchmarks, results.run.manifest)
        sections += messages.batches(benchmarks, results.run.manifest)
    sections += _problems(results)
    sections += _listed("These took fewer samples:", list(findings.shortened(results)))
    sections += interop.overview(results)
    return "\n\n".join([*sections, "\n".join(map(printable, _notes(results)))])


def _listed(heading: str, lines: Sequence[str]) -> Iterator[str]:
    if lines:
        yield "\n  ".join([heading, *map(printable, lines)])


def _round_trip_order(own: BenchmarkResults) -> tuple[bool, float]:
    return own.first.round_trip_ns is None, own.first.round_trip_ns or own.first.time_ns or 0


def _table(benchmarks: Sequence[BenchmarkResults], manifest: Manifest) -> str:
    first = benchmarks[0].first
    rows = [list(_cells(own, manifest)) for own in benchmarks]
    header, cells = [title for title, _ in rows[0]], [[text for _, text in row] for row in rows]
    average = "mean" if first.id.gc == "included" else "median"
    return "\n".join(
        [
            printable(f"{formatting.payload(first)}, {first.id.api} API: {average} times"),
            layout.plain(header, cells, left=(0, len(header) - 1)),
            *_overtakings(benchmarks, manifest),
        ]
    )


def _cells(own: BenchmarkResults, manifest: Manifest) -> Iterator[tuple[str, str]]:
    """Yield each column's heading, with this benchmark's cell."""
    yield "library", formatting.label(own.first, manifest)
    for operation in ROUND_TRIP_OPERATIONS:
        row = own.by_operation.get(operation)
        yield operation, formatting.duration(row.time_ns if row else None)
        yield "±", f"{row.margin:.0%}" if row and row.margin is not None else ""
        yield "rank", formatting.rank(row) if row else ""
    trip, items, opening = own.first.round_trip_ns, own.first.items, own.by_operation.get("open")
    yield "round trip", formatting.duration(trip)
    yield "per item", formatting.duration(trip / items if trip and items else None)
    yield "+ copy", formatting.duration(own.copy_ns)
    yield "open", formatting.duration(opening.time_ns if opening else None)
    for metric in (metric for metric in METRICS.values() if "terminal" in metric.tables):
        if not metric.per_operation:
            yield metric.label, formatting.amount(own.first.metrics[metric.key], metric.unit)
            continue
        for operation in ROUND_TRIP_OPERATIONS:
            row = own.by_operation.get(operation)
            value = row.metrics[metric.key] if row else None
            yield f"{metric.label} {_VERBS[operation]}", formatting.amount(value, metric.unit)
    yield "flags", ", ".join(sorted({f for row in own.by_operation.values() for f in row.flags}))


def _overtakings(benchmarks: Sequence[BenchmarkResults], manifest: Manifest) -> Iterator[str]:
    """Say where a language's fastest library is another one once the copy is counted."""

    def fastest(language: str, operation: Operation, with_copy: bool) -> str:
        times = {
            formatting.name(own.id, manifest): time.value
            for own in benchmarks
            if own.id.language == language and (time := own.time(operation, with_copy=with_copy))
        }
        return min(times, key=lambda name: times[name], default="")

    for operation in ROUND_TRIP_OPERATIONS:
        for language in sorted({own.id.language for own in benchmarks}):
            alone, copying = (fastest(language, operation, copy) for copy in (False, True))
            if alone != copying:
                yield f"With the copy added, {copying} overtakes {alone} at {operation}."


def _problems(results: Results) -> Iterator[str]:
    for status in ("failed", "lossy", "unavailable", "unsupported", "skipped"):
        scenarios: dict[tuple[str, str], dict[str, None]] = {}
        for row in (row for row in results.rows if row.status == status):
            key = (formatting.name(row.id, results.run.manifest), row.reason or "")
            api = "" if row.id.api == "bytes" else f", {row.id.api}"
            scenarios.setdefault(key, {})[formatting.scenario(row) + api] = None
        lines = [f"{name} on {'; '.join(at)}: {reason}" for (name, reason), at in scenarios.items()]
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
        yield f"Quality: {quality.grade}. {quality.facts} {quality.advice}"
