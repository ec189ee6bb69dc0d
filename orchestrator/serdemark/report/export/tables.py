"""The flat tables that `serdemark export` prints and `serdemark.load` returns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, fields
from typing import Any, NamedTuple

from serdemark.advice.cost import Cost, cost_of
from serdemark.advice.recommendation import Choice, Recommendation
from serdemark.report import formatting
from serdemark.results.comparison import Comparison
from serdemark.results.interop import AbilityResult
from serdemark.results.measurements import Compressed
from serdemark.results.metrics import METRICS
from serdemark.results.result import Result, by_benchmark
from serdemark.results.samples import samples_of
from serdemark.results.statistics import Ohlc
from serdemark.results.summary import Results
from serdemark.spec import BenchmarkId

Row = dict[str, Any]

_ID_KEYS = ("library", "runtime", "dataset", "scale", "api", "mode", "gc")
_RELEASED_KEYS = """
language library version runtime format dataset scale operation api mode gc status timestamps reason
flags processes samples batch low_ns open_ns median_ns close_ns high_ns mean_ns size_bytes
interval_low_ns interval_high_ns rank process_ns process_spreads quiet_share collections messages
items per_item_ns round_trip_ns megabytes_per_second allocated_bytes allocations cold_ns
cold_calls_ns characters zlib_bytes zlib_compress_ns zlib_decompress_ns zstd_bytes zstd_compress_ns
zstd_decompress_ns
"""
"""These columns keep their order for those who read a CSV by position. New ones follow them."""
_CASE_KEYS = list(
    dict.fromkeys([*_RELEASED_KEYS.split(), "differs", "unmaintained", *METRICS, "worst_rank"])
)
_CANDLE_KEYS = [f"{mark}_ns" for mark in Ohlc._fields]

OPTIONAL_NUMBERS = [
    *(own.name for own in fields(Result) if own.type in (int | None, float | None)),
    *_CANDLE_KEYS,
    *METRICS,
]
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

    more = ("operation", "process", "block", "quiet", "counted", "collections", "batch", "ns")
    return Table((*_ID_KEYS, *more, *(["origin"] if results.run.origins else [])), rows())


def interop(results: Results) -> Table:
    keys = (
        "dataset scale mode api format writer writer_runtime reader reader_runtime outcome detail"
    )
    return _zipped(
        keys,
        (
            (
                *(
                    row.writer.dataset,
                    row.writer.scale,
                    row.writer.mode,
                    row.writer.api,
                    row.format,
                ),
                *(row.writer.library, row.writer.runtime, row.reader.library, row.reader.runtime),
                *(row.outcome, row.detail),
            )
            for row in results.interop
        ),
    )


def abilities(results: Results) -> Table:
    return Table([own.name for own in fields(AbilityResult)], map(asdict, results.abilities))


def compression(results: Results) -> Table:
    """Return a row for each benchmark, codec and size of a batch."""
    firsts = (own.first for own in by_benchmark(results.measured))
    rows = (
        _identity(row.id) | {"format": row.library.format} | own._asdict()
        for row in firsts
        for own in row.compressed
    )
    return Table((*_ID_KEYS, "format", *Compressed._fields), rows)


def recommendations(every: Sequence[Recommendation], rate: float | None = None) -> Table:
    """Return a row for each format that is recommended, in the order of each recommendation."""

    def costs(own: Recommendation, choice: Choice) -> Iterator[float | None]:
        if rate:
            cost = cost_of(choice.pair, rate)
            then = cost_of(own.baseline, rate) if own.baseline else None
            yield from (rate, *cost)
            yield then.cores - cost.cores if then else None
            yield then.bytes_per_day - cost.bytes_per_day if then else None

    def values(own: Recommendation, choice: Choice) -> tuple[object, ...]:
        question, pair, against = own.question, choice.pair, own.against_baseline(choice)
        members = [member for team in choice.teams for member in (*team.writers, *team.readers)]
        return (
            *own.scenario,
            *(question.writer, question.reader, question.with_copy),
            *(choice.format, choice.works_for_all, choice in own.fastest, choice in own.smallest),
            *(pair.writer.id.library, pair.reader.id.library, pair.time.value, pair.size_bytes),
            *((round(against.value, 4), against.verdict) if against else (None, None)),
            [team.writers[0].id.library for team in choice.teams if team.writers],
            [team.readers[0].id.library for team in choice.teams if team.readers],
            sorted({m.id.library for m in members if m.first.library.unmaintained}),
            list(
                dict.fromkeys(
                    formatting.caveats(pair.writer.first.library)
                    + formatting.caveats(pair.reader.first.library)
                )
            ),
            *costs(own, choice),
        )

    keys = """dataset scale mode gc api from to with_copy format works_for_all fastest smallest
    writer reader time_ns size_bytes baseline_ratio baseline_verdict writers readers unmaintained
    differs"""
    if rate:
        keys += f" messages_per_second {' '.join(Cost._fields)} cores_saved bytes_per_day_saved"
    return _zipped(keys, (values(own, choice) for own in every for choice in own.choices))


def changes(comparison: Comparison) -> Table:
    """Return a row for each result that two runs have in common."""
    more = "operation old_ns new_ns ratio ratio_low ratio_high verdict reason"
    return _zipped(
        " ".join([*_ID_KEYS, more]),
        (
            (
                *_identity(own.new.id).values(),
                *(own.new.operation, own.old.time_ns, own.new.time_ns),
                own.ratio and own.ratio.value,
                *((own.ratio and own.ratio.interval) or (None, None)),
                *(own.verdict, own.reason),
            )
            for own in comparison.changes
        ),
    )


def _identity(benchmark: BenchmarkId) -> Row:
    return {key: getattr(benchmark, key) for key in _ID_KEYS}


def _zipped(keys: str, rows: Iterable[Sequence[object]]) -> Table:
    names = keys.split()
    return Table(names, (dict(zip(names, row, strict=True)) for row in rows))
