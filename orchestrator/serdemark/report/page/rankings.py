"""Who beats whom, as data, so that the page can rank under any filter without a test of its own."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any, get_args

from serdemark.advice.recommendation import Candidates, Pair
from serdemark.records.base import ROUND_TRIP_OPERATIONS, Operation
from serdemark.results.ranks import beaten_by
from serdemark.results.result import BenchmarkResults
from serdemark.results.statistics import ratios

Json = dict[str, Any]

_SUMS: dict[str, Sequence[Operation]] = {
    **{name: [name] for name in get_args(Operation)},
    "round_trip": ROUND_TRIP_OPERATIONS,
}


def times(benchmarks: Sequence[BenchmarkResults]) -> list[Json]:
    """Return each benchmark's `times`, and its `timesWithCopy`."""
    found: list[Json] = [{"times": {}, "timesWithCopy": {}} for _ in benchmarks]
    for key, with_copy in (("times", False), ("timesWithCopy", True)):
        for name, operations in _SUMS.items():
            if with_copy and operations[0] not in ROUND_TRIP_OPERATIONS:
                continue
            every = [own.time(*operations, with_copy=with_copy) for own in benchmarks]
            for own, time, beaters in zip(found, every, beaten_by(every), strict=True):
                if time:
                    own[key][name] = {"ns": time.value, "beatenBy": _mask(beaters)}
    return found


def choices(candidates: Candidates) -> Json:
    """Return what a recommendation chooses among. A benchmark is named by its index."""
    index = {own: at for at, own in enumerate(candidates.benchmarks)}
    return {
        "compatibleSets": [
            {
                "format": own.format,
                "writers": [index[writer] for writer in own.writers],
                "readers": [index[reader] for reader in own.readers],
            }
            for own in candidates.compatible_sets
        ],
        "pairs": _pairs(candidates, with_copy=False),
        "pairsWithCopy": _pairs(candidates, with_copy=True),
        "leastRatios": _least_ratios(candidates.benchmarks),
    }


def _pairs(candidates: Candidates, *, with_copy: bool) -> Json:
    """Rank the working pairs of each route between two languages among themselves."""
    routes: dict[tuple[str, str], dict[str, Pair]] = {}
    for (w, writer), (r, reader) in product(enumerate(candidates.benchmarks), repeat=2):
        if candidates.reads(writer, reader):
            route = routes.setdefault((writer.id.language, reader.id.language), {})
            route[f"{w} {r}"] = candidates.pair(writer, reader, with_copy)
    found = {}
    for route in routes.values():
        beaters = beaten_by([pair.time for pair in route.values()])
        for at, (key, pair) in enumerate(route.items()):
            found[key] = {"ns": pair.time.value, "index": at, "beatenBy": _mask(beaters[at])}
    return found


def _least_ratios(benchmarks: Sequence[BenchmarkResults]) -> list[list[float | None]]:
    """Return the least that each round trip can be, as a multiple of each other one."""
    trips = [own.round_trip() for own in benchmarks]
    found = iter(ratios((a, b) for a, b in product(trips, repeat=2) if a and b))
    return [
        [float(f"{next(found).bounds.low:.4g}") if a and b else None for b in trips] for a in trips
    ]


def _mask(indices: Iterable[int]) -> str:
    return f"{sum(1 << at for at in indices):x}"
