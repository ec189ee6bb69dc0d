"""Decide which processes run together and in what order, round by round."""

import math
import random
import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TypeVar

from serdemark import noise
from serdemark.progress import OnProgress, Progress
from serdemark.records.base import ROUND_TRIP_OPERATIONS, Operation
from serdemark.records.events import Change, ColdCall, Event, OverBudget, Problem, Process
from serdemark.records.manifest import Profile
from serdemark.runner import policy, repeats
from serdemark.runner.benchmark import Benchmark
from serdemark.runner.calibration import Clock, NoiseFloor, calibrate_for
from serdemark.runner.client import (
    MAX_KILLS,
    KilledError,
    LibraryError,
    WorkerError,
    retry_if_killed,
)
from serdemark.runner.cores import MeasuringCore
from serdemark.runner.estimate import MemoryEstimate, TimeEstimate
from serdemark.runner.group import Group
from serdemark.runner.process import cold_calls
from serdemark.runner.verification import LossyError

_Event = TypeVar("_Event", bound=Event)


class Schedule:
    """Yields the events that a run still lacks, so that a run can go on from any point.

    `benchmarks` are by their index in the plan. Work that would end after `deadline`, in the
    seconds of `clock`, is left out. A machine of a cluster is given one round, its `first_round`.
    """

    def __init__(
        self,
        benchmarks: Mapping[int, Benchmark],
        profile: Profile,
        seed: int,
        core: MeasuringCore,
        clock: Clock,
        on_progress: OnProgress,
        earlier: Sequence[Event] = (),
        deadline: float = math.inf,
        first_round: int = 0,
    ) -> None:
        self._benchmarks = benchmarks
        self._planned = {index: own.planned for index, own in benchmarks.items()}
        self._first_round = first_round
        self._profile = profile
        self._seed = seed
        self._core = core
        self._clock = clock
        self._on_progress = on_progress
        self._reporting = threading.Lock()
        self._deadline = deadline
        self._done: dict[int, list[Process]] = {index: [] for index in benchmarks}
        self._cold_calls: Counter[tuple[int, Operation]] = Counter()
        self._cold = repeats.with_cold_calls({at: own.id for at, own in benchmarks.items()})
        self._dropped: set[int] = set()
        self._kills: Counter[tuple[int, int]] = Counter()
        self._groups = 0
        self._left_out: list[str] = []
        self._memory = MemoryEstimate()
        self._floor = NoiseFloor()
        for event in earlier:
            self._note(event)
        self._floor.add(noise.calibrations_of(e for e in earlier if isinstance(e, Process)))
        self._floor.add(calibrate_for(policy.FIRST_FLOOR_SECONDS, 50, clock))
        self._time = TimeEstimate(profile, core.cpu_count, self._floor.ns)

    def events(self) -> Iterator[Event]:
        """Measure all that the profile asks for, and yield each event once it is verified."""
        rounds, extra = self._profile.rounds, self._profile.extra_rounds
        yield from self.rounds_up_to(rounds)
        due = {index: min(rounds, len(done)) for index, done in self._done.items()}
        wide = repeats.with_wide_intervals(self._first(due), self._planned, self._profile)
        for number in range(1, extra + 1):
            more = dict.fromkeys(wide, rounds + number)
            if not self._can_afford(self._round_seconds(self._lacking(more)), "the second stage"):
                break
            yield from self._round("second stage", more, extra - number)
            due |= more
        short = repeats.with_noisy_processes(self._first(due), self._planned, self._profile)
        again = {index: due[index] + 1 for index in short if due[index] >= rounds}
        if self._can_afford(
            self._round_seconds(self._lacking(again)), "repeats of noisy processes"
        ):
            yield from self._round("repeating noisy processes", again, 0)
        yield from self.cold_rounds()
        if self._left_out:
            yield OverBudget(left_out=self._left_out)

    def rounds_up_to(self, rounds: int) -> Iterator[Event]:
        """Give every benchmark this many processes. Only the first round may be cut short."""
        for number in range(1, rounds + 1):
            due = dict.fromkeys(self._benchmarks, number)
            what = f"{rounds - number + 1} of the {rounds} rounds of fresh processes"
            if number > 1 and not self._can_afford(self._round_seconds(self._lacking(due)), what):
                return
            later = rounds - number + policy.SECOND_STAGE_SHARE * self._profile.extra_rounds
            yield from self._round(f"round {number} of {rounds}", due, later)

    def _round(self, stage: str, due: Mapping[int, int], later_rounds: float) -> Iterator[Event]:
        """Give one more process to each benchmark that has fewer than it is due."""
        shuffler = random.Random(f"{self._seed} {stage} {later_rounds}")
        order = policy.shuffled_by_scenario({at: self._benchmarks[at].id for at in due}, shuffler)
        while waiting := self._lacking({index: due[index] for index in order}):
            group = self._next_group(waiting)
            if not group:
                yield from self._skip(waiting)
                return
            left = self._round_seconds(waiting) + self._cold_seconds()
            left += later_rounds * self._round_seconds(
                [at for at in due if at not in self._dropped]
            )
            yield from self._measure(group, shuffler, stage, left)

    def _next_group(self, waiting: list[int]) -> list[int]:
        """Take as many as fit in memory. A first process must also fit in the time that is left."""
        sizes = [self._memory.bytes_of(self._benchmarks[index]) for index in waiting]
        group = waiting[: policy.group_size(sizes, self._core.memory_budget)]
        least = 0 if self._groups else 1
        while len(group) > least and not self._done[group[-1]]:
            if self._clock.seconds() + self._round_seconds(group) <= self._deadline:
                break
            group.pop()
        return group

    def _skip(self, waiting: list[int]) -> Iterator[Problem]:
        self._left_out.append(f"{len(waiting)} of the {len(self._benchmarks)} benchmarks")
        for index in waiting:
            reason = "--budget left no time for it"
            yield self._note(Problem(benchmark=index, status="skipped", reason=reason))

    def _measure(
        self, indices: list[int], shuffler: random.Random, stage: str, seconds_left: float
    ) -> list[Event]:
        start = self._clock.seconds()
        slowest_first = sorted(indices, key=lambda index: -self._round_seconds([index]))
        benchmarks = {index: self._benchmarks[index] for index in slowest_first}
        rounds = {index: self._first_round + len(self._done[index]) for index in indices}
        outcomes = Group(
            self._groups, benchmarks, rounds, self._profile, self._core, self._floor, self._clock
        ).measure(
            shuffler,
            lambda at: self._report(stage, at, start + seconds_left - self._clock.seconds()),
        )
        self._time.learn([*benchmarks.values()], self._clock.seconds() - start)
        events: list[Event] = []
        for index, outcome in outcomes.items():
            if isinstance(outcome, Process):
                events.append(self._note(outcome))
            elif isinstance(outcome, KilledError) and self._kills[index, rounds[index]] < MAX_KILLS:
                self._kills[index, rounds[index]] += 1
            else:
                events.append(self._note(self._problem(index, outcome)))
        return events

    def cold_rounds(self) -> Iterator[Event]:
        """Time the first calls of fresh processes."""
        rounds = self._profile.cold_rounds
        for number in range(1, rounds + 1):
            order = self._cold_lacking(number)
            random.Random(f"{self._seed} cold {number}").shuffle(order)
            seconds = self._time.cold_round_seconds(self._benchmarks[index] for index in order)
            what = f"{rounds - number + 1} of the {rounds} rounds of cold calls"
            if not self._can_afford(seconds, what):
                return
            for index in order:
                self._report("cold calls", index, self._cold_seconds())
                yield from map(self._note, self._cold_events(index, number))

    def _cold_events(self, index: int, number: int) -> Sequence[ColdCall | Problem]:
        work = partial(cold_calls, index, self._benchmarks[index], self._floor, self._clock)
        try:
            calls = retry_if_killed(work)
        except (WorkerError, LossyError) as error:
            return [self._problem(index, error)]
        return [call for call in calls if call.operation in self._cold_operations(index, number)]

    def _cold_operations(self, index: int, number: int) -> list[Operation]:
        """Return the operations of a benchmark that have fewer than `number` cold calls."""
        own = self._benchmarks[index].operations
        return [
            name
            for name in ROUND_TRIP_OPERATIONS
            if name in own and self._cold_calls[index, name] < number
        ]

    def _cold_lacking(self, number: int) -> list[int]:
        return [
            index
            for index in self._cold
            if index not in self._dropped and self._cold_operations(index, number)
        ]

    def _cold_seconds(self) -> float:
        numbers = range(1, self._profile.cold_rounds + 1)
        lacking = (index for number in numbers for index in self._cold_lacking(number))
        return self._time.cold_round_seconds(self._benchmarks[index] for index in lacking)

    def _lacking(self, due: Mapping[int, int]) -> list[int]:
        return [at for at in due if at not in self._dropped and len(self._done[at]) < due[at]]

    def _round_seconds(self, indices: Sequence[int]) -> float:
        return self._time.round_seconds([self._benchmarks[index] for index in indices])

    def _can_afford(self, seconds: float, what: str) -> bool:
        """Tell whether work ends before the deadline. If not, note that `what` was left out."""
        is_late = seconds > 0 and self._clock.seconds() + seconds > self._deadline
        if is_late:
            self._left_out.append(what)
        return not is_late

    def _report(self, stage: str, index: int, seconds_left: float) -> None:
        own = self._benchmarks[index].id
        api = "" if own.api == "bytes" else f", {own.api}"
        seconds_left = max(0, min(seconds_left, self._deadline - self._clock.seconds()))
        with self._reporting:
            self._on_progress(Progress(f"{stage}: {own.library}, {own.dataset}{api}", seconds_left))

    def _problem(self, index: int, error: WorkerError | LossyError) -> Problem:
        if isinstance(error, LossyError):
            changes = [Change(path=c.path, expected=c.expected, got=c.got) for c in error.changes]
            return Problem(benchmark=index, status="lossy", reason=str(error), changes=changes)
        refusal = self._benchmarks[index].library.refusal(str(error))
        if refusal and isinstance(error, LibraryError):
            return Problem(benchmark=index, status="unsupported", reason=refusal)
        return Problem(benchmark=index, status="failed", reason=str(error))

    def _note(self, event: _Event) -> _Event:
        match event:
            case Process() if event.benchmark in self._benchmarks:
                self._done[event.benchmark].append(event)
                self._groups = max(self._groups, (event.group or 0) + 1)
                self._memory.learn(self._benchmarks[event.benchmark], event)
            case ColdCall():
                self._cold_calls[event.benchmark, event.operation] += 1
            case Problem():
                self._dropped.add(event.benchmark)
        return event

    def _first(self, counts: Mapping[int, int]) -> dict[int, list[Process]]:
        return {index: self._done[index][:count] for index, count in counts.items()}


def total_seconds(benchmarks: Sequence[Benchmark], profile: Profile, time: TimeEstimate) -> float:
    """Estimate a whole schedule, before any of it has run."""
    rounds = profile.rounds + policy.SECOND_STAGE_SHARE * profile.extra_rounds
    ids = {index: own.id for index, own in enumerate(benchmarks)}
    cold = [benchmarks[index] for index in repeats.with_cold_calls(ids)]
    return rounds * time.round_seconds(benchmarks) + profile.cold_rounds * time.cold_round_seconds(
        cold
    )
