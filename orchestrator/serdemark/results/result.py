"""One row of results, and the rows of one benchmark together. docs/runs.md describes each key."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from serdemark.iterables import group_by
from serdemark.records.base import COMBINED, COPIES, ROUND_TRIP_OPERATIONS, Operation
from serdemark.records.events import Change, Status
from serdemark.records.manifest import LibraryInfo
from serdemark.results.load import LoadResult
from serdemark.results.measurements import Compressed, InKafka
from serdemark.results.statistics import Ohlc, Quantity, total
from serdemark.spec import BenchmarkId, Scenario

FLAGS = {
    "noisy": "the machine was busy, so it may read slow; try again on an idle one",
    "unsettled": "it was still getting faster when its warm-up ended, so it may read slow",
    "collection": "a call allocates too much to keep the collector out of the timer",
    "time-budget": "it is slow, and stopped at its time budget with fewer samples",
    "long-call": "a call takes over a second, so other programs may have slowed it unseen",
    "noisy-tail": "the machine was busy during its single calls, so its tail may read slow",
    "partial": "the run was stopped, or reached its --budget, before this had all its processes",
}
"""The meaning of each flag that marks a result as less reliable."""


@dataclass(frozen=True)
class Result:
    """One operation of one benchmark. Only one that is `ok` has any measurement."""

    id: BenchmarkId
    operation: Operation
    library: LibraryInfo
    version: str | None
    status: Status = "ok"
    reason: str | None = None
    changes: list[Change] = field(default_factory=list)
    is_fetch_failure: bool = False
    rounds_times: bool = False
    flags: list[str] = field(default_factory=list)
    time: Quantity | None = None
    candle: Ohlc | None = None
    mean_ns: float | None = None
    interval_low_ns: float | None = None
    interval_high_ns: float | None = None
    rank: int | None = None
    worst_rank: int | None = None
    round_trip_ns: float | None = None
    processes: int | None = None
    samples: int | None = None
    batch: int | None = None
    process_ns: list[float] = field(default_factory=list)
    process_spreads: list[float] = field(default_factory=list)
    cold_calls_ns: list[int] = field(default_factory=list)
    quiet_share: float | None = None
    collections: int | None = None
    messages: int | None = None
    items: int | None = None
    metrics: Mapping[str, float | None] = field(default_factory=dict)
    compressed: list[Compressed] = field(default_factory=list)
    in_kafka: list[InKafka] = field(default_factory=list)
    under_load: list[LoadResult] = field(default_factory=list)

    @property
    def time_ns(self) -> float | None:
        """The ranked time: the median, or the mean if collections are included."""
        return self.time.value if self.time else None

    @property
    def size_bytes(self) -> float | None:
        return self.metrics.get("size_bytes")

    @property
    def in_batches(self) -> Compressed | None:
        """The result of zstd on the largest batches, if there were any."""
        zstd_results = (entry for entry in reversed(self.compressed) if entry.codec == "zstd")
        return next((entry for entry in zstd_results if entry.messages_per_batch > 1), None)

    def round_trip_order(self) -> tuple[bool, float]:
        """A sort key: by round trip, and then the results that have none by their own time."""
        return self.round_trip_ns is None, self.round_trip_ns or self.time_ns or 0

    @property
    def margin(self) -> float | None:
        """Half the width of the interval, as a fraction of the time."""
        if not (self.interval_low_ns and self.interval_high_ns and self.time_ns):
            return None
        return (self.interval_high_ns - self.interval_low_ns) / 2 / self.time_ns


@dataclass(frozen=True, eq=False)
class BenchmarkResults:
    """The results of one benchmark, by operation."""

    by_operation: Mapping[Operation, Result]

    @property
    def first(self) -> Result:
        """The first result, for the fields that all share: id, library, status and size."""
        return next(iter(self.by_operation.values()))

    @property
    def id(self) -> BenchmarkId:
        return self.first.id

    @property
    def format(self) -> str:
        return self.first.library.format

    def time(self, *operations: Operation, with_copy: bool = False) -> Quantity | None:
        """Return the total time of these operations, or None if one is missing."""
        names = [
            part for name in operations for part in (self._with_copy(name) if with_copy else [name])
        ]
        times = [row.time for name in names if (row := self.by_operation.get(name)) and row.time]
        return total(times) if len(times) == len(names) else None

    def load_results(self, operation: Operation, *, with_copy: bool) -> list[LoadResult]:
        """Return an operation's results under load. A copy that is timed apart has none."""
        name, *other_parts = self._with_copy(operation) if with_copy else [operation]
        row = self.by_operation.get(name)
        return row.under_load if row and not other_parts else []

    def under_load(self, operation: Operation, *, with_copy: bool) -> LoadResult | None:
        """Return an operation's result with the most threads, if that has a CPU time."""
        results = self.load_results(operation, with_copy=with_copy)
        return results[-1] if results and results[-1].cpu else None

    def _with_copy(self, operation: Operation) -> list[Operation]:
        """Return the operation that includes the copy if the run has it, or else the two parts."""
        if COMBINED.get(operation) in self.by_operation:
            return [COMBINED[operation]]
        has_copy = COPIES.get(operation) in self.by_operation
        return [operation, COPIES[operation]] if has_copy else [operation]

    def round_trip(self, *, with_copy: bool = False) -> Quantity | None:
        return self.time(*ROUND_TRIP_OPERATIONS, with_copy=with_copy)

    @property
    def copy_ns(self) -> float | None:
        copies = (self.by_operation[name] for name in COPIES.values() if name in self.by_operation)
        return sum(copy.time_ns or 0 for copy in copies) or None


def by_benchmark(rows: Iterable[Result]) -> list[BenchmarkResults]:
    groups: dict[BenchmarkId, dict[Operation, Result]] = {}
    for row in rows:
        groups.setdefault(row.id, {})[row.operation] = row
    return list(map(BenchmarkResults, groups.values()))


def by_scenario(rows: Iterable[Result]) -> dict[Scenario, list[BenchmarkResults]]:
    return group_by(by_benchmark(rows), lambda benchmark: benchmark.id.scenario)
