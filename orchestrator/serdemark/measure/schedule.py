"""Run the processes of a plan one at a time, in rounds, each round in a new seeded order."""

import random
from collections.abc import Callable, Iterator, Sequence
from statistics import median

from serdemark import gate
from serdemark.measure import policy
from serdemark.measure.channel import LibraryError, WorkerError
from serdemark.measure.plan import Job
from serdemark.measure.probe import Floor
from serdemark.measure.process import Runnable
from serdemark.measure.proof import LossyError
from serdemark.model import ColdCall, Problem, Process, Profile, Subject

Observer = Callable[[str, Job, float], None]
"""Told, before each process: the stage, the job, and the estimated seconds left."""

_START_SECONDS = 0.4
_SAMPLING_SECONDS = 0.2


def estimate_seconds(jobs: Sequence[Job], profile: Profile) -> float:
    """Guess how long measuring will take, before anything is known of the libraries."""
    cold = profile.cold_rounds * _START_SECONDS * len(_first_apis(jobs))
    return cold + profile.rounds * sum(map(_round_seconds, jobs))


def _first_apis(jobs: Sequence[Job]) -> list[int]:
    """A cold call is nearly all set-up, so it is timed through one API only."""
    firsts: dict[Subject, int] = {}
    for place, job in enumerate(jobs):
        firsts.setdefault(job.planned.subject.model_copy(update={"api": "bytes"}), place)
    return list(firsts.values())


def _round_seconds(job: Job) -> float:
    each = 1.5 * job.worker.least_warmup(job.planned.subject.gc) + _SAMPLING_SECONDS
    return _START_SECONDS + len(job.planned.operations) * each


class Schedule:
    def __init__(
        self, runnables: Sequence[Runnable], profile: Profile, seed: int, observer: Observer
    ) -> None:
        self._alive = {runnable.index: runnable for runnable in runnables}
        self._done: dict[int, list[Process]] = {index: [] for index in self._alive}
        self._profile = profile
        self._random = random.Random(seed)
        self._observer = observer
        self._floor = Floor()
        jobs = [runnable.job for runnable in runnables]
        self._cold = [runnables[place].index for place in _first_apis(jobs)]

    def events(self) -> Iterator[Process | ColdCall | Problem]:
        """Measure everything, and yield each result as soon as it is proved."""
        profile = self._profile
        for number in range(1, profile.rounds + 1):
            stage = f"round {number} of {profile.rounds}"
            yield from self._round(stage, list(self._alive), later=profile.rounds - number)
        wide = [index for index in self._alive if self._is_wide(index)]
        for number in range(1, profile.extra_rounds + 1):
            yield from self._round("second stage", wide, later=profile.extra_rounds - number)
        # The floor is only now known: some processes may have taken a slow spell for quiet.
        yield from self._round("revisit", [i for i in self._alive if self._lacks_quiet(i)], later=0)
        for left in range(profile.cold_rounds, 0, -1):
            order = self._shuffled(self._cold)
            for place, runnable in enumerate(order):
                self._observer(
                    "cold calls", runnable.job, (left * len(order) - place) * _START_SECONDS
                )
                yield from self._attempt(runnable, lambda own: own.cold_calls(self._floor))

    def _round(
        self, stage: str, indices: list[int], later: int
    ) -> Iterator[Process | ColdCall | Problem]:
        order = self._shuffled(indices)
        cold = self._profile.cold_rounds * _START_SECONDS * len(self._cold)
        for place, runnable in enumerate(order):
            seconds = [self._seconds(other) for other in order]
            self._observer(stage, runnable.job, sum(seconds[place:]) + later * sum(seconds) + cold)
            yield from self._attempt(runnable, self._timed_round)

    def _shuffled(self, indices: list[int]) -> list[Runnable]:
        alive = [self._alive[index] for index in indices if index in self._alive]
        return self._random.sample(alive, len(alive))

    def _seconds(self, runnable: Runnable) -> float:
        done = self._done[runnable.index]
        return median(process.seconds for process in done) if done else _round_seconds(runnable.job)

    def _timed_round(self, runnable: Runnable) -> list[Process]:
        done = self._done[runnable.index]
        done.append(runnable.timed_round(len(done), self._profile, self._floor))
        return done[-1:]

    def _attempt(
        self, runnable: Runnable, work: Callable[[Runnable], Sequence[Process | ColdCall]]
    ) -> Sequence[Process | ColdCall | Problem]:
        index = runnable.index
        try:
            return work(runnable)
        except LossyError as error:
            problem = Problem(subject=index, status="lossy", reason=str(error))
        except WorkerError as error:
            problem = Problem(subject=index, status="failed", reason=str(error))
            refusal = runnable.job.library.refusal(str(error))
            if refusal and isinstance(error, LibraryError):
                problem = Problem(subject=index, status="unsupported", reason=refusal)
        del self._alive[index]
        return [problem]

    def _figures(self, index: int) -> list[list[float]]:
        """Return, for each operation, the figures of the processes that had enough quiet."""
        planned = self._alive[index].job.planned
        gc, floor = planned.subject.gc, self._floor.ns
        return [
            [
                gate.call_ns(blocks, gc)
                for process in self._done[index]
                if (blocks := gate.counted(process.series[operation], gc, floor, self._profile))
            ]
            for operation in planned.operations
        ]

    def _is_wide(self, index: int) -> bool:
        return any(map(policy.is_wide, self._figures(index)))

    def _lacks_quiet(self, index: int) -> bool:
        return min(map(len, self._figures(index))) < self._profile.rounds
