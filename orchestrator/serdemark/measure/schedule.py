"""Run the processes of a plan one at a time, in rounds, each round in a new seeded order."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from serdemark import gate
from serdemark.measure import policy
from serdemark.measure.channel import LibraryError, WorkerError, despite_kills
from serdemark.measure.plan import Job
from serdemark.measure.probe import Floor
from serdemark.measure.process import Runnable
from serdemark.measure.proof import LossyError
from serdemark.model import (
    BOTH_WAYS,
    ColdCall,
    Event,
    Operation,
    Problem,
    Process,
    Profile,
    Subject,
)

Observer = Callable[[str, Job, float], None]
"""Told, before each process: the stage, the job, and the estimated seconds left."""

Result = Process | ColdCall | Problem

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
    """Every decision follows from the seed and the events, so a run can go on from any point."""

    def __init__(
        self,
        runnables: Sequence[Runnable],
        profile: Profile,
        seed: int,
        observer: Observer,
        earlier: Sequence[Event] = (),
    ) -> None:
        self._runnables = {runnable.index: runnable for runnable in runnables}
        self._profile = profile
        self._seed = seed
        self._observer = observer
        self._floor = Floor()
        self._done: dict[int, list[Process]] = {index: [] for index in self._runnables}
        self._cold_calls: Counter[tuple[int, Operation]] = Counter()
        self._dropped: set[int] = set()
        jobs = [runnable.job for runnable in runnables]
        self._cold = [runnables[place].index for place in _first_apis(jobs)]
        for event in earlier:
            self._note(event)
            if isinstance(event, Process):
                self._floor.add(list(gate.probes_of(event)))

    def events(self) -> Iterator[Result]:
        """Measure what is left, and yield each result as soon as it is proved."""
        rounds, extra = self._profile.rounds, self._profile.extra_rounds
        for number in range(1, rounds + 1):
            due = dict.fromkeys(self._runnables, number)
            yield from self._round(f"round {number} of {rounds}", due, later=rounds - number)
        due = dict.fromkeys(self._runnables, rounds)
        wide = [at for at, own in self._figures(due).items() if any(map(policy.is_wide, own))]
        for number in range(1, extra + 1):
            more = dict.fromkeys(wide, rounds + number)
            yield from self._round("second stage", more, later=extra - number)
            due |= more
        # The floor is only now known: some processes may have taken a slow spell for quiet.
        short = [at for at, own in self._figures(due).items() if min(map(len, own)) < rounds]
        yield from self._round("revisit", {at: due[at] + 1 for at in short}, later=0)
        for number in range(1, self._profile.cold_rounds + 1):
            yield from self._cold_round(number)

    def _round(self, stage: str, due: Mapping[int, int], later: int) -> Iterator[Result]:
        """Give a process to each subject that has fewer than it is due."""
        order = self._shuffled(list(due), f"{stage} {later}")
        cold = self._profile.cold_rounds * _START_SECONDS * len(self._cold)
        for place, runnable in enumerate(order):
            if (number := len(self._done[runnable.index])) < due[runnable.index]:
                seconds = self._seconds(order)
                left = sum(seconds[place:]) + later * sum(seconds) + cold
                self._observer(stage, runnable.job, left)
                yield from self._attempt(runnable, partial(self._timed_round, runnable, number))

    def _timed_round(self, runnable: Runnable, number: int) -> list[Process]:
        return [runnable.timed_round(number, self._profile, self._floor)]

    def _cold_round(self, number: int) -> Iterator[Result]:
        order = self._shuffled(self._cold, f"cold {number}")
        for place, runnable in enumerate(order):
            lacking = [
                operation
                for operation in runnable.job.planned.operations
                if operation in BOTH_WAYS and self._cold_calls[runnable.index, operation] < number
            ]
            if lacking:
                left = (self._profile.cold_rounds - number + 1) * len(order) - place
                self._observer("cold calls", runnable.job, left * _START_SECONDS)
                work = partial(runnable.cold_calls, lacking, self._floor)
                yield from self._attempt(runnable, work)

    def _shuffled(self, indices: list[int], name: str) -> list[Runnable]:
        order = random.Random(f"{self._seed} {name}").sample(indices, len(indices))
        return [self._runnables[index] for index in order if index not in self._dropped]

    def _seconds(self, order: Sequence[Runnable]) -> list[float]:
        """Guess each one's next process: by its last, or by how the others' guesses held."""
        last = {own.index: done[-1].seconds for own in order if (done := self._done[own.index])}
        guessed = sum(_round_seconds(self._runnables[index].job) for index in last)
        factor = sum(last.values()) / guessed if last else 1
        return [last.get(own.index) or factor * _round_seconds(own.job) for own in order]

    def _attempt(
        self, runnable: Runnable, work: Callable[[], Sequence[Result]]
    ) -> Sequence[Result]:
        index = runnable.index
        try:
            results = despite_kills(work)
        except LossyError as error:
            results = [Problem(subject=index, status="lossy", reason=str(error))]
        except WorkerError as error:
            results = [Problem(subject=index, status="failed", reason=str(error))]
            refusal = runnable.job.library.refusal(str(error))
            if refusal and isinstance(error, LibraryError):
                results = [Problem(subject=index, status="unsupported", reason=refusal)]
        for result in results:
            self._note(result)
        return results

    def _note(self, event: Event) -> None:
        match event:
            case Process():
                self._done.setdefault(event.subject, []).append(event)
            case ColdCall():
                self._cold_calls[event.subject, event.operation] += 1
            case Problem():
                self._dropped.add(event.subject)

    def _figures(self, counts: Mapping[int, int]) -> dict[int, list[list[float]]]:
        """For each subject and operation, the figures of its first processes that were quiet."""
        first = {index: self._done[index][:count] for index, count in counts.items()}
        floor = gate.floor_of(n for own in first.values() for p in own for n in gate.probes_of(p))

        def of(index: int, operation: Operation) -> list[float]:
            gc = self._runnables[index].job.planned.subject.gc
            every = (process.series[operation] for process in first[index])
            counted = (gate.counted(series, gc, floor, self._profile) for series in every)
            return [gate.call_ns(blocks, gc) for blocks in counted if blocks]

        return {
            index: [of(index, name) for name in self._runnables[index].job.planned.operations]
            for index in first
        }
