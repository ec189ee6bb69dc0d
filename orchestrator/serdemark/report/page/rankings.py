"""Who beats whom, as data, so that the page can rank under any filter without statistics."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any, get_args

from serdemark.advice.recommendation import Candidates, Pair
from serdemark.records.base import ROUND_TRIP_OPERATIONS, Operation
from serdemark.results.ranks import beaten_by
from serdemark.results.result import BenchmarkResults
from serdemark.results.statistics import ratios

Json = dict[str, Any]

_SUMS: dict[str, Sequence[Operation]] = {name: [name] for name in get_args(Operation)}
_SUMS["round_trip"] = ROUND_TRIP_OPERATIONS


def times(benchmarks: Sequence[BenchmarkResults]) -> list[Json]:
    """Return each benchmark's `times`, and its `timesWithCopy`."""
    entries: list[Json] = [{"times": {}, "timesWithCopy": {}} for _ in benchmarks]
    for key, with_copy in (("times", False), ("timesWithCopy", True)):
        for name, operations in _SUMS.items():
            if with_copy and operations[0] not in ROUND_TRIP_OPERATIONS:
                continue
            sums = [benchmark.time(*operations, with_copy=with_copy) for benchmark in benchmarks]
            for entry, time, beaters in zip(entries, sums, beaten_by(sums), strict=True):
                if time:
                    entry[key][name] = {"ns": time.value, "beatenBy": _mask(beaters)}
    return entries


def choices(candidates: Candidates) -> Json:
    """Return what a recommendation chooses among. A benchmark is named by its index."""
    indices = {benchmark: index for index, benchmark in enumerate(candidates.benchmarks)}
    return {
        "compatibleSets": [
            {
                "format": compatible.format,
                "writers": [indices[writer] for writer in compatible.writers],
                "readers": [indices[reader] for reader in compatible.readers],
            }
            for compatible in candidates.compatible_sets
        ],
        "pairs": _pairs(candidates, with_copy=False),
        "pairsWithCopy": _pairs(candidates, with_copy=True),
        "leastRatios": _min_ratios(candidates.benchmarks),
    }


def _pairs(candidates: Candidates, *, with_copy: bool) -> Json:
    """Rank the working pairs of each route between two languages among themselves."""
    routes: dict[tuple[str, str], dict[str, Pair]] = {}
    indexed = enumerate(candidates.benchmarks)
    for (writer_index, writer), (reader_index, reader) in product(indexed, repeat=2):
        if candidates.reads(writer, reader):
            route = routes.setdefault((writer.id.language, reader.id.language), {})
            route[f"{writer_index} {reader_index}"] = candidates.pair(writer, reader, with_copy)
    entries = {}
    for route in routes.values():
        beaters = beaten_by([pair.time for pair in route.values()])
        for index, (key, pair) in enumerate(route.items()):
            beaten_by_mask = _mask(beaters[index])
            entries[key] = {"ns": pair.time.value, "index": index, "beatenBy": beaten_by_mask}
    return entries


def _min_ratios(benchmarks: Sequence[BenchmarkResults]) -> list[list[float | None]]:
    """Return the lower bound of each round trip's ratio to each other one."""
    trips = [benchmark.round_trip() for benchmark in benchmarks]
    pair_ratios = iter(ratios((a, b) for a, b in product(trips, repeat=2) if a and b))
    lows = (float(f"{ratio.bounds.low:.4g}") for ratio in pair_ratios)
    return [[next(lows) if a and b else None for b in trips] for a in trips]


def _mask(indices: Iterable[int]) -> str:
    return f"{sum(1 << index for index in indices):x}"
