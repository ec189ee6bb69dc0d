"""Select the charts of a run, and the content of each. `drawing` renders them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, product
from operator import attrgetter
from statistics import median_low
from typing import get_args

from serdemark.advice.recommendation import best_by_language
from serdemark.iterables import group_by, unique
from serdemark.records.base import COMBINED, ROUND_TRIP_OPERATIONS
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
from serdemark.results.quality import quality_of
from serdemark.results.result import BenchmarkResults, Result, by_benchmark
from serdemark.results.summary import Results
from serdemark.spec import Api, BenchmarkId

_COPY_NOTE = "The copy is from and to your own classes, for a library that has classes of its own."
_APIS: tuple[Api, ...] = ("bytes", "stream", "text")
_TimeGetter = Callable[[BenchmarkResults], float | None]
_MAX_CURVES = 20
_AXES = {"ns": "time", "bytes": "size"}


def charts_for(results: Results) -> list[Chart]:
    builder = _ChartBuilder(results)
    charts: list[Chart] = []
    for rows in _grouped(results.measured, lambda row: row.id.scenario._replace(api="bytes")):
        charted = [row for row in rows if row.operation not in COMBINED.values()]
        charts += map(builder.operation, _grouped(charted, lambda row: (row.id.api, row.operation)))
        round_trip_rows = [row for row in rows if row.operation in ROUND_TRIP_OPERATIONS]
        charts += map(builder.language, _grouped(round_trip_rows, lambda row: row.id.language))
        charts += builder.metrics(round_trip_rows)
        charts += builder.batches(round_trip_rows)
        for api_rows in _grouped(rows, lambda row: row.id.api):
            benchmarks = list(filter(BenchmarkResults.round_trip, by_benchmark(api_rows)))
            charts += builder.round_trips(benchmarks)
            charts += builder.overview(benchmarks)
            charts += builder.load(benchmarks)
    round_trip_rows = [row for row in results.measured if row.operation in ROUND_TRIP_OPERATIONS]
    for rows in _grouped(
        round_trip_rows, lambda row: (row.id.scenario._replace(scale=1), row.id.language)
    ):
        if len({row.id.scale for row in rows}) > 1:
            charts.append(builder.scaling(rows))
    return list(_with_unique_names(charts))


def _with_unique_names(charts: Iterable[Chart]) -> Iterator[Chart]:
    """Number the charts whose file names would collide, as those of `a b` and `a_b` do."""
    used: set[str] = set()
    for chart in charts:
        candidates = chain([chart.name], (f"{chart.name}-{number}" for number in count(2)))
        name = next(name for name in candidates if name.casefold() not in used)
        used.add(name.casefold())
        yield replace(chart, name=name)


def _grouped(rows: Iterable[Result], key: Callable[[Result], Hashable]) -> list[list[Result]]:
    return list(group_by(rows, key).values())


def _library(row: Result) -> tuple[str, str]:
    return row.id.library, row.id.runtime_name


def _first_api_benchmarks(rows: Iterable[Result]) -> list[BenchmarkResults]:
    return [by_benchmark(library_rows)[0] for library_rows in _grouped(rows, _library)]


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


def _total_ns(benchmark: BenchmarkResults) -> float:
    time = benchmark.round_trip(with_copy=True)
    return time.value if time else 0


def _time_panel(title: str, benchmarks: Sequence[BenchmarkResults], ns_of: _TimeGetter) -> Panel:
    def bar(benchmark: BenchmarkResults) -> Bar | None:
        ns = ns_of(benchmark)
        is_flagged = any(row.flags for row in benchmark.by_operation.values())
        return Bar(ns, formatting.duration(ns) + " *" * is_flagged) if ns else None

    return Panel(title, list(map(bar, benchmarks)))


class _ChartBuilder:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._manifest = results.run.manifest
        self._quality = quality_of(results)

    def operation(self, rows: Sequence[Result]) -> RowChart:
        """Return the chart of one operation, with all languages together."""
        first = rows[0]
        rows = sorted(rows, key=lambda row: row.time_ns or 0)
        operation_title = formatting.OPERATIONS[first.operation]
        return RowChart(
            name=self._name(first.id, first.operation, _api(first)),
            title=f"{operation_title}: {self._payload(first)}, {first.id.api} API",
            notes=self._time_notes(rows),
            rows=list(map(self._row, rows)),
            panels=[Panel("", list(map(_candle, rows)))],
            quantity="time",
        )

    def round_trips(self, benchmarks: Sequence[BenchmarkResults]) -> Iterator[RowChart]:
        """Yield the chart of every library's round trip and copy, and then its summary."""
        if not benchmarks:
            return
        first = benchmarks[0].first
        ordered = sorted(benchmarks, key=_total_ns)
        panels = [_time_panel("write and read", ordered, attrgetter("first.round_trip_ns"))]
        if any(benchmark.copy_ns for benchmark in ordered):
            panels.append(_time_panel("the copy", ordered, attrgetter("copy_ns")))
            panels.append(_time_panel("together", ordered, _total_ns))
        yield RowChart(
            name=self._name(first.id, "round-trip", _api(first)),
            title=f"Round trip: {self._payload(first)}, {first.id.api} API",
            notes=[_COPY_NOTE, *self._sum_notes(ordered)],
            rows=[self._row(benchmark.first) for benchmark in ordered],
            panels=panels,
            quantity="time",
        )
        pairs = sorted(
            best_by_language(benchmarks, self._results), key=lambda pair: _total_ns(pair[0])
        )
        shown = unique(chain.from_iterable(pairs))
        if not shown:
            return
        sizes = [benchmark.first.size_bytes or 0 for benchmark in shown]
        yield RowChart(
            name=self._name(first.id, "summary", _api(first)),
            title=f"Summary: {self._payload(first)}",
            notes=[
                "Each language's best choice, and below it its usual JSON library.",
                "Times count any copy from and to your own classes.",
                *self._sum_notes(shown),
            ],
            rows=[self._row(benchmark.first) for benchmark in shown],
            panels=[
                _time_panel("Write and read", shown, _total_ns),
                Panel("Size", [Bar(size, formatting.size(size)) for size in sizes], "size"),
            ],
            quantity="time",
            shares_axis=False,
            is_small=True,
        )

    def language(self, rows: Sequence[Result]) -> RowChart:
        """Return the chart of one language, with its operations and APIs side by side."""
        first = rows[0]
        cells = {(_library(row), row.id.api, row.operation): row for row in rows}
        libraries = [library_rows[0] for library_rows in _grouped(rows, _library)]
        libraries.sort(key=Result.round_trip_order)
        panels = []
        for api, operation in product(_APIS, ROUND_TRIP_OPERATIONS):
            panel_rows = (cells.get((_library(row), api, operation)) for row in libraries)
            panels.append(Panel(f"{operation}, {api}", list(map(_candle, panel_rows))))
        return RowChart(
            name=self._name(first.id, first.id.language),
            title=f"{self._manifest.workers[first.id.language].title}: {self._payload(first)}",
            notes=["Sorted by round trip.", *self._time_notes(rows)],
            rows=list(map(self._row, libraries)),
            panels=[panel for panel in panels if any(panel.marks)],
            quantity="time",
        )

    def metrics(self, rows: Sequence[Result]) -> Iterator[RowChart]:
        """Yield the charts that the table of metrics names, for each library's first API."""
        benchmarks = _first_api_benchmarks(rows)
        for name in dict.fromkeys(metric.chart for metric in METRICS.values() if metric.chart):
            metrics = [metric for metric in METRICS.values() if metric.chart == name]
            yield from self._bars(name, metrics, benchmarks)

    def _bars(
        self, name: str, metrics: Sequence[Metric], benchmarks: Sequence[BenchmarkResults]
    ) -> Iterator[RowChart]:
        """Yield a bar chart with a panel for each metric, or for each operation of one."""
        first_metric = metrics[0]
        per_operation = first_metric.per_operation
        headings = ROUND_TRIP_OPERATIONS if per_operation else [metric.title for metric in metrics]

        def bars(benchmark: BenchmarkResults) -> list[Bar | None]:
            if first_metric.per_operation:
                rows = map(benchmark.by_operation.get, ROUND_TRIP_OPERATIONS)
                return [_bar(row, first_metric) for row in rows]
            return [_bar(benchmark.first, metric) for metric in metrics]

        def order(benchmark: BenchmarkResults) -> tuple[bool, float]:
            counted = bars(benchmark) if first_metric.per_operation else bars(benchmark)[:1]
            total = sum(bar.value for bar in counted if bar)
            return None in counted, total if first_metric.lower_is_better else -total

        shown = sorted((benchmark for benchmark in benchmarks if any(bars(benchmark))), key=order)
        if shown:
            panels = list(map(Panel, headings, zip(*map(bars, shown), strict=True)))
            firsts = [benchmark.first for benchmark in shown]
            title = f"{name.capitalize()} in {first_metric.unit}"
            title = first_metric.title if per_operation else title
            yield RowChart(
                name=self._name(firsts[0].id, name),
                title=f"{title}: {self._payload(firsts[0])}",
                notes=[*self._unmeasured_notes(benchmarks, shown), *self._common_notes(firsts)],
                rows=list(map(self._row, firsts)),
                panels=[panel for panel in panels if any(panel.marks)],
                quantity=_AXES.get(first_metric.unit, first_metric.label),
                shares_axis=first_metric.per_operation,
                direction=first_metric.direction,
            )

    def batches(self, rows: Sequence[Result]) -> Iterator[CurveChart]:
        """Yield the chart of each format's compressed size against the batch size."""
        shown = messages.typical(_first_api_benchmarks(rows))
        curves = [
            Curve(
                f"{row.library.format} ({row.id.library}), from {formatting.size(row.size_bytes)}",
                codec,
                [entry[1:3] for entry in row.compressed if entry.codec == codec],
            )
            for row, codec in product(shown, get_args(Codec))
        ]
        if shown:
            yield CurveChart(
                name=self._name(shown[0].id, "batches"),
                title=f"Compressed size, by the size of a batch: {formatting.payload(shown[0])}"
                + formatting.gc_suffix(shown[0].id, self._manifest),
                notes=[messages.BATCH_NOTE, formatting.provenance(self._manifest)],
                curves=curves,
                x_axis="batch",
            )

    def overview(self, benchmarks: Sequence[BenchmarkResults]) -> Iterator[RowChart]:
        """Yield the candles of each language's best choice, best JSON library and usual one."""
        in_json = [benchmark for benchmark in benchmarks if benchmark.format == "json"]
        pairs = [
            pair
            for pool in (benchmarks, in_json)
            if pool
            for pair in best_by_language(pool, self._results)
        ]
        picks = sorted(unique(chain.from_iterable(pairs)), key=_total_ns)
        shown = list(chain.from_iterable(group_by(picks, lambda pick: pick.id.language).values()))
        if not shown:
            return
        first = shown[0].first
        columns = {
            title: [
                pick.by_operation.get(COMBINED[operation], pick.by_operation[operation])
                for pick in shown
            ]
            for title, operation in zip(("Write", "Read"), ROUND_TRIP_OPERATIONS, strict=True)
        }
        notes = ["Each language's best choice, its best JSON library, and its usual one."]
        if copiers := [pick for pick in shown if pick.copy_ns]:
            is_counted = all(COMBINED["serialize"] in pick.by_operation for pick in copiers)
            notes.append(
                f"The copy from and to generated classes is {'' if is_counted else 'not '}counted."
            )
        yield RowChart(
            name=self._name(first.id, "overview", _api(first)),
            title=f"Across languages: {self._payload(first)}",
            notes=[*notes, *self._time_notes([*chain.from_iterable(columns.values())])],
            rows=[self._row(pick.first) for pick in shown],
            panels=[Panel(title, list(map(_candle, rows))) for title, rows in columns.items()],
            quantity="time",
            is_small=True,
        )

    def load(self, benchmarks: Sequence[BenchmarkResults]) -> Iterator[CurveChart]:
        """Yield the chart of throughput against threads. Of many libraries, it shows the best."""
        shown = [benchmark for benchmark in benchmarks if benchmark.first.under_load]
        notes = ["Each line counts any copy from or to your own classes."]
        if len(shown) > _MAX_CURVES:
            shown = unique(chain.from_iterable(best_by_language(shown, self._results)))
            notes.append("It shows each language's best choice and its usual JSON library.")
        curves = []
        for benchmark, operation in product(shown, ROUND_TRIP_OPERATIONS):
            results = benchmark.load_results(operation, with_copy=True)
            if points := [
                (result.threads, rate) for result in results if (rate := result.messages_per_second)
            ]:
                is_flagged = any(
                    result.flags
                    for row in benchmark.by_operation.values()
                    for result in row.under_load
                )
                curves.append(
                    Curve(
                        self._row(benchmark.first).label + " *" * is_flagged, operation, [*points]
                    )
                )
        if curves:
            first = shown[0].first
            notes.append("* The CPUs were not quiet, or were siblings of one core.")
            yield CurveChart(
                name=self._name(first.id, "load", _api(first)),
                title=f"Throughput under load: {self._payload(first)}",
                notes=[*notes, *self._common_notes([benchmark.first for benchmark in shown])],
                curves=curves,
                x_axis="threads",
            )

    def scaling(self, rows: Sequence[Result]) -> CurveChart:
        """Return the chart of one language's times against the output's size, by scale."""
        first = rows[0].id
        curves = [
            Curve(
                self._row(curve_rows[0]).label,
                curve_rows[0].operation,
                sorted((row.size_bytes or 0, row.time_ns or 0) for row in curve_rows),
            )
            for curve_rows in _grouped(rows, lambda row: (_library(row), row.operation))
        ]
        gc = formatting.gc_suffix(first, self._manifest)
        scenario = f"{first.dataset}, {first.mode}, {first.api} API{gc}"
        title = self._manifest.workers[first.language].title
        return CurveChart(
            name=self._name(replace(first, scale=1), "scaling", first.language, _api(rows[0])),
            title=f"Time against size in {title}: {scenario}",
            notes=self._common_notes(rows),
            curves=curves,
        )

    def _name(self, benchmark: BenchmarkId, *parts: str) -> str:
        """Return a chart's file name, which starts with what distinguishes its scenario."""
        return formatting.file_name(
            benchmark.dataset,
            f"x{benchmark.scale}" if benchmark.scale > 1 else "",
            "each" if benchmark.mode == "each" else "",
            f"gc-{benchmark.gc}" if formatting.gc_suffix(benchmark, self._manifest) else "",
            *parts,
        )

    def _payload(self, row: Result) -> str:
        """Name the payload with its size: as JSON, or else as this row's format has it."""
        rows = [other for other in self._results.measured if other.id.scenario == row.id.scenario]
        name = "json" if "json" in {other.library.format for other in rows} else row.library.format
        size = median_low(other.size_bytes or 0 for other in rows if other.library.format == name)
        format_name = "JSON" if name == "json" else name
        gc = formatting.gc_suffix(row.id, self._manifest)
        return f"{formatting.payload(row)}{gc}, {formatting.size(size)} as {format_name}"

    def _sum_notes(self, benchmarks: Sequence[BenchmarkResults]) -> list[str]:
        rows = [row for benchmark in benchmarks for row in benchmark.by_operation.values()]
        return [note for note in self._time_notes(rows) if not note.startswith("†")]

    def _row(self, row: Result) -> Row:
        worker = self._manifest.workers[row.id.language]
        return Row(formatting.label(row, self._manifest), worker.title, worker.colour)

    def _unmeasured_notes(
        self, benchmarks: Sequence[BenchmarkResults], shown: Sequence[BenchmarkResults]
    ) -> Iterator[str]:
        missing = {benchmark.id.language for benchmark in benchmarks}
        missing -= {benchmark.id.language for benchmark in shown}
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
        if self._quality and self._quality.grade == "poor":
            notes.append("The run's quality is poor. Do not rank by it.")
        return [*notes, *self._common_notes(rows)]

    def _common_notes(self, rows: Sequence[Result]) -> list[str]:
        return [*formatting.caveat_notes(rows), formatting.provenance(self._manifest)]
