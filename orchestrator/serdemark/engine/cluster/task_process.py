"""Do one task on one machine of a cluster, in a process of its own.

A Dask worker's threads would take turns with the timing, and its priority must stay as it is.
"""

import hashlib
import os
import pickle
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from serdemark.builder import children
from serdemark.compat.abilities import try_abilities
from serdemark.compat.interop import try_interop
from serdemark.engine import describe
from serdemark.engine.builds import build_benchmarks, build_keys, using_cache
from serdemark.engine.cluster.tasks import Outcome, Task
from serdemark.engine.execution import split_by_build
from serdemark.engine.plan import Plan, plan
from serdemark.errors import ClusterError, SerdemarkError
from serdemark.records.events import Event, Origin
from serdemark.records.manifest import Controls
from serdemark.runner import cores, host
from serdemark.runner.benchmark import Benchmark, programs_of
from serdemark.runner.calibration import Clock
from serdemark.runner.schedule import Schedule
from serdemark.spec import RunSpec


def boot_id() -> str:
    """Return what is the same for all the processes and containers of one host."""
    return host.read(Path("/proc/sys/kernel/random/boot_id"))


def perform(spec: RunSpec, seed: int, task: Task) -> Outcome:
    """Start the process that does a task. It ends with the Dask worker, as do its children."""
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-m", __name__]
    with children.started(command, Path("/"), os.environ, **streams) as process:
        answer, log = process.communicate(pickle.dumps((spec, seed, task)))
    if process.returncode:
        cause = log.decode(errors="replace").strip().rpartition("\n")[2]
        raise ClusterError(cause or f"its process ended with status {process.returncode}")
    outcome: Outcome = pickle.loads(answer)
    return outcome


def _perform(spec: RunSpec, seed: int, task: Task) -> Outcome:
    whole = plan(spec, _ignore)
    indices = range(len(whole.benchmarks)) if task.kind == "interop" else task.benchmarks
    benchmarks = build_benchmarks(whole, _ignore, indices)
    built = programs_of(benchmarks)
    with cores.measuring(None, _ignore) as core:
        events = _timed(dict(zip(indices, benchmarks, strict=True)), whole, seed, task, core)
    keys = build_keys(whole) if task.kind == "manifest" else ()
    manifest = describe.manifest(whole, built, core.controls, keys)
    origin = _origin(seed, os.sched_getaffinity(0), core.controls)
    outcome = Outcome(origin, boot_id(), manifest, events=events)
    with cores.working(_ignore):
        if task.kind == "interop":
            return replace(outcome, answers=try_interop(benchmarks, _ignore))
        if task.kind == "abilities":
            answers, _ = try_abilities(whole.for_abilities, False, whole.limits, _ignore)
            return replace(outcome, answers=answers)
    if task.kind == "manifest":
        return replace(outcome, sources=describe.sources(whole.benchmarks))
    return outcome


def _timed(
    benchmarks: dict[int, Benchmark], whole: Plan, seed: int, task: Task, core: cores.MeasuringCore
) -> list[Event]:
    if task.kind not in ("round", "cold"):
        return []
    runnable, problems = split_by_build(benchmarks)
    schedule = Schedule(
        runnable, whole.profile, seed + task.round, core, Clock(), _ignore, first_round=task.round
    )
    events = schedule.rounds_up_to(1) if task.kind == "round" else schedule.cold_rounds()
    return [*problems, *events]


def _origin(seed: int, cpus: Iterable[int], controls: Controls) -> Origin:
    """The name is hashed with the run's seed, so that it holds in no other run."""
    return Origin(
        name=hashlib.sha256(repr((seed, boot_id(), sorted(cpus))).encode()).hexdigest()[:8],
        started=describe.now(),
        machine=host.describe(controls.cpu),
        controls=controls,
    )


def _ignore(_: object) -> None:
    """Only the client tells of progress."""


if __name__ == "__main__":
    try:
        with using_cache():
            pickle.dump(_perform(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
    except SerdemarkError as error:
        sys.exit(str(error))
