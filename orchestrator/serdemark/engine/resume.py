"""The checks before a run resumes: that it is trusted, and that nothing has changed.

An unfinished run names workers and checkouts to build and execute, so one from an unknown source
is dangerous. New measurements must also be comparable with the saved ones.
"""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from serdemark import paths
from serdemark.builder.build import BuildFailure
from serdemark.errors import UserError, require_utf8
from serdemark.records.events import Event, Process
from serdemark.records.manifest import Manifest, Unfinished
from serdemark.results import reader, setup_differences
from serdemark.runner.benchmark import Benchmark
from serdemark.runner.schedule import dropped_benchmarks
from serdemark.spec import RunSpec


def mark_as_trusted(unfinished: Unfinished) -> None:
    """Record in the user's cache that they started a run with exactly this spec."""
    marker = _trust_marker(unfinished)
    marker.parent.mkdir(parents=True, exist_ok=True)
    marker.touch()


def open_unfinished(folder: Path, *, trust: bool, on_cluster: bool) -> Unfinished:
    """Read an unfinished run's spec, and check that this invocation may resume it."""
    unfinished = reader.read_unfinished(folder)
    if unfinished is None:
        raise UserError(f"{folder} has lost its {reader.UNFINISHED}. Start a new run.")
    if unfinished.is_on_cluster != on_cluster:
        raise UserError(
            f"{folder} was measured on a cluster. Add --cluster ADDRESS."
            if unfinished.is_on_cluster
            else f"{folder} was measured on this machine. Leave out --cluster."
        )
    if not (trust or _trust_marker(unfinished).exists()):
        spec = unfinished.spec
        inputs = ", ".join(map(str, (*spec.workers, *spec.others, *spec.data))) or "none"
        raise UserError(
            f"{folder} was not started by you with this cache, and resuming would build, execute "
            f"or read what it names (workers, versions and files: {inputs}). If you trust it, add "
            "--trust. `serdemark report` opens it safely."
        )
    return unfinished


def spec_with_data(unfinished: Unfinished, moved_data: Sequence[Path]) -> RunSpec:
    """Return the run's spec, with the new paths of its data files if any are given."""
    if moved_data:
        for path in moved_data:
            require_utf8(path.absolute())
        return replace(unfinished.spec, data=tuple(path.absolute() for path in moved_data))
    for relative_path in unfinished.spec.data:
        if not (path := Path(unfinished.folder, relative_path)).exists():
            raise UserError(f"the run's data is no longer at {path}. Give its path with --data.")
    return unfinished.spec


def require_same(saved: Manifest, current: Manifest) -> None:
    """Reject a resume on another machine, or with other data, benchmarks or builds."""
    _reject(_input_changes(saved, current) or _build_changes(saved, current))


def require_cpu(saved: Manifest) -> None:
    if saved.controls.cpu not in os.sched_getaffinity(0):
        _reject([f"it measured on CPU {saved.controls.cpu}, which this process may not use"])


def require_built(events: Sequence[Event], benchmarks: Sequence[Benchmark]) -> None:
    """Reject a resume if a library that was being measured can no longer be built."""
    measured = {event.benchmark for event in events if isinstance(event, Process)}
    for index in sorted(measured - dropped_benchmarks(events)):
        if isinstance(failure := benchmarks[index].launcher, BuildFailure):
            _reject([f"{benchmarks[index].id.library} is now {failure.status} ({failure.reason})"])


def _trust_marker(unfinished: Unfinished) -> Path:
    digest = hashlib.sha256(unfinished.model_dump_json().encode()).hexdigest()
    return paths.cache() / "started" / digest


def _reject(changes: Sequence[str]) -> None:
    if changes:
        raise UserError(
            f"this run cannot be resumed, since {'; and '.join(changes)}. Undo that change, or "
            "start a new run. `serdemark report` opens what this one measured."
        )


def _input_changes(saved: Manifest, current: Manifest) -> list[str]:
    changes = [
        f"the machine's {change.name.replace('_', ' ')} was {change.old} and is {change.new}"
        for change in setup_differences.of_machines(saved, current)
    ]
    if saved.threads != current.threads:
        changes.append("--threads all now means another number of CPUs")
    if saved.serdemark != current.serdemark:
        changes.append(f"serdemark was {saved.serdemark} and is {current.serdemark}")
    changes += [
        f"the data of {name} has changed"
        for name, dataset in saved.datasets.items()
        if name not in current.datasets or dataset.digest != current.datasets[name].digest
    ]
    is_same_plan = saved.plan == current.plan and saved.workers.keys() == current.workers.keys()
    return changes if changes or is_same_plan else ["its options now select other benchmarks"]


def _build_changes(saved: Manifest, current: Manifest) -> list[str]:
    rebuilt_languages = {
        planned.id.language
        for index, planned in enumerate(saved.plan)
        if saved.builds[index : index + 1] != current.builds[index : index + 1]
    }
    changes = []
    for language, old in saved.workers.items():
        new = current.workers[language]
        packages = old.toolchain.keys() & new.toolchain.keys()
        has_new_toolchain = any(old.toolchain[name] != new.toolchain[name] for name in packages)
        if language in rebuilt_languages or has_new_toolchain:
            changes.append(f"the {old.title} build has other sources, packages or toolchains")
        elif old != new.model_copy(update={"toolchain": old.toolchain}):
            changes.append(f"the {old.title} worker has other settings")
    return changes
