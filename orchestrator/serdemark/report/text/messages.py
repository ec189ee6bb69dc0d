"""What only messages have: their size in compressed batches, and their tails."""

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
    """Return for each format a library with batches and its most common size, the largest first."""
    by_format: dict[str, list[Result]] = {}
    for own in benchmarks:
        if own.first.in_batches and "serialize" in own.by_operation:
            by_format.setdefault(own.first.library.format, []).append(own.first)
    chosen = []
    for rows in by_format.values():
        usual = min(multimode(row.size_bytes or 0 for row in rows))
        alike = (row for row in rows if row.size_bytes == usual)
        chosen.append(min(alike, key=lambda row: not row.library.does_standard_job))
    return sorted(chosen, key=lambda row: -(row.size_bytes or 0))


def batches(benchmarks: Sequence[BenchmarkResults], manifest: Manifest) -> Iterator[str]:
    """Yield the table of sizes: zstd at each size of a batch, and the others at the largest."""
    rows = typical(benchmarks)
    if not rows:
        return
    largest = rows[0].compressed[-1].messages_per_batch
    keys = [own[:2] for own in rows[0].compressed if own.codec == "zstd" or own[1] == largest]
    keys.sort(key=lambda key: key[0] != "zstd")
    header = ["format", "as written", *(f"{codec}, {size:,}" for codec, size in keys), "library"]
    cells = []
    for row in rows:
        found = {own[:2]: own.bytes_per_message for own in row.compressed}
        sizes = map(formatting.count, [row.size_bytes, *map(found.get, keys)])
        cells.append([row.library.format, *sizes, formatting.name(row.id, manifest)])
    table = layout.plain(header, cells, left=(0, len(header) - 1))
    yield f"Bytes a message, by the codec and the messages in a batch\n{table}\n{BATCH_NOTE}"


def tails(benchmarks: Sequence[BenchmarkResults], manifest: Manifest) -> Iterator[str]:
    """Yield the table of each library's percentiles."""

    def cells(own: BenchmarkResults) -> Iterator[str]:
        yield formatting.name(own.id, manifest)
        for row in map(own.by_operation.get, ROUND_TRIP_OPERATIONS):
            metrics = row.metrics if row else {}
            yield from (formatting.duration(metrics.get(f"{name}_ns")) for name in PERCENTILES)
            yield formatting.count(metrics.get("tail_collections"))
        yield from (formatting.count(own.first.metrics[f"{name}_bytes"]) for name in PERCENTILES)

    if shown := [own for own in benchmarks if own.first.metrics["max_bytes"] is not None]:
        first, *rest = PERCENTILES
        header = ["library"]
        for verb in ("write", "read"):
            header += [f"{verb} {first}", *rest, "collections"]
        table = layout.plain([*header, f"bytes {first}", *rest], [[*cells(own)] for own in shown])
        is_timed = any(own.first.metrics["tail_calls"] for own in shown)
        yield f"Single messages\n{table}" + (f"\n{_TAIL_NOTE}" if is_timed else "")
