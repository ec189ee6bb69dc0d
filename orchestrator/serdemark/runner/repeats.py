"""Which benchmarks get more than the profile's rounds, and which get cold calls.

Benchmarks are by their index in the plan.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from serdemark import noise
from serdemark.records.base import Operation
from serdemark.records.events import Process
from serdemark.records.manifest import PlannedBenchmark, Profile
from serdemark.runner import policy
from serdemark.spec import BenchmarkId

Processes = Mapping[int, Sequence[Process]]
Planned = Mapping[int, PlannedBenchmark]


def with_wide_intervals(processes: Processes, planned: Planned, profile: Profile) -> list[int]:
    times = _quiet_times(processes, planned, profile)
    return [index for index, own in times.items() if any(map(policy.is_wide, own))]


def with_noisy_processes(processes: Processes, planned: Planned, profile: Profile) -> list[int]:
    """Only at its end does a run know its noise floor. A slow spell may have passed for quiet."""
    times = _quiet_times(processes, planned, profile)
    return [index for index, own in times.items() if min(map(len, own)) < profile.rounds]


def with_cold_calls(ids: Mapping[int, BenchmarkId]) -> list[int]:
    """A cold call is nearly all set-up, so it is timed through one API of each library only."""
    firsts: dict[BenchmarkId, int] = {}
    for index, own in ids.items():
        firsts.setdefault(replace(own, api="bytes"), index)
    return list(firsts.values())


def _quiet_times(
    processes: Processes, planned: Planned, profile: Profile
) -> dict[int, list[list[float]]]:
    """Return, by benchmark and operation, the times of its processes that were quiet."""
    floor = noise.floor_of(noise.calibrations_of(p for own in processes.values() for p in own))

    def times(index: int, operation: Operation) -> list[float]:
        gc = planned[index].id.gc
        every = (process.series[operation] for process in processes[index])
        counted = (noise.counted(series, gc, floor, profile) for series in every)
        return [noise.call_ns(blocks, gc) for blocks in counted if blocks]

    return {at: [times(at, name) for name in planned[at].operations] for at in processes}
