"""The tables that only messages have: sizes in compressed batches, and tail percentiles."""

from collections.abc import Iterator, Sequence
from statistics import multimode

from serdemark.records.base import ROUND_TRIP_OPERATIONS
from serdemark.records.manifest import Manifest
from serdemark.report import formatting, layout
from serdemark.results.result import BenchmarkResults, Result
from serdemark.results.tails import PERCENTILES

BATCH_NOTE = (
    "A batch is consecutive messages, joined and compressed together. Each format is shown by a "
    "library whose size is the usual one for it."
)
_TAIL_NOTE = (
    "Each call was timed by itself, with collections included. The maximum also holds any "
    "interruption by the system. A blank had too few calls, or is too short for the clock."
)


def typical(benchmarks: Sequence[BenchmarkResults]) -> list[Result]:
    """Return for each format a library with batches and its modal size, the largest first."""
    by_format: dict[str, list[Result]] = {}
    for benchmark in benchmarks:
        if benchmark.first.in_batches and "serialize" in benchmark.by_operation:
            by_format.setdefault(benchmark.first.library.format, []).append(benchmark.first)
    representatives = []
    for rows in by_format.values():
        modal_size = min(multimode(row.size_bytes or 0 for row in rows))
        modal_rows = (row for row in rows if row.size_bytes == modal_size)
        representatives.append(min(modal_rows, key=lambda row: not row.library.does_standard_job))
    return sorted(representatives, key=lambda row: -(row.size_bytes or 0))


def batches(benchmarks: Sequence[BenchmarkResults], manifest: Manifest) -> Iterator[str]:
    """Yield the table of sizes: zstd at every batch size, and the other codecs at the largest."""
    rows = typical(benchmarks)
    if not rows:
        return
    largest = rows[0].compressed[-1].messages_per_batch
    all_keys = (entry[:2] for entry in rows[0].compressed)
    keys = [(codec, size) for codec, size in all_keys if codec == "zstd" or size == largest]
    keys.sort(key=lambda key: key[0] != "zstd")
    header = ["format", "as written", *(f"{codec}, {size:,}" for codec, size in keys), "library"]
    cells = []
    for row in rows:
        sizes_by_key = {entry[:2]: entry.bytes_per_message for entry in row.compressed}
        sizes = map(formatting.count, [row.size_bytes, *map(sizes_by_key.get, keys)])
        cells.append([row.library.format, *sizes, formatting.name(row.id, manifest)])
    table = layout.plain(header, cells, left=(0, len(header) - 1))
    yield f"Bytes a message, by the codec and the messages in a batch\n{table}\n{BATCH_NOTE}"


def tails(benchmarks: Sequence[BenchmarkResults], manifest: Manifest) -> Iterator[str]:
    """Yield the table of each library's percentiles."""

    def cells(benchmark: BenchmarkResults) -> Iterator[str]:
        yield formatting.name(benchmark.id, manifest)
        for row in map(benchmark.by_operation.get, ROUND_TRIP_OPERATIONS):
            metrics = row.metrics if row else {}
            yield from (formatting.duration(metrics.get(f"{name}_ns")) for name in PERCENTILES)
            yield formatting.count(metrics.get("tail_collections"))
        for name in PERCENTILES:
            yield formatting.count(benchmark.first.metrics[f"{name}_bytes"])

    shown = [
        benchmark for benchmark in benchmarks if benchmark.first.metrics["max_bytes"] is not None
    ]
    if shown:
        first, *rest = PERCENTILES
        header = ["library"]
        for verb in ("write", "read"):
            header += [f"{verb} {first}", *rest, "collections"]
        rows = [list(cells(benchmark)) for benchmark in shown]
        table = layout.plain([*header, f"bytes {first}", *rest], rows)
        is_timed = any(benchmark.first.metrics["tail_calls"] for benchmark in shown)
        yield f"Single messages\n{table}" + (f"\n{_TAIL_NOTE}" if is_timed else "")
