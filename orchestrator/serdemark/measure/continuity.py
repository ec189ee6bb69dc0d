"""Refuse to go on with a run whose figures would not belong with those that it has."""

import os
from collections.abc import Sequence

from serdemark.errors import UserError
from serdemark.measure.plan import Job
from serdemark.model import Event, Manifest, Problem, Process
from serdemark.workers.build import NotBuilt
from serdemark.workers.prepare import Built

_MEMORY_TOLERANCE = 0.02


def require_same(then: Manifest, now: Manifest) -> None:
    _refuse(_changes(then, now))


def require_built(events: Sequence[Event], jobs: Sequence[Job], built: Sequence[Built]) -> None:
    """A library that was being measured must still be there."""
    results = [event for event in events if isinstance(event, Process | Problem)]
    begun = {e.subject for e in results} - {e.subject for e in results if isinstance(e, Problem)}
    lost = [
        f"{jobs[at].planned.subject.library} is now {program.status} ({program.reason})"
        for at, program in enumerate(built)
        if at in begun and isinstance(program, NotBuilt)
    ]
    _refuse(lost[:1])


def _refuse(changes: Sequence[str]) -> None:
    if changes:
        raise UserError(
            f"this run cannot go on, since {'; and '.join(changes)}. Put that back as it was, or "
            "start a new run. `serdemark report` opens what this one measured."
        )


def _changes(then: Manifest, now: Manifest) -> list[str]:
    old, new = then.machine.model_dump(), now.machine.model_dump()
    if abs(new["memory_bytes"] / old["memory_bytes"] - 1) < _MEMORY_TOLERANCE:
        del old["memory_bytes"]  # The kernel keeps a little more or less after each boot.
    changes = [
        f"the machine's {key.replace('_', ' ')} was {value} and is {new[key]}"
        for key, value in old.items()
        if value != new[key]
    ]
    if then.controls.cpu not in os.sched_getaffinity(0):
        changes.append(f"it measured on CPU {then.controls.cpu}, which this process may not use")
    if then.serdemark != now.serdemark:
        changes.append(f"serdemark was {then.serdemark} and is {now.serdemark}")
    changes += [
        f"the data of {name} has changed"
        for name, dataset in then.datasets.items()
        if name not in now.datasets or dataset.digest != now.datasets[name].digest
    ]
    if changes or then.plan != now.plan:
        return changes or ["its options now choose other cases"]
    rebuilt = {
        planned.subject.language
        for at, planned in enumerate(then.plan)
        if then.builds[at] != now.builds[at]
    }
    for language, worker in then.workers.items():
        other = now.workers[language]
        shared = worker.toolchain.keys() & other.toolchain.keys()
        if language in rebuilt or any(worker.toolchain[n] != other.toolchain[n] for n in shared):
            changes.append(f"the {worker.title} build has other sources, packages or toolchains")
        elif worker != other.model_copy(update={"toolchain": worker.toolchain}):
            changes.append(f"the {worker.title} worker has other settings")
    return changes
