"""The tasks that are sent to a cluster's machines, and their results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from serdemark.records.events import Event, Origin
from serdemark.records.interop import Abilities, Interop
from serdemark.records.manifest import Manifest
from serdemark.runner.schedule import Task


@dataclass(frozen=True)
class ClusterTask:
    """Work for one machine: one scenario's share of a scheduler's task, or an untimed job."""

    name: str
    work: Task | Literal["manifest", "interop", "abilities"]


@dataclass(frozen=True)
class TaskResult:
    """What a machine sends back. Its manifest lists the toolchains that the task installed."""

    origin: Origin
    boot_id: str
    manifest: Manifest
    sources: dict[str, bytes] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)
    answers: Interop | Abilities | None = None


def split_by_scenario(tasks: Sequence[Task], manifest: Manifest) -> Iterator[ClusterTask]:
    """Divide tasks among machines. Benchmarks that are ranked together stay together."""
    scenario_of = [planned.id.scenario for planned in manifest.plan]
    for task in tasks:
        label = "cold calls" if task.stage == "cold" else f"round {task.round + 1}"
        label += " under load" * (task.stage == "load")
        for number, scenario in enumerate(dict.fromkeys(scenario_of), 1):
            indices = tuple(index for index in task.benchmarks if scenario_of[index] == scenario)
            if indices:
                yield ClusterTask(f"scenario {number}, {label}", replace(task, benchmarks=indices))
