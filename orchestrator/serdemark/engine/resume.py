"""Refuse to go on with a run if its new measurements would not belong with those that it has."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from serdemark import paths
from serdemark.builder.build import NotBuilt
from serdemark.errors import UserError, require_utf8
from serdemark.records.events import Event, Problem, Process
from serdemark.records.manifest import Manifest, Unfinished
from serdemark.runner.benchmark import Benchmark
from serdemark.spec import RunSpec

_MEMORY_TOLERANCE = 0.02


def with_data(unfinished: Unfinished, data: Sequence[Path]) -> RunSpec:
    """Return the run's spec, with the new places of its data files if any are given."""
    if data:
        for path in data:
            require_utf8(path.absolute())
        return replace(unfinished.spec, data=tuple(path.absolute() for path in data))
    for path in (Path(unfinished.folder, own) for own in unfinished.spec.data):
        if not path.exists():
            raise UserError(f"the run's data is no longer at {path}. Give its place with --data.")
    return unfinished.spec


def require_same(then: Manifest, now: Manifest) -> None:
    _refuse(_changes(then, now))


def require_cpu(then: Manifest) -> None:
    if then.controls.cpu not in os.sched_getaffinity(0):
        _refuse([f"it measured on CPU {then.controls.cpu}, which this process may not use"])


def require_built(events: Sequence[Event], benchmarks: Sequence[Benchmark]) -> None:
    """A library that was being measured must still be there."""
    begun = {event.benchmark for event in events if isinstance(event, Process)}
    begun -= {event.benchmark for event in events if isinstance(event, Problem)}
    lost = [
        f"{own.id.library} is now {own.launcher.status} ({own.launcher.reason})"
        for at, own in enumerate(benchmarks)
        if at in begun and isinstance(own.launcher, NotBuilt)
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
    if abs(old["memory_bytes"] / new["memory_bytes"] - 1) < _MEMORY_TOLERANCE:
        del old["memory_bytes"]  # The kernel keeps a little more or less after each boot.
    changes = [
        f"the machine's {key.replace('_', ' ')} was {value} and is {new[key]}"
        for key, value in old.items()
        if value != new[key]
    ]
    if then.serdemark != now.serdemark:
        changes.append(f"serdemark was {then.serdemark} and is {now.serdemark}")
    changes += [
        f"the data of {name} has changed"
        for name, dataset in then.datasets.items()
        if name not in now.datasets or dataset.digest != now.datasets[name].digest
    ]
    if changes or then.plan != now.plan or then.workers.keys() != now.workers.keys():
        return changes or ["its options now choose other benchmarks"]
    rebuilt = {
        planned.id.language
        for at, planned in enumerate(then.plan)
        if then.builds[at : at + 1] != now.builds[at : at + 1]
    }
    for language, worker in then.workers.items():
        other = now.workers[language]
        shared = worker.toolchain.keys() & other.toolchain.keys()
        if language in rebuilt or any(worker.toolchain[n] != other.toolchain[n] for n in shared):
            changes.append(f"the {worker.title} build has other sources, packages or toolchains")
        elif worker != other.model_copy(update={"toolchain": worker.toolchain}):
            changes.append(f"the {worker.title} worker has other settings")
    return changes


def claim(unfinished: Unfinished) -> None:
    """Note in the user's cache that they asked for just this."""
    mark = _mark(unfinished)
    mark.parent.mkdir(parents=True, exist_ok=True)
    mark.touch()


def require_own(unfinished: Unfinished, folder: Path) -> None:
    if not _mark(unfinished).exists():
        spec = unfinished.spec
        named = ", ".join(map(str, (*spec.workers, *spec.others, *spec.data))) or "none"
        raise UserError(
            f"{folder} was not started by you with this cache, and going on would build, execute "
            f"or read what it names (workers, versions and files: {named}). If you trust it, add "
            "--trust. `serdemark report` opens it safely."
        )


def _mark(unfinished: Unfinished) -> Path:
    digest = hashlib.sha256(unfinished.model_dump_json().encode()).hexdigest()
    return paths.cache() / "started" / digest
