"""The scheduler of the profile `decide`, which repeats only what could change a recommendation.

Every benchmark is screened once, and again if that process looks disturbed. The contenders then get
three fresh processes, and those that are still undecided three more. A contender's time leaves out
its screening, so that having been selected cannot bias it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from pathlib import Path

from serdemark.advice.candidates import Candidates
from serdemark.advice.choice import Choice, Chooser, role_time
from serdemark.advice.options import AdviceOptions
from serdemark.advice.system import System
from serdemark.iterables import of_type, unique
from serdemark.records.events import Event, Process
from serdemark.records.interop import Interop
from serdemark.records.manifest import Manifest
from serdemark.results.reader import Run
from serdemark.results.result import BenchmarkResults, Result, by_scenario
from serdemark.results.statistics import UNCERTAIN_TIE, Quantity, ratio
from serdemark.results.summary import Results, summarize
from serdemark.runner import schedule
from serdemark.runner.schedule import Stage, Task

_STAGES: tuple[tuple[Stage, range], ...] = (
    ("rescreen", range(1, 2)),
    ("contenders", range(2, 5)),
    ("second", range(5, 8)),
)
_EARLY_CONFIDENCE = 0.99
"""A difference stops early only at this level, so that two looks err little more than one.

A tie needs no such correction, since each end of its interval already errs only 2.5% of the time.
"""
_DISTURBED_SPREAD = 0.25


@dataclass
class CloseCalls:
    """A scheduler. Each stage's members follow from the processes of the stages before it."""

    interop: Interop | None
    _members: dict[Stage, list[int]] = field(default_factory=dict)

    def __call__(self, manifest: Manifest, events: Sequence[Event]) -> list[Task]:
        others = schedule.pending_tasks(manifest, events)
        if any(task.stage == "base" for task in others):
            return others
        for stage, rounds in _STAGES:
            if stage not in self._members:
                earlier = [
                    event
                    for event in events
                    if not isinstance(event, Process) or event.round < rounds.start
                ]
                self._members[stage] = self._select(stage, manifest, earlier)
            if tasks := schedule.round_tasks(stage, rounds, self._members[stage], events):
                return [*tasks, *others]
        if manifest.threads and "load" not in self._members:
            self._members["load"] = self._select("load", manifest, list(events))
        return [*others, *schedule.load_tasks(manifest, self._members.get("load", []), events)]

    def _select(self, stage: Stage, manifest: Manifest, events: list[Event]) -> list[int]:
        results = summarize(Run(Path(), manifest, events, self.interop, None))
        if stage == "rescreen":
            is_busy = schedule.is_machine_busy(of_type(events, Process))
            ids = {row.id for row in results.measured if _looks_disturbed(row) and not is_busy}
        elif stage == "load":
            ids = {benchmark.id for benchmark in _recommended(results)}
        else:
            ids = {
                benchmark.id for benchmark in _contenders(results, is_confirmed=stage == "second")
            }
        return [index for index, planned in enumerate(manifest.plan) if planned.id in ids]


def _looks_disturbed(row: Result) -> bool:
    """Return whether a time is doubted, or its candle is too wide for a steady process."""
    is_wide = (
        row.id.gc == "excluded" and row.candle is not None and row.candle.spread > _DISTURBED_SPREAD
    )
    return is_wide or (row.time is not None and row.time.is_doubted)


def _contenders(results: Results, *, is_confirmed: bool) -> Iterator[BenchmarkResults]:
    """Yield the benchmarks of every open question, for each language and each route.

    Before they are confirmed, every first choice and its baseline count as open.
    """

    def is_open(time: Quantity, leading: Quantity) -> bool:
        if not (time.logs.keys() & leading.logs.keys() and len(time.logs) > 1):
            return time.value <= UNCERTAIN_TIE * leading.value
        is_tie = ratio(time, leading).outcome == "tie"
        return not is_tie and ratio(time, leading, confidence=_EARLY_CONFIDENCE).verdict == "tie"

    for benchmarks in by_scenario(results.measured).values():
        candidates = Candidates(benchmarks, results)
        for system in _systems(unique(benchmark.id.language for benchmark in benchmarks)):
            chooser = Chooser(candidates, system, AdviceOptions())
            choices = chooser.equals_of_first(benchmarks)
            if not choices:
                continue
            first, baseline = choices[0], chooser.baseline(benchmarks)
            rivals = [
                choice
                for choice in (*choices, baseline)
                if choice and choice.benchmarks != first.benchmarks
            ]
            close: list[Choice] = [rival for rival in rivals if is_open(rival.time, first.time)]
            for choice in (first, *close) if close or not is_confirmed else ():
                yield from choice.benchmarks
            if baseline and not is_confirmed:
                yield from baseline.benchmarks
            for role, leader, _, others in (
                pick for choice in (first, *close) for pick in choice.picks
            ):
                leading = role_time(role, leader, with_copy=True)
                for rival in others:
                    if is_open(role_time(role, rival, with_copy=True), leading):
                        yield from (leader, rival)


def _recommended(results: Results) -> Iterator[BenchmarkResults]:
    """Yield each system's first choice, its baseline, and the best in the baseline's format."""
    for benchmarks in by_scenario(results.measured).values():
        candidates = Candidates(benchmarks, results)
        for system in _systems(unique(benchmark.id.language for benchmark in benchmarks)):
            chooser = Chooser(candidates, system, AdviceOptions())
            choices, baseline = chooser.best_by_format(benchmarks), chooser.baseline(benchmarks)
            same_format = (
                choice for choice in choices if baseline and choice.format == baseline.format
            )
            for choice in filter(None, [*choices[:1], baseline, *same_format]):
                yield from choice.benchmarks


def _systems(languages: Sequence[str]) -> Iterator[System]:
    yield from (System.of_peers([language]) for language in languages)
    yield from (
        System.of_route([writer], [reader]) for writer, reader in permutations(languages, 2)
    )
    if len(languages) > 1:
        yield System.of_peers(languages)


def scheduler_for(manifest: Manifest, interop: Interop | None) -> schedule.Scheduler:
    return CloseCalls(interop) if manifest.profile.is_adaptive else schedule.pending_tasks
