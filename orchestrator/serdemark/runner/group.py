"""Measure a group of processes: warm them up on all cores, then sample them in turns on one."""

import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from serdemark import parallel
from serdemark.records.events import Process
from serdemark.records.manifest import Profile
from serdemark.runner import policy
from serdemark.runner.benchmark import Benchmark
from serdemark.runner.calibration import Clock, NoiseFloor
from serdemark.runner.client import WorkerError
from serdemark.runner.cores import MeasuringCore
from serdemark.runner.process import WarmProcess
from serdemark.runner.verification import LossyError

_Outcome = Process | WorkerError | LossyError


@dataclass
class Group:
    """Processes of one round that are sampled in turns. A fault ends only its own process.

    `benchmarks` are keyed by their index in the plan.
    """

    number: int
    benchmarks: Mapping[int, Benchmark]
    round: int
    profile: Profile
    core: MeasuringCore
    floor: NoiseFloor
    clock: Clock
    _scopes: dict[int, ExitStack] = field(default_factory=dict)
    _warm: dict[int, WarmProcess] = field(default_factory=dict)
    _outcomes: dict[int, _Outcome] = field(default_factory=dict)

    def measure(
        self,
        rng: random.Random,
        on_start: Callable[[int], None],
        on_warm: Callable[[int, float], None],
    ) -> dict[int, _Outcome]:
        """Return each benchmark's outcome.

        `on_start` is called for each process, and `on_warm` with the seconds that its start and
        warm-up took. Both may be called in any thread.
        """

        def warm_up(index: int) -> None:
            on_start(index)
            with self._isolated(index):
                benchmark, scope = self.benchmarks[index], self._scopes[index]
                self._warm[index] = WarmProcess(benchmark, self.round, self.clock, scope)
                on_warm(index, self._warm[index].seconds)

        def finish(index: int) -> None:
            with self._scopes[index], self._isolated(index):
                self._warm[index].move_here()
                self._outcomes[index] = self._warm[index].finish(index, self.number, steal_seconds)

        with ExitStack() as running:
            self._scopes = {index: running.enter_context(ExitStack()) for index in self.benchmarks}
            with self.core.with_idle_cpus() as cpus:
                parallel.map_in_threads(warm_up, self.benchmarks, cpus)
            steal_seconds = -self.core.steal_seconds()
            self._sample(rng)
            self._time_tails_and_compression()
            steal_seconds += self.core.steal_seconds()
            with self.core.with_idle_cpus() as cpus:
                parallel.map_in_threads(finish, list(self._warm), cpus)
        return {index: self._outcomes[index] for index in sorted(self.benchmarks)}

    def _sample(self, rng: random.Random) -> None:
        """Give each process turns until it has enough quiet blocks, or the wait times out."""
        for process in self._warm.values():
            process.move_here()
        start, patience = self.clock.seconds(), policy.patience_seconds(len(self._warm))
        while True:
            samplers = {index: process.sampler for index, process in self._warm.items()}
            usable = sum(sampler.usable_seconds(self.floor.ns) for sampler in samplers.values())
            deadline = start + patience + policy.TURN_OVERHEAD * usable
            needs_quiet = self.clock.seconds() < deadline
            unfinished = {
                index: sampler.unfinished(self.profile, self.floor.ns, needs_quiet=needs_quiet)
                for index, sampler in samplers.items()
            }
            waiting = sorted(index for index, operations in unfinished.items() if operations)
            if not waiting:
                break
            for index in rng.sample(waiting, len(waiting)):
                with self._isolated(index):
                    wait = deadline - self.clock.seconds()
                    self._warm[index].take_turn(unfinished[index], self.profile, self.floor, wait)

    def _time_tails_and_compression(self) -> None:
        deadline = self.clock.seconds() + policy.patience_seconds(len(self._warm)) / 2
        has_tails = self.round == 0 or not self.profile.is_adaptive
        for index in sorted(self._warm) if has_tails else ():
            with self._isolated(index):
                deadline += policy.SINGLE_CALL_ALLOWANCE_SECONDS / self.profile.rounds
                self._warm[index].time_single_calls(self.profile, self.floor, deadline)
        for process in self._warm.values():
            process.time_compression()

    @contextmanager
    def _isolated(self, index: int) -> Iterator[None]:
        """Turn a fault of one process into its outcome, and end that process at once."""
        try:
            yield
        except (WorkerError, LossyError) as error:
            self._outcomes[index] = error
            self._warm.pop(index, None)
            self._scopes[index].close()
