"""Execute the scheduler's tasks on this machine, within its memory and the time budget."""

import math
import random
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from serdemark import noise
from serdemark.builder.build import BuildFailure
from serdemark.iterables import of_type
from serdemark.progress import OnProgress, Progress, log_to
from serdemark.records.base import Operation
from serdemark.records.events import (
    UNDER_LOAD,
    Change,
    Event,
    LoadProcess,
    OverBudget,
    Problem,
    Process,
)
from serdemark.records.manifest import Manifest
from serdemark.runner import host, load, policy, schedule
from serdemark.runner.benchmark import Benchmark, programs_of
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
from serdemark.runner.redaction import redacted
from serdemark.runner.schedule import Scheduler, Stage, Task
from serdemark.runner.verification import LossyError
from serdemark.text import quantity


class TaskRunner:
    """Measures tasks on one core, and yields each event as soon as it is verified.

    `benchmarks` are keyed by their index in the plan. Work that would end after `deadline`, in the
    seconds of `clock`, is omitted.
    """

    def __init__(
        self,
        benchmarks: Mapping[int, Benchmark],
        manifest: Manifest,
        core: MeasuringCore,
        clock: Clock,
        on_progress: OnProgress,
        saved_events: Sequence[Event] = (),
        deadline: float = math.inf,
    ) -> None:
        self._benchmarks = benchmarks
        self._manifest = manifest
        self._profile = manifest.profile
        self._core = core
        self._clock = clock
        self._on_progress = on_progress
        self._progress_lock = threading.Lock()
        self._deadline = deadline
        self._events: list[Event] = []
        self._kill_counts: Counter[tuple[int, int]] = Counter()
        self._group_count = 0
        self._has_warned = False
        self._omitted_work: list[str] = []
        self._abandoned_stages: set[Stage] = set()
        self._memory = MemoryEstimate()
        self._floor = NoiseFloor()
        processes = of_type(self._record(saved_events), Process)
        self._floor.add(noise.calibrations_of(processes))
        self._floor.add(calibrate_for(policy.FIRST_FLOOR_SECONDS, 50, clock))
        self._time = TimeEstimate(self._profile, core.cpu_count, self._floor.ns)

    def run(self, scheduler: Scheduler) -> Iterator[Event]:
        """Execute the scheduler's first task until none is left that fits the budget."""
        yield from self._record(self._build_problems())
        while tasks := list(filter(self._is_active, scheduler(self._manifest, self._events))):
            yield from self._execute(tasks[0], tasks[1:])
        if self._omitted_work:
            yield OverBudget(left_out=self._omitted_work)

    def run_task(self, task: Task) -> Iterator[Event]:
        """Execute one task that a cluster's scheduler chose."""
        yield from self._record(self._build_problems())
        yield from self._execute(task, ())

    def _is_active(self, task: Task) -> bool:
        return task.stage not in self._abandoned_stages

    def _execute(self, task: Task, later_tasks: Sequence[Task]) -> Iterator[Event]:
        if task.stage == "cold":
            return self._run_cold_calls(task)
        if task.stage == "load":
            return self._run_load(task, later_tasks)
        return self._run_round(task, later_tasks)

    def _build_problems(self) -> list[Problem]:
        dropped = schedule.dropped_benchmarks(self._events)
        return [
            Problem(
                benchmark=index,
                status=failure.status,
                reason=failure.reason,
                is_fetch_failure=failure.is_fetch_failure,
            )
            for index, benchmark in self._benchmarks.items()
            if isinstance(failure := benchmark.launcher, BuildFailure) and index not in dropped
        ]

    def _run_round(self, task: Task, later_tasks: Sequence[Task]) -> Iterator[Event]:
        """Measure a round in groups. Only the first round may be cut short by the budget."""
        label, remaining_work = self._describe(task, later_tasks)
        if task.round > 0 and not self._fits_budget(self._round_seconds(task.benchmarks)):
            self._abandon(task.stage, remaining_work)
            return
        rng = random.Random(f"{self._manifest.seed} round {task.round}")
        ids = {index: self._benchmarks[index].id for index in task.benchmarks}
        order = policy.shuffled_by_scenario(ids, rng)
        while unfinished := schedule.round_tasks(task.stage, [task.round], order, self._events):
            waiting = unfinished[0].benchmarks
            group = self._next_group(waiting, may_shrink=task.round == 0)
            if not group:
                yield from self._record(self._skip(waiting))
                return
            repeat_share = (
                0.0
                if task.stage == "repeat"
                else schedule.expected_repeat_share(self._manifest, self._events)
            )
            seconds_left = partial(self._seconds_left, waiting, task, later_tasks, repeat_share)
            yield from self._record(self._measure(group, task, rng, label, seconds_left))
            self._warn_if_busy()

    def _warn_if_busy(self) -> None:
        if not self._has_warned and schedule.is_machine_busy(of_type(self._events, Process)):
            self._has_warned = True
            self._on_progress(
                Progress(
                    "The machine is busy, so the times measured now will be noisy. "
                    "Stop other programs, or use an idle machine."
                )
            )

    def _describe(self, task: Task, later_tasks: Sequence[Task]) -> tuple[str, str]:
        """Return a task's progress label, and the name of the work that is lost without it."""
        if task.stage == "second":
            return "second stage", "the second stage"
        if task.stage == "contenders":
            return "confirming the contenders", "confirmation of the contenders"
        if task.stage in ("repeat", "rescreen"):
            return "repeating noisy processes", "repeats of noisy processes"
        last_round = max(other.round for other in (task, *later_tasks) if other.stage != "load")
        rounds = max(self._profile.rounds, last_round + 1)
        remaining_work = f"{rounds - task.round} of the {rounds} rounds of fresh processes"
        return f"round {task.round + 1} of {rounds}", remaining_work

    def _next_group(self, waiting: Sequence[int], *, may_shrink: bool) -> list[int]:
        """Take as many benchmarks as fit in memory and, with `may_shrink`, in the budget."""
        sizes = [self._memory.bytes_of(self._benchmarks[index]) for index in waiting]
        group = list(waiting[: policy.group_size(sizes, self._core.memory_budget)])
        min_size = 0 if self._group_count else 1
        while may_shrink and len(group) > min_size:
            if self._fits_budget(self._round_seconds(group)):
                break
            group.pop()
        return group

    def _skip(self, waiting: Sequence[int]) -> list[Problem]:
        built = len(programs_of(self._benchmarks.values()))
        self._omitted_work.append(f"{len(waiting)} of the {built} benchmarks")
        reason = "--budget left no time for it"
        return [Problem(benchmark=index, status="skipped", reason=reason) for index in waiting]

    def _measure(
        self,
        indices: list[int],
        task: Task,
        rng: random.Random,
        label: str,
        seconds_left: Callable[[], float],
    ) -> list[Event]:
        """Measure one group. A process that was killed from outside has no event, so it reruns."""
        start, round_ = self._clock.seconds(), task.round
        slowest_first = sorted(indices, key=lambda index: -self._round_seconds([index]))
        benchmarks = {index: self._benchmarks[index] for index in slowest_first}
        conditions = self._profile, self._core, self._floor, self._clock
        group = Group(self._group_count, benchmarks, round_, *conditions)
        outcomes = group.measure(
            rng,
            on_start=lambda index: self._report(label, index, start + seconds_left()),
            on_warm=lambda index, seconds: self._time.learn_warmup(benchmarks[index], seconds),
        )
        is_screening = self._profile.is_adaptive and task.is_screening
        self._time.learn([*benchmarks.values()], self._clock.seconds() - start)
        events: list[Event] = []
        for index, outcome in outcomes.items():
            if isinstance(outcome, Process):
                events.append(outcome.model_copy(update={"is_screening": is_screening}))
            elif isinstance(outcome, KilledError) and self._kill_counts[index, round_] < MAX_KILLS:
                self._kill_counts[index, round_] += 1
            else:
                events.append(self._problem(index, outcome))
        return events

    def _run_cold_calls(self, task: Task) -> Iterator[Event]:
        """Time the first calls of fresh processes, round by round."""
        rounds = self._profile.cold_rounds
        for round_ in range(rounds):
            missing = self._missing_cold_calls(task, round_)
            order = list(missing)
            random.Random(f"{self._manifest.seed} cold {round_}").shuffle(order)
            seconds = self._cold_round_seconds(order)
            if order and not self._fits_budget(seconds):
                self._abandon("cold", f"{rounds - round_} of the {rounds} rounds of cold calls")
                return
            later_seconds = (rounds - round_ - 1) * self._cold_round_seconds(task.benchmarks)
            for position, index in enumerate(order):
                seconds_left = later_seconds + self._cold_round_seconds(order[position:])
                self._report("cold calls", index, self._clock.seconds() + seconds_left)
                yield from self._record(self._cold_events(index, missing[index]))

    def _missing_cold_calls(self, task: Task, round_: int) -> dict[int, list[Operation]]:
        """Return, by benchmark, the operations that have no cold call for this round."""
        counts = schedule.cold_call_counts(self._events)
        dropped = schedule.dropped_benchmarks(self._events)
        missing: dict[int, list[Operation]] = {}
        for index in (index for index in task.benchmarks if index not in dropped):
            for operation in schedule.cold_operations(self._manifest.plan[index]):
                if counts[index, operation] <= round_:
                    missing.setdefault(index, []).append(operation)
        return missing

    def _cold_events(self, index: int, operations: Sequence[Operation]) -> Sequence[Event]:
        measure = partial(cold_calls, index, self._benchmarks[index], self._floor, self._clock)
        try:
            return [call for call in retry_if_killed(measure) if call.operation in operations]
        except (WorkerError, LossyError) as error:
            return [self._problem(index, error)]

    def _run_load(self, task: Task, later_tasks: Sequence[Task]) -> Iterator[Event]:
        """Measure one round under load, with the libraries in a new order."""
        done = schedule.finished_loads(self._events)
        order = [
            (index, count)
            for index in task.benchmarks
            for count in self._manifest.threads
            if (index, task.round, count) not in done
        ]
        random.Random(f"{self._manifest.seed} load {task.round}").shuffle(order)
        durations = [self._time.load_round_seconds([self._benchmarks[index]]) for index, _ in order]
        rounds = policy.LOAD_ROUNDS
        if not self._fits_budget(sum(durations)):
            self._abandon("load", f"{rounds - task.round} of the {rounds} rounds under load")
            return
        later_seconds = sum(map(self._task_seconds, later_tasks))
        for position, (index, threads) in enumerate(order):
            if index not in schedule.dropped_benchmarks(self._events):
                end = self._clock.seconds() + sum(durations[position:]) + later_seconds
                self._report(f"under load, {quantity(threads, 'thread')}", index, end)
                yield from self._record([self._load_event(index, task.round, threads)])

    def _load_event(self, index: int, round_: int, threads: int) -> Event:
        """Measure one process. A library that fails only when threads share a process is lossy."""
        benchmark = self._benchmarks[index]
        sharing = benchmark.library.threads
        with self._core.with_cpus(threads, log_to(self._on_progress)) as cpus:
            event = partial(
                LoadProcess,
                benchmark=index,
                round=round_,
                threads=threads,
                sharing=sharing,
                has_siblings=host.has_siblings(cpus),
            )
            try:
                series, peak_bytes = retry_if_killed(
                    partial(load.measure, benchmark, cpus, self._floor.ns, self._clock)
                )
            except (WorkerError, LossyError) as error:
                problem = self._problem(index, error)
                is_race = isinstance(error, LibraryError) and threads > 1 and sharing != "process"
                if is_race or isinstance(error, LossyError):
                    reason = f"{UNDER_LOAD} with {quantity(threads, 'thread')}, {problem.reason}"
                    return problem.model_copy(update={"status": "lossy", "reason": reason})
                return event(error=problem.reason)
        return event(series=series, peak_resident_bytes=peak_bytes)

    def _task_seconds(self, task: Task) -> float:
        if task.stage == "cold":
            return self._profile.cold_rounds * self._cold_round_seconds(task.benchmarks)
        if task.stage == "load":
            benchmarks = (self._benchmarks[index] for index in task.benchmarks)
            return len(self._manifest.threads) * self._time.load_round_seconds(benchmarks)
        return self._round_seconds(task.benchmarks)

    def _seconds_left(
        self, waiting: Sequence[int], task: Task, later_tasks: Sequence[Task], repeat_share: float
    ) -> float:
        """Estimate the rest of a task and all later work, including stages not yet scheduled."""
        seconds = self._round_seconds(waiting) + sum(map(self._task_seconds, later_tasks))
        dropped = schedule.dropped_benchmarks(self._events)
        active = [index for index in self._benchmarks if index not in dropped]
        if not any(later.stage == "load" for later in later_tasks):
            seconds += self._time.load_seconds(
                [self._benchmarks[index] for index in active], self._manifest.threads
            )
        if task.stage == "contenders":  # About half of them will need the second stage.
            return seconds + 1.5 * self._round_seconds(task.benchmarks)
        ids = (self._benchmarks[index].id for index in active)
        further_rounds = policy.further_rounds(self._profile, ids) if task.is_screening else 0
        return seconds + (further_rounds + repeat_share) * self._round_seconds(active)

    def _round_seconds(self, indices: Sequence[int]) -> float:
        return self._time.round_seconds([self._benchmarks[index] for index in indices])

    def _cold_round_seconds(self, indices: Sequence[int]) -> float:
        return self._time.cold_round_seconds(self._benchmarks[index] for index in indices)

    def _fits_budget(self, seconds: float) -> bool:
        return self._clock.seconds() + seconds <= self._deadline

    def _abandon(self, stage: Stage, remaining_work: str) -> None:
        self._abandoned_stages.add(stage)
        self._omitted_work.append(remaining_work)

    def _report(self, label: str, index: int, estimated_end: float) -> None:
        benchmark_id = self._benchmarks[index].id
        api = "" if benchmark_id.api == "bytes" else f", {benchmark_id.api}"
        message = f"{label}: {benchmark_id.library}, {benchmark_id.dataset}{api}"
        seconds_left = max(0, min(estimated_end, self._deadline) - self._clock.seconds())
        with self._progress_lock:
            self._on_progress(Progress(message, seconds_left))

    def _problem(self, index: int, error: WorkerError | LossyError) -> Problem:
        benchmark = self._benchmarks[index]
        refusal = benchmark.library.refusal(str(error))
        if refusal and isinstance(error, LibraryError):
            return Problem(benchmark=index, status="unsupported", reason=refusal)
        saved = redacted(error, benchmark.dataset)
        if str(saved) != str(error):
            self._on_progress(
                Progress(
                    f"{benchmark.id.library}: {error} (The run saves this without your values.)"
                )
            )
        if isinstance(saved, LossyError):
            changes = [
                Change.model_validate(change, from_attributes=True) for change in saved.changes
            ]
            return Problem(benchmark=index, status="lossy", reason=str(saved), changes=changes)
        return Problem(benchmark=index, status="failed", reason=str(saved))

    def _record(self, events: Sequence[Event]) -> Sequence[Event]:
        """Add events to those that the scheduler sees, and return them."""
        self._events += events
        for process in of_type(events, Process):
            self._group_count = max(self._group_count, (process.group or 0) + 1)
            self._memory.learn(self._benchmarks[process.benchmark], process)
        return events
