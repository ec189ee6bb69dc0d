"""The scheduler: a pure function from a run's events so far to the tasks that are pending.

Because nothing else decides what to measure, a run can resume from any point, and one machine and
a cluster measure the same. Benchmarks are identified by their index in the plan.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from serdemark import noise
from serdemark.iterables import group_by, of_type
from serdemark.records.base import ROUND_TRIP_OPERATIONS, Operation
from serdemark.records.events import ColdCall, Event, LoadProcess, Problem, Process
from serdemark.records.manifest import Manifest, PlannedBenchmark
from serdemark.runner import policy
from serdemark.spec import BenchmarkId

Stage = Literal["base", "second", "repeat", "cold", "load", "rescreen", "contenders"]
"""The profile's rounds, extra rounds for wide intervals, a repeat for noise, cold calls, and load.

The last two belong to the profile `decide`.
"""


@dataclass(frozen=True)
class Task:
    """One fresh process for each of `benchmarks`; in the stage `cold`, all their cold calls."""

    stage: Stage
    round: int
    benchmarks: tuple[int, ...]

    @property
    def is_screening(self) -> bool:
        """Whether an adaptive profile uses the results to select its contenders."""
        return self.stage in ("base", "rescreen")


Scheduler = Callable[[Manifest, Sequence[Event]], list[Task]]


def pending_tasks(manifest: Manifest, events: Sequence[Event]) -> list[Task]:
    """Return the tasks that can start now, the most urgent first. Their results may add others."""
    tasks = [*_timing_tasks(manifest, events), *_cold_tasks(manifest, events)]
    if manifest.profile.is_adaptive or any(task.stage == "base" for task in tasks):
        return tasks
    return [*tasks, *load_tasks(manifest, range(len(manifest.plan)), events)]


def load_tasks(
    manifest: Manifest, benchmarks: Iterable[int], events: Sequence[Event]
) -> list[Task]:
    """Return a task for each round under load that some of these benchmarks have not finished."""
    dropped, done = dropped_benchmarks(events), finished_loads(events)
    active = [index for index in benchmarks if index not in dropped]
    tasks = (
        Task(
            "load",
            round_,
            tuple(
                index
                for index in active
                if any((index, round_, count) not in done for count in manifest.threads)
            ),
        )
        for round_ in range(policy.LOAD_ROUNDS)
    )
    return [task for task in tasks if task.benchmarks]


def finished_loads(events: Sequence[Event]) -> set[tuple[int, int, int]]:
    """Return the benchmark, round and number of threads of each process under load."""
    return {(load.benchmark, load.round, load.threads) for load in of_type(events, LoadProcess)}


def round_tasks(
    stage: Stage, rounds: Iterable[int], benchmarks: Sequence[int], events: Sequence[Event]
) -> list[Task]:
    """Return a task for each round that some of these benchmarks still lack."""
    dropped = dropped_benchmarks(events)
    done = {(event.benchmark, event.round) for event in events if isinstance(event, Process)}
    active = [index for index in benchmarks if index not in dropped]
    return [
        Task(stage, round_, pending)
        for round_ in rounds
        if (pending := tuple(index for index in active if (index, round_) not in done))
    ]


def is_machine_busy(processes: Sequence[Process]) -> bool:
    """Return whether the latest group was so noisy that repeating processes would not help."""
    if not processes:
        return False
    floor, last = noise.floors_by_origin(processes)[processes[-1].origin], processes[-1].group
    blocks = [block for process in processes if process.group == last for block in process.blocks]
    return noise.quiet_share(blocks, floor) < policy.BUSY_QUIET_SHARE


def expected_repeat_share(manifest: Manifest, events: Sequence[Event]) -> float:
    """Return the fraction of the benchmarks measured so far that are due a repeat for noise."""
    measured = {process.benchmark for process in of_type(events, Process)}
    if manifest.profile.is_adaptive or not measured:
        return 0
    return len(_benchmarks_to_repeat(manifest, events)) / len(measured)


def dropped_benchmarks(events: Sequence[Event]) -> set[int]:
    """Return the benchmarks that had a problem, and so get no further process."""
    return {event.benchmark for event in events if isinstance(event, Problem)}


def cold_call_counts(events: Sequence[Event]) -> Counter[tuple[int, Operation]]:
    """Count the cold calls by benchmark and operation."""
    return Counter((call.benchmark, call.operation) for call in of_type(events, ColdCall))


def cold_operations(benchmark: PlannedBenchmark) -> list[Operation]:
    return [operation for operation in ROUND_TRIP_OPERATIONS if operation in benchmark.operations]


def benchmarks_with_cold_calls(ids: Sequence[BenchmarkId]) -> list[int]:
    """Return one API of each library and scenario, since a cold call is nearly all setup."""
    first_indices: dict[BenchmarkId, int] = {}
    for index, benchmark_id in enumerate(ids):
        first_indices.setdefault(replace(benchmark_id, api="bytes"), index)
    return list(first_indices.values())


def _timing_tasks(manifest: Manifest, events: Sequence[Event]) -> list[Task]:
    """Return the tasks of the first unfinished stage, since each depends on those before it."""
    profile = manifest.profile
    if tasks := round_tasks("base", range(profile.rounds), range(len(manifest.plan)), events):
        return tasks
    if profile.is_adaptive:
        return []

    repeat_round = profile.rounds + profile.extra_rounds
    times = _quiet_times(manifest, events, profile.rounds)
    wide = [index for index in times if any(map(policy.is_wide, times[index]))]
    if tasks := round_tasks("second", range(profile.rounds, repeat_round), wide, events):
        return tasks

    # The noise floor is final only now, so an earlier slow period may have passed as quiet.
    return round_tasks("repeat", [repeat_round], _benchmarks_to_repeat(manifest, events), events)


def _benchmarks_to_repeat(manifest: Manifest, events: Sequence[Event]) -> list[int]:
    """Return the benchmarks that have too few quiet processes so far, or none on a busy machine."""
    profile = manifest.profile
    repeat_round = profile.rounds + profile.extra_rounds
    processes = [process for process in of_type(events, Process) if process.round < repeat_round]
    if is_machine_busy(processes):
        return []
    process_counts = Counter(process.benchmark for process in processes)
    return [
        index
        for index, times in _quiet_times(manifest, events, repeat_round).items()
        if min(map(len, times)) < min(profile.rounds, process_counts[index])
    ]


def _cold_tasks(manifest: Manifest, events: Sequence[Event]) -> list[Task]:
    counts, dropped = cold_call_counts(events), dropped_benchmarks(events)
    pending = tuple(
        index
        for index in benchmarks_with_cold_calls([planned.id for planned in manifest.plan])
        if index not in dropped
        and any(
            counts[index, operation] < manifest.profile.cold_rounds
            for operation in cold_operations(manifest.plan[index])
        )
    )
    return [Task("cold", 0, pending)] if pending else []


def _quiet_times(
    manifest: Manifest, events: Sequence[Event], rounds: int
) -> dict[int, list[list[float]]]:
    """Return, by benchmark and operation, the times of the quiet processes of the first rounds."""
    processes = [process for process in of_type(events, Process) if process.round < rounds]
    floors = noise.floors_by_origin(processes)
    by_benchmark = group_by(processes, lambda process: process.benchmark)

    def times(index: int, operation: Operation) -> Iterator[float]:
        gc = manifest.plan[index].id.gc
        for process in by_benchmark.get(index, []):
            series, floor = process.series[operation], floors[process.origin]
            if blocks := noise.counted_blocks(series, gc, floor, manifest.profile):
                yield noise.call_ns(blocks, gc)

    return {
        index: [list(times(index, operation)) for operation in planned.operations]
        for index, planned in enumerate(manifest.plan)
    }
