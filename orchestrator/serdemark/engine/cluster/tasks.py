"""The tasks that a cluster's run is made of, and which of them its events still lack."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from serdemark import noise
from serdemark.records.events import Event, Origin, Problem, Process, TaskEnd
from serdemark.records.interop import Abilities, Interop
from serdemark.records.manifest import Manifest
from serdemark.runner import repeats
from serdemark.spec import Scenario


@dataclass(frozen=True)
class Task:
    """Work for one machine. A round or the cold calls are those of one scenario's `benchmarks`."""

    name: str
    kind: Literal["manifest", "round", "cold", "interop", "abilities"]
    benchmarks: tuple[int, ...] = ()
    round: int = 0


@dataclass(frozen=True)
class Outcome:
    """What a machine sends back. Its manifest knows the toolchains that the task installed."""

    origin: Origin
    boot_id: str
    manifest: Manifest
    sources: dict[str, bytes] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)
    answers: Interop | Abilities | None = None


class Timing:
    """Tells the tasks that time a run. They follow from its events alone, so it can be resumed."""

    def __init__(self, manifest: Manifest) -> None:
        self._profile = manifest.profile
        self._planned = dict(enumerate(manifest.plan))
        self._cold = set(repeats.with_cold_calls({at: p.id for at, p in self._planned.items()}))
        scenarios: dict[Scenario, list[int]] = {}
        for index, planned in self._planned.items():
            scenarios.setdefault(planned.id.scenario, []).append(index)
        self._scenarios = list(scenarios.values())
        self._wide: dict[int, list[int]] = {}
        self._noisy: list[int] | None = None

    def lacking(self, events: Sequence[Event]) -> list[Task]:
        """Return the tasks that can start. Further ones may follow from what these measure."""
        ended = {event.task for event in events if isinstance(event, TaskEnd)}
        dropped = {event.benchmark for event in events if isinstance(event, Problem)}
        rounds, extra = self._profile.rounds, self._profile.extra_rounds

        def unended(scenario: int, numbers: Sequence[int], among: Sequence[int]) -> Iterator[Task]:
            members = tuple(sorted({*self._scenarios[scenario]} & {*among} - dropped))
            for number in numbers if members else ():
                name = f"scenario {scenario + 1}, round {number + 1}"
                if name not in ended:
                    yield Task(name, "round", members, number)

        tasks: list[Task] = []
        for scenario, members in enumerate(self._scenarios):
            if first := list(unended(scenario, range(rounds), members)):
                tasks += first
                continue
            if scenario not in self._wide:
                processes = self._processes(events, members, rounds)
                self._wide[scenario] = repeats.with_wide_intervals(
                    processes, self._planned, self._profile
                )
            tasks += unended(scenario, range(rounds, rounds + extra), self._wide[scenario])
        if not tasks and self._noisy is None:
            processes = self._processes(events, list(self._planned), rounds + extra)
            self._noisy = repeats.with_noisy_processes(processes, self._planned, self._profile)
        for scenario in range(len(self._scenarios)):
            tasks += unended(scenario, [rounds + extra], self._noisy or ())
        # Every scenario has its first round before any has its second, so faults are known early.
        return [*sorted(tasks, key=lambda task: task.round), *self._cold_tasks(ended, dropped)]

    def _cold_tasks(self, ended: set[str], dropped: set[int]) -> Iterator[Task]:
        for scenario, members in enumerate(self._scenarios if self._profile.cold_rounds else ()):
            name = f"scenario {scenario + 1}, cold calls"
            benchmarks = tuple(at for at in members if at in self._cold - dropped)
            if benchmarks and name not in ended:
                yield Task(name, "cold", benchmarks)

    @staticmethod
    def _processes(
        events: Sequence[Event], benchmarks: Sequence[int], rounds: int
    ) -> dict[int, list[Process]]:
        """Return the processes of these benchmarks' first rounds."""
        found: dict[int, list[Process]] = {index: [] for index in benchmarks}
        own = [e for e in events if isinstance(e, Process) and e.benchmark in found]
        for event in noise.normalized([process for process in own if process.round < rounds]):
            assert isinstance(event, Process)
            found[event.benchmark].append(event)
        return found
