"""The flat tables that `serdemark export` prints and `serdemark.load` returns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, fields
from typing import Any, NamedTuple

from serdemark.advice.cost import Cost, cost_of
from serdemark.advice.recommendation import Choice, Recommendation
from serdemark.iterables import unique
from serdemark.report import formatting
from serdemark.results.comparison import Change, Comparison
from serdemark.results.interop import AbilityResult, InteropResult
from serdemark.results.measurements import Compressed
from serdemark.results.metrics import METRICS
from serdemark.results.result import Result, by_benchmark
from serdemark.results.samples import samples_of
from serdemark.results.statistics import Ohlc
from serdemark.results.summary import Results
from serdemark.spec import BenchmarkId

Row = dict[str, Any]

_ID_KEYS = ("library", "runtime", "dataset", "scale", "api", "mode", "gc")
_POSITIONAL_KEYS = """
language library version runtime format dataset scale operation api mode gc status timestamps reason
flags processes samples batch low_ns open_ns median_ns close_ns high_ns mean_ns size_bytes
interval_low_ns interval_high_ns rank process_ns process_spreads quiet_share collections messages
items per_item_ns round_trip_ns megabytes_per_second allocated_bytes allocations cold_ns
cold_calls_ns characters zlib_bytes zlib_compress_ns zlib_decompress_ns zstd_bytes zstd_compress_ns
zstd_decompress_ns
"""
"""These columns keep their order for those who read a CSV by position. New ones follow them."""
_CASE_KEYS = unique([*_POSITIONAL_KEYS.split(), "differs", "unmaintained", *METRICS, "worst_rank"])
_CANDLE_KEYS = [f"{mark}_ns" for mark in Ohlc._fields]

_NUMBER_KEYS = [field.name for field in fields(Result) if field.type in (int | None, float | None)]
OPTIONAL_NUMBERS = [*_NUMBER_KEYS, *_CANDLE_KEYS, *METRICS]
"""The keys of `cases` that hold a number or nothing."""


class Table(NamedTuple):
    keys: Sequence[str]
    rows: Iterable[Row]


def cases(results: Results) -> Table:
    """Return a row for each operation of each benchmark."""

    def flat(row: Result) -> Row:
        values = {
            **vars(row),
            **_identity(row.id),
            **dict(zip(_CANDLE_KEYS, row.candle or (), strict=False)),
            **row.metrics,
            "language": row.id.language,
            "format": row.library.format,
            "timestamps": row.library.timestamps,
            "differs": formatting.caveats(row.library),
            "unmaintained": row.library.unmaintained or None,
        }
        return {key: values.get(key) for key in _CASE_KEYS}

    return Table(_CASE_KEYS, map(flat, results.rows))


def samples(results: Results) -> Table:
    """Return a row for each sample. There are millions, so each is made when it is read."""

    def rows() -> Iterator[Row]:
        for row in results.measured:
            for process in samples_of(row, results):
                for number, block in enumerate(process.blocks):
                    shared = _identity(row.id) | {
                        "operation": row.operation,
                        "process": process.round,
                        "block": number,
                        "quiet": block.quiet,
                        "counted": block.use == "counted",
                        "collections": block.collections,
                        "batch": block.batch,
                        "origin": process.origin,
                    }
                    yield from (shared | {"ns": ns} for ns in block.ns)

    keys = ["operation", "process", "block", "quiet", "counted", "collections", "batch", "ns"]
    return Table((*_ID_KEYS, *keys, *(["origin"] if results.run.origins else [])), rows())


def interop(results: Results) -> Table:
    def values(row: InteropResult) -> tuple[object, ...]:
        writer, reader = row.writer, row.reader
        scenario = writer.dataset, writer.scale, writer.mode, writer.api
        ends = writer.library, writer.runtime, reader.library, reader.runtime
        return *scenario, row.format, *ends, row.outcome, row.detail

    keys = "dataset scale mode api format writer writer_runtime reader reader_runtime"
    return _zipped(f"{keys} outcome detail", map(values, results.interop))


def abilities(results: Results) -> Table:
    return Table([column.name for column in fields(AbilityResult)], map(asdict, results.abilities))


def compression(results: Results) -> Table:
    """Return a row for each benchmark, codec and size of a batch."""
    first_rows = (benchmark.first for benchmark in by_benchmark(results.measured))
    rows = (
        _identity(row.id) | {"format": row.library.format} | entry._asdict()
        for row in first_rows
        for entry in row.compressed
    )
    return Table((*_ID_KEYS, "format", *Compressed._fields), rows)


def recommendations(recommendations: Sequence[Recommendation], rate: float | None = None) -> Table:
    """Return a row for each format that is recommended, in the order of each recommendation."""

    def costs(advice: Recommendation, choice: Choice) -> Iterator[float | None]:
        if rate:
            cost = cost_of(choice.pair, rate)
            baseline = cost_of(advice.baseline, rate) if advice.baseline else None
            yield from (rate, *cost)
            yield baseline.cores - cost.cores if baseline else None
            yield baseline.bytes_per_day - cost.bytes_per_day if baseline else None

    def values(advice: Recommendation, choice: Choice) -> tuple[object, ...]:
        system, pair, against = advice.system, choice.pair, advice.against_baseline(choice)
        members = [member for pick in choice.picks for member in (*pick.writers, *pick.readers)]
        return (
            *advice.scenario,
            *(system.writer, system.reader, system.with_copy),
            *(
                choice.format,
                choice.works_for_all,
                choice in advice.fastest,
                choice in advice.smallest,
            ),
            *(pair.writer.id.library, pair.reader.id.library, pair.time.value, pair.size_bytes),
            *((round(against.value, 4), against.verdict) if against else (None, None)),
            [pick.writers[0].id.library for pick in choice.picks if pick.writers],
            [pick.readers[0].id.library for pick in choice.picks if pick.readers],
            sorted({member.id.library for member in members if member.first.library.unmaintained}),
            list(
                dict.fromkeys(
                    formatting.caveats(pair.writer.first.library)
                    + formatting.caveats(pair.reader.first.library)
                )
            ),
            *costs(advice, choice),
        )

    keys = """dataset scale mode gc api from to with_copy format works_for_all fastest smallest
    writer reader time_ns size_bytes baseline_ratio baseline_verdict writers readers unmaintained
    differs"""
    if rate:
        keys += f" messages_per_second {' '.join(Cost._fields)} cores_saved bytes_per_day_saved"
    rows = (values(advice, choice) for advice in recommendations for choice in advice.choices)
    return _zipped(keys, rows)


def changes(comparison: Comparison) -> Table:
    """Return a row for each result that two runs have in common."""

    def values(change: Change) -> tuple[object, ...]:
        old, new, ratio = change.old, change.new, change.ratio
        interval = (ratio and ratio.interval) or (None, None)
        times = old.time_ns, new.time_ns, ratio and ratio.value, *interval
        return *_identity(new.id).values(), new.operation, *times, change.verdict, change.reason

    change_keys = "operation old_ns new_ns ratio ratio_low ratio_high verdict reason"
    return _zipped(" ".join([*_ID_KEYS, change_keys]), map(values, comparison.changes))


def _identity(benchmark: BenchmarkId) -> Row:
    return {key: getattr(benchmark, key) for key in _ID_KEYS}


def _zipped(keys: str, rows: Iterable[Sequence[object]]) -> Table:
    names = keys.split()
    return Table(names, (dict(zip(names, row, strict=True)) for row in rows))
