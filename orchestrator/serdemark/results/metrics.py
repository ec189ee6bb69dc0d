"""The table of metrics other than the timed operations.

The terminal, the charts, the page and the exports all read it, so a new entry reaches each.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import Literal

from serdemark.records.events import Codec
from serdemark.results import tails
from serdemark.results.measurements import Measurements

Unit = Literal["ns", "bytes", "count", "MB/s"]
Table = Literal["terminal", "page"]


@dataclass(frozen=True)
class Metric:
    """A measured quantity. `key` names it in exports, and `label` in tables.

    `measure` returns None if it is unknown. A metric that is `per_operation` differs between
    writing and reading. Metrics with the same `chart` are drawn side by side in the chart of that
    name, under their `title`.
    """

    key: str
    label: str
    unit: Unit
    measure: Callable[[Measurements], float | None]
    per_operation: bool = False
    lower_is_better: bool = True
    tables: tuple[Table, ...] = ("terminal", "page")
    chart: str | None = None
    title: str = ""
    benchstat_unit: str | None = None

    @property
    def direction(self) -> str:
        return "less is better" if self.lower_is_better else "more is better"


def _per_item_ns(measurements: Measurements) -> float | None:
    is_mode_each = measurements.planned.id.mode == "each"
    calls = measurements.planned.calls_per_operation
    return round(measurements.time_ns / calls, 2) if is_mode_each else None


def _megabytes_per_second(measurements: Measurements) -> float | None:
    size, ns = measurements.size_bytes, round(measurements.time_ns, 2)
    return round(1e3 * size / ns, 2) if measurements.is_writing_or_reading and size and ns else None


def _compression(codec: Codec, level: int, tables: tuple[Table, ...]) -> Iterator[Metric]:
    yield Metric(
        f"{codec}_bytes",
        f"{codec} alone",
        "bytes",
        lambda measurements: measurements.compressed_bytes(codec),
        tables=tables,
        chart="size",
        title=f"each output alone, after {codec} {level}",
    )
    for step in ("compress", "decompress"):
        measure = partial(Measurements.compression_ns, codec=codec, step=step)

        yield Metric(f"{codec}_{step}_ns", f"{codec} {step}", "ns", measure, tables=())


def _tails() -> Iterator[Metric]:
    for name, percent in tails.PERCENTILES.items():
        yield Metric(
            f"{name}_ns",
            name,
            "ns",
            partial(tails.time_ns, percent=percent),
            per_operation=True,
            tables=("page",),
            chart=name if name == "p99" else None,
            title="The time that 99% of single calls stay within",
        )
    for name, percent in tails.PERCENTILES.items():
        size = partial(tails.size_bytes, percent=percent)
        yield Metric(f"{name}_bytes", f"{name} bytes", "bytes", size, tables=())
    for key, count in (("calls", tails.call_count), ("collections", tails.collection_count)):
        yield Metric(f"tail_{key}", key, "count", count, per_operation=True, tables=())


_METRICS = [
    Metric(
        "size_bytes",
        "bytes",
        "bytes",
        lambda measurements: measurements.size_bytes,
        chart="size",
        title="as written",
        benchstat_unit="wire-B",
    ),
    Metric(
        "characters",
        "characters",
        "count",
        lambda measurements: measurements.per_output(
            process.characters for process in measurements.processes
        ),
        tables=(),
    ),
    *_compression("zlib", 6, tables=()),
    *_compression("zstd", 3, tables=("terminal", "page")),
    Metric("per_item_ns", "per item", "ns", _per_item_ns, per_operation=True, tables=()),
    Metric(
        "megabytes_per_second",
        "throughput",
        "MB/s",
        _megabytes_per_second,
        per_operation=True,
        lower_is_better=False,
        tables=(),
    ),
    Metric(
        "allocated_bytes",
        "allocated",
        "bytes",
        lambda measurements: measurements.per_operation(
            (series.allocated_bytes, series.counted_calls) for series in measurements.series
        ),
        per_operation=True,
        tables=("page",),
        chart="memory",
        title="Bytes allocated",
        benchstat_unit="B/op",
    ),
    Metric(
        "allocations",
        "allocations",
        "count",
        lambda measurements: measurements.per_operation(
            (series.allocations, series.counted_calls) for series in measurements.series
        ),
        per_operation=True,
        tables=(),
        benchstat_unit="allocs/op",
    ),
    Metric(
        "cold_ns",
        "cold",
        "ns",
        lambda measurements: (
            median(measurements.cold_calls_ns) if measurements.cold_calls_ns else None
        ),
        per_operation=True,
        chart="cold",
        title="First call in a fresh process, with set-up",
    ),
    *_tails(),
]
METRICS = {metric.key: metric for metric in _METRICS}
