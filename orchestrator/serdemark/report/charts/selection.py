"""Decide which charts a run gets, and what each shows. `drawing` draws them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import product
from statistics import median_low
from typing import get_args

from serdemark.advice.recommendation import Candidates, fastest_by_language
from serdemark.records.base import ROUND_TRIP_OPERATIONS
from serdemark.records.events import Codec
from serdemark.report import formatting
from serdemark.report.charts.model import (
    Bar,
    Candle,
    Chart,
    Curve,
    CurveChart,
    Panel,
    Row,
    RowChart,
)
from serdemark.report.text import messages
from serdemark.results.metrics import METRICS, Metric
from serdemark.results.result import BenchmarkResults, Result, by_benchmark
from serdemark.results.summary import Results
from serdemark.spec import Api

_COPY = "The copy is from and to your own classes, for a library that has classes of its own."
_APIS: tuple[Api, ...] = ("bytes", "stream", "text")
_AXES = {"ns": "time", "bytes": "size"}


def charts_for(results: Results) -> list[Chart]:
    planner = _Planner(results)
    charts: list[Chart] = []
    for rows in _grouped(results.measured, lambda row: row.id.scenario._replace(api="bytes")):
        charts += map(planner.operation, _grouped(rows, lambda row: (row.id.api, row.operation)))
        both = [row for row in rows if row.operation in ROUND_TRIP_OPERATIONS]
        charts += map(planner.language, _grouped(both, lambda row: row.id.language))
        charts += planner.metrics(both)
        charts += planner.batches(both)
        for own in _grouped(rows, lambda row: row.id.api):
            charts += planner.round_trips([b for b in by_benchmark(own) if b.round_trip()])
    both = [row for row in results.measured if row.operation in ROUND_TRIP_OPERATIONS]
    for rows in _grouped(both, lambda row: (row.id.scenario._replace(scale=1), row.id.language)):
        if len({row.id.scale for row in rows}) > 1:
            charts.append(planner.scaling(rows))
    return charts


def _grouped(rows: Iterable[Result], key: Callable[[Result], Hashable]) -> list[list[Result]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return list(groups.values())


def _library(row: Result) -> tuple[str, str]:
    return row.id.library, row.id.runtime_name


def _api(row: Result) -> str:
    return "" if row.id.api == "bytes" else row.id.api


def _candle(row: Result | None) -> Candle | None:
    if row is None or row.candle is None:
        return None
    signs = ("†" if row.batch != 1 else "") + ("*" if row.flags else "")
    return Candle(row.candle, f"{formatting.duration(row.time_ns)} {signs}".rstrip())


def _bar(row: Result | None, metric: Metric) -> Bar | None:
    value = row.metrics[metric.key] if row else None
    return None if value is None else Bar(value, formatting.amount(value, metric.unit))


def _whole_ns(own: BenchmarkResults) -> float:
    return (own.first.round_trip_ns or 0) + (own.copy_ns or 0)


def _time(own: BenchmarkResults, ns: float | None) -> Bar | None:
    is_flagged = any(row.flags for row in own.by_operation.values())
    return Bar(ns, formatting.duration(ns) + " *" * is_flagged) if ns else None


class _Planner:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._manifest = results.run.manifest

    def operation(self, rows: Sequence[Result]) -> RowChart:
        """One operation, with all languages together."""
        first = rows[0]
        rows = sorted(rows, key=lambda row: row.time_ns or 0)
        what = formatting.OPERATIONS[first.operation]
        return RowChart(
            name=formatting.slug(first.id, first.operation, _api(first)),
            title=f"{what}: {self._payload(first)}, {first.id.api} API",
            notes=self._time_notes(rows),
            rows=list(map(self._row, rows)),
            panels=[Panel("", list(map(_candle, rows)))],
            quantity="time",
        )

    def round_trips(self, benchmarks: Sequence[BenchmarkResults]) -> Iterator[RowChart]:
        """Every library's round trip with the cost of its copy, and then a summary of that."""
        if not benchmarks:
            return
        first = benchmarks[0].first
        ordered = sorted(benchmarks, key=_whole_ns)
        panels = [Panel("write and read", [_time(own, own.first.round_trip_ns) for own in ordered])]
        if any(own.copy_ns for own in ordered):
            panels.append(Panel("the copy", [_time(own, own.copy_ns) for own in ordered]))
            panels.append(Panel("together", [_time(own, _whole_ns(own)) for own in ordered]))
        yield RowChart(
            name=formatting.slug(first.id, "round-trip", _api(first)),
            title=f"Round trip: {self._payload(first)}, {first.id.api} API",
            notes=[_COPY, *self._sum_notes(ordered)],
            rows=[self._row(own.first) for own in ordered],
            panels=panels,
            quantity="time",
        )
        standard = Candidates(benchmarks, self._results).baselines
        best = {name: own[0] for name, own in fastest_by_language(benchmarks).items()}
        languages = sorted(best, key=lambda name: _whole_ns(best[name]))
        both = (own for name in languages for own in (best[name], standard.get(name)) if own)
        shown = list(dict.fromkeys(both))
        sizes = [own.first.size_bytes or 0 for own in shown]
        yield RowChart(
            name=formatting.slug(first.id, "summary", _api(first)),
            title=f"Summary: {self._payload(first)}",
            notes=[
                "Each language's fastest library, and below it its built-in JSON library, or else "
                "its fastest for JSON.",
                "Times count any copy from and to your own classes.",
                *self._sum_notes(shown),
            ],
            rows=[self._row(own.first) for own in shown],
            panels=[
                Panel("Write and read", [_time(own, _whole_ns(own)) for own in shown]),
                Panel("Size", [Bar(size, formatting.size(size)) for size in sizes], "size"),
            ],
            quantity="time",
            shares_axis=False,
            is_small=True,
        )

    def language(self, rows: Sequence[Result]) -> RowChart:
        """One language, with its operations and APIs side by side."""
        first = rows[0]
        cells = {(_library(row), row.id.api, row.operation): row for row in rows}
        libraries = [own[0] for own in _grouped(rows, _library)]
        libraries.sort(
            key=lambda row: (row.round_trip_ns is None, row.round_trip_ns or row.time_ns)
        )
        panels = [
            Panel(
                f"{name}, {api}", [_candle(cells.get((_library(r), api, name))) for r in libraries]
            )
            for api, name in product(_APIS, ROUND_TRIP_OPERATIONS)
        ]
        return RowChart(
            name=formatting.slug(first.id, first.id.language),
            title=f"{self._manifest.workers[first.id.language].title}: {self._payload(first)}",
            notes=["Sorted by round trip.", *self._time_notes(rows)],
            rows=list(map(self._row, libraries)),
            panels=[panel for panel in panels if any(panel.marks)],
            quantity="time",
        )

    def metrics(self, rows: Sequence[Result]) -> Iterator[RowChart]:
        """The charts that the table of metrics names, through the first API of each library."""
        benchmarks = [by_benchmark(own)[0] for own in _grouped(rows, _library)]
        for name in dict.fromkeys(metric.chart for metric in METRICS.values() if metric.chart):
            metrics = [metric for metric in METRICS.values() if metric.chart == name]
            yield from self._bars(name, metrics, benchmarks)

    def _bars(
        self, name: str, metrics: Sequence[Metric], benchmarks: Sequence[BenchmarkResults]
    ) -> Iterator[RowChart]:
        """A metric that differs by operation gets a panel for each. Others get one panel each."""
        lead = metrics[0]
        headings = (
            ROUND_TRIP_OPERATIONS if lead.per_operation else [metric.title for metric in metrics]
        )

        def bars(own: BenchmarkResults) -> list[Bar | None]:
            if lead.per_operation:
                return [
                    _bar(own.by_operation.get(operation), lead)
                    for operation in ROUND_TRIP_OPERATIONS
                ]
            return [_bar(own.first, metric) for metric in metrics]

        def order(own: BenchmarkResults) -> tuple[bool, float]:
            counted = bars(own) if lead.per_operation else bars(own)[:1]
            total = sum(bar.value for bar in counted if bar)
            return None in counted, total if lead.lower_is_better else -total

        shown = sorted((own for own in benchmarks if any(bars(own))), key=order)
        if shown:
            panels = [Panel(t, [bars(own)[at] for own in shown]) for at, t in enumerate(headings)]
            firsts = [own.first for own in shown]
            title = lead.title if lead.per_operation else f"{name.capitalize()} in {lead.unit}"
            yield RowChart(
                name=formatting.slug(firsts[0].id, name),
                title=f"{title}: {self._payload(firsts[0])}",
                notes=[*self._left_out(benchmarks, shown), *self._common_notes(firsts)],
                rows=list(map(self._row, firsts)),
                panels=[panel for panel in panels if any(panel.marks)],
                quantity=_AXES.get(lead.unit, lead.label),
                shares_axis=lead.per_operation,
                direction=lead.direction,
            )

    def batches(self, rows: Sequence[Result]) -> Iterator[CurveChart]:
        """Each format's size against the number of messages that are compressed together."""
        shown = messages.typical([by_benchmark(own)[0] for own in _grouped(rows, _library)])
        curves = [
            Curve(
                f"{row.library.format} ({row.id.library}), from {formatting.size(row.size_bytes)}",
                codec,
                [own[1:3] for own in row.compressed if own.codec == codec],
            )
            for row, codec in product(shown, get_args(Codec))
        ]
        if shown:
            yield CurveChart(
                name=formatting.slug(shown[0].id, "batches"),
                title=f"Compressed size, by the size of a batch: {formatting.payload(shown[0])}",
                notes=[messages.BATCH_NOTE, formatting.provenance(self._manifest)],
                curves=curves,
                across="batch",
            )

    def scaling(self, rows: Sequence[Result]) -> CurveChart:
        """One language's times against the size of the output, over several scales."""
        first = rows[0].id
        curves = [
            Curve(
                self._row(own[0]).label,
                own[0].operation,
                sorted((row.size_bytes or 0, row.time_ns or 0) for row in own),
            )
            for own in _grouped(rows, lambda row: (_library(row), row.operation))
        ]
        each = "each" if first.mode == "each" else ""
        title = self._manifest.workers[first.language].title
        return CurveChart(
            name=formatting.file_name(
                first.dataset, each, "scaling", first.language, _api(rows[0])
            ),
            title=f"Time against size in {title}: {first.dataset}, {first.mode}, {first.api} API",
            notes=self._common_notes(rows),
            curves=curves,
        )

    def _payload(self, row: Result) -> str:
        """Name the payload with its size: as JSON, or else as this row's format has it."""
        rows = [own for own in self._results.measured if own.id.scenario == row.id.scenario]
        name = "json" if any(own.library.format == "json" for own in rows) else row.library.format
        size = median_low(own.size_bytes or 0 for own in rows if own.library.format == name)
        format_name = "JSON" if name == "json" else name
        return f"{formatting.payload(row)}, {formatting.size(size)} as {format_name}"

    def _sum_notes(self, benchmarks: Sequence[BenchmarkResults]) -> list[str]:
        rows = [row for own in benchmarks for row in own.by_operation.values()]
        return [note for note in self._time_notes(rows) if not note.startswith("†")]

    def _row(self, row: Result) -> Row:
        worker = self._manifest.workers[row.id.language]
        colour = formatting.colour(row.id.language, self._manifest)
        return Row(formatting.label(row, self._manifest), worker.title, colour)

    def _left_out(
        self, every: Sequence[BenchmarkResults], shown: Sequence[BenchmarkResults]
    ) -> Iterator[str]:
        missing = {own.id.language for own in every} - {own.id.language for own in shown}
        if titles := sorted(self._manifest.workers[language].title for language in missing):
            yield f"This was not measured in {formatting.joined(titles)}."

    def _time_notes(self, rows: Sequence[Result]) -> list[str]:
        blocks = "Quiet blocks only" if self._results.is_filtered else "All blocks, quiet or not"
        notes = [f"{blocks}; garbage collections {rows[0].id.gc}."]
        if rows[0].id.gc == "included":
            notes.append("The times and the order are those of the means.")
        if any(row.batch != 1 for row in rows):
            notes.append("† A sample is the mean of a batch of calls, so its candle is narrower.")
        if flags := sorted({flag for row in rows for flag in row.flags}):
            notes.append(f"* Flagged: {', '.join(flags)}.")
        return [*notes, *self._common_notes(rows)]

    def _common_notes(self, rows: Sequence[Result]) -> list[str]:
        return [*formatting.caveat_notes(rows), formatting.provenance(self._manifest)]
