"""The flat tables that `serdemark export` prints and `serdemark.load` returns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, fields
from typing import Any, NamedTuple

from serdemark.advice.choice import Choice
from serdemark.advice.cost import message_in_transit
from serdemark.advice.decision import estimate
from serdemark.advice.options import AdviceOptions
from serdemark.advice.recommendation import Recommendation, compare
from serdemark.iterables import unique
from serdemark.report import formatting
from serdemark.results.comparison import Change, Comparison
from serdemark.results.interop import AbilityResult, InteropResult
from serdemark.results.load import LoadResult
from serdemark.results.measurements import Compressed
from serdemark.results.metrics import METRICS
from serdemark.results.result import Result, by_benchmark
from serdemark.results.samples import samples_of
from serdemark.results.statistics import Ohlc, ratio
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
_CASE_KEYS = unique(
    [
        *_POSITIONAL_KEYS.split(),
        "differs",
        "unmaintained",
        *METRICS,
        "worst_rank",
        "unsafe",
        "fixed_schema",
    ]
)
_CHOICE_KEYS = """
dataset scale mode gc api from to with_copy format works_for_all fastest smallest writer reader
time_ns size_bytes baseline_ratio baseline_verdict writers readers unmaintained differs
"""
_COST_KEYS = """
messages_per_second writer_cores reader_cores bytes_per_second bytes_per_day
compressed_bytes_per_day cores_saved bytes_per_day_saved codec messages_per_batch compress_cores
decompress_cores cores sent_bytes_per_day stored_bytes monthly_cost sent_bytes_per_day_saved
stored_bytes_saved monthly_cost_saved cost_threads peak_resident_bytes
"""
_LOAD_KEYS = """
operation threads sharing flags reason messages_per_second scaling cpu_ns_per_message
interval_low_ns interval_high_ns peak_resident_bytes
"""
_ELIGIBILITY_KEYS = "unsafe eligible objections runtimes baseline rounds_times"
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
            "unsafe": row.library.unsafe or None,
            "fixed_schema": row.library.fixed_schema,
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
                        "background_ns": block.background_ns,
                    }
                    yield from (shared | {"ns": ns} for ns in block.ns)

    keys = ["operation", "process", "block", "quiet", "counted", "collections", "batch", "ns"]
    return Table(
        (*_ID_KEYS, *keys, *(["origin"] if results.run.origins else []), "background_ns"), rows()
    )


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
    """Return a row for each benchmark, codec and size of a batch.

    It has the benchmark's own times, and the pooled ones that its cost is from.
    """
    cost_keys = "kafka_bytes_per_message", "cost_compress_ns", "cost_decompress_ns"

    def flat(row: Result, entry: Compressed) -> Row:
        framed = (
            other.bytes_per_message for other in row.in_kafka if other[:3] == (*entry[:2], False)
        )
        options = AdviceOptions(codec=entry.codec, batch=entry.messages_per_batch)
        message = message_in_transit(row, options)
        costs = next(framed, None), message.compress_ns, message.decompress_ns
        values = {"format": row.library.format, **entry._asdict()}
        return _identity(row.id) | values | dict(zip(cost_keys, costs, strict=True))

    rows = (
        flat(row, entry)
        for row in (benchmark.first for benchmark in by_benchmark(results.measured))
        for entry in results.measurements[row.id, row.operation].compressed()
    )
    return Table((*_ID_KEYS, "format", *Compressed._fields, *cost_keys), rows)


def load(results: Results) -> Table:
    """Return a row for each benchmark, operation and number of threads."""

    def values(row: Result, result: LoadResult) -> tuple[object, ...]:
        interval = [round(ns, 2) for ns in result.interval] if result.interval else [None, None]
        return (
            *_identity(row.id).values(),
            *(row.operation, result.threads, result.sharing, list(result.flags), result.reason),
            *(result.messages_per_second, result.scaling, result.cpu and result.cpu.value),
            *(*interval, result.peak_resident_bytes),
        )

    rows = (values(row, result) for row in results.measured for result in row.under_load)
    return _zipped(" ".join([*_ID_KEYS, _LOAD_KEYS]), rows)


def recommendations(recommendations: Sequence[Recommendation], options: AdviceOptions) -> Table:
    """Return a row for each format that works, in the order of each recommendation."""
    keys = (
        _CHOICE_KEYS.split()
        + (_COST_KEYS.split() if options.rate else [])
        + _ELIGIBILITY_KEYS.split()
    )
    rows = (
        _choice_row(advice, choice) | (_cost_row(advice, choice) if options.rate else {})
        for advice in recommendations
        for choice in advice.choices
    )
    return Table(keys, ({key: row.get(key) for key in keys} for row in rows))


def _choice_row(advice: Recommendation, choice: Choice) -> Row:
    baseline, objections = advice.baseline, advice.chooser.candidates.objections
    writer = choice.writers[0]
    reader = next((pick for pick in choice.readers if pick != writer), writer)
    libraries = {benchmark.id.library: benchmark.first.library for benchmark in choice.benchmarks}
    return advice.scenario._asdict() | {
        "from": writer.role.language,
        "to": reader.role.language,
        "with_copy": choice.with_copy,
        "format": choice.format,
        "works_for_all": advice.works_for_all(choice),
        "fastest": choice in advice.fastest,
        "smallest": choice in advice.smallest,
        "writer": writer.benchmark.id.library,
        "reader": reader.benchmark.id.library,
        "time_ns": choice.time.value,
        "size_bytes": choice.size_bytes,
        "baseline_ratio": baseline and round(ratio(choice.time, baseline.time).value, 4),
        "baseline_verdict": baseline and compare(choice, baseline),
        "writers": [pick.benchmark.id.library for pick in choice.writers],
        "readers": [pick.benchmark.id.library for pick in choice.readers],
        "unmaintained": sorted(name for name, library in libraries.items() if library.unmaintained),
        "differs": unique(
            label for library in libraries.values() for label in formatting.caveats(library)
        ),
        "unsafe": sorted(name for name, library in libraries.items() if library.unsafe),
        "eligible": choice.is_eligible,
        "objections": unique(
            name for benchmark in choice.benchmarks for name in objections(benchmark)
        ),
        "runtimes": [benchmark.id.runtime_name for benchmark in choice.benchmarks],
        "baseline": [benchmark.id.library for benchmark in baseline.benchmarks] if baseline else [],
        "rounds_times": bool(advice.time_rounders(choice)),
    }


def _cost_row(advice: Recommendation, choice: Choice) -> Row:
    option = estimate(advice, choice)
    row = option.cost._asdict() | {
        "messages_per_second": option.rate,
        "codec": option.transport.codec,
        "messages_per_batch": option.transport.batch,
    }
    if advice.baseline:
        baseline = estimate(advice, advice.baseline)
        saving = option.saving_over(baseline)
        row |= {f"{key}_saved": value for key, value in saving._asdict().items()}
        row["bytes_per_day_saved"] = baseline.cost.bytes_per_day - option.cost.bytes_per_day
    return row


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
