"""The subprocess that executes a run's tasks on one machine of a cluster.

Tasks cannot run in the Dask worker: its threads would compete with the timing, and its priority
must not change. The subprocess lives as long as the run, so it plans and imports the data once.
"""

import hashlib
import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from serdemark.builder import children
from serdemark.compat.abilities import check_abilities
from serdemark.compat.interop import check_interop
from serdemark.engine import describe
from serdemark.engine.builds import build_benchmarks, build_keys, using_cache
from serdemark.engine.cluster.tasks import ClusterTask, TaskResult
from serdemark.engine.plan import Plan, make_plan
from serdemark.errors import ClusterError, SerdemarkError
from serdemark.records.events import Origin
from serdemark.records.manifest import Controls
from serdemark.runner import cores, host
from serdemark.runner.benchmark import programs_of
from serdemark.runner.calibration import Clock
from serdemark.runner.schedule import Task
from serdemark.runner.task_runner import TaskRunner
from serdemark.spec import RunSpec


class TaskProcess:
    """The handle of the subprocess, which starts at the first task and restarts after a failure."""

    def __init__(self) -> None:
        self._resources = ExitStack()
        self._process: subprocess.Popen[bytes] | None = None

    def execute(self, spec: RunSpec, seed: int, task: ClusterTask) -> TaskResult:
        process = self._process or self._start()
        assert process.stdin and process.stdout
        try:
            pickle.dump((spec, seed, task), process.stdin)
            process.stdin.flush()
            result: TaskResult = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            self._stderr.seek(0)
            last_line = self._stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
            self.close()
            cause = last_line or f"its process exited with status {process.returncode}"
            raise ClusterError(cause) from error
        return result

    def close(self) -> None:
        """Kill the subprocess and its children."""
        self._process = None
        with suppress(BrokenPipeError):
            self._resources.close()

    def _start(self) -> subprocess.Popen[bytes]:
        self._stderr = self._resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._stderr}
        command = [sys.executable, "-m", __name__]
        started = children.managed_process(command, Path("/"), os.environ, **streams)
        self._process = self._resources.enter_context(started)
        return self._process


@cache
def _cached_plan(spec: RunSpec) -> Plan:
    return make_plan(spec, _discard)


def _execute(spec: RunSpec, seed: int, task: ClusterTask) -> TaskResult:
    plan, work = _cached_plan(spec), task.work
    untimed_indices = range(len(plan.benchmarks) if work == "interop" else 0)
    indices = work.benchmarks if isinstance(work, Task) else untimed_indices
    benchmarks = build_benchmarks(plan, _discard, indices)
    keys = build_keys(plan) if work == "manifest" else ()
    events = []
    with cores.measuring(None, _discard) as core:
        manifest = describe.manifest(plan, programs_of(benchmarks), core.controls, keys)
        if isinstance(work, Task):
            by_index = dict(zip(indices, benchmarks, strict=True))
            seeded = manifest.model_copy(update={"seed": seed})
            events = list(TaskRunner(by_index, seeded, core, Clock(), _discard).run_task(work))
    result = TaskResult(_origin(seed, core.controls), host.boot_id(), manifest, events=events)
    with cores.working(_discard):
        if work == "interop":
            return replace(result, answers=check_interop(benchmarks, _discard))
        if work == "abilities":
            abilities, _ = check_abilities(plan.ability_benchmarks, False, plan.limits, _discard)
            return replace(result, answers=abilities)
    if work == "manifest":
        return replace(result, sources=describe.sources(plan.benchmarks))
    return result


def _origin(seed: int, controls: Controls) -> Origin:
    """Describe this machine. Its name is salted with the seed, so it is unique to this run."""
    identity = (seed, host.boot_id(), sorted(os.sched_getaffinity(0)))
    return Origin(
        name=hashlib.sha256(repr(identity).encode()).hexdigest()[:8],
        started=describe.now(),
        machine=host.describe(controls.cpu),
        controls=controls,
    )


def _discard(_: object) -> None:
    """Ignore a progress message, since only the client reports progress."""


def _serve() -> None:
    """Answer pickled tasks from stdin until it is closed."""
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        request = pickle.load(sys.stdin.buffer)
        with using_cache():
            pickle.dump(_execute(*request), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    try:
        _serve()
    except SerdemarkError as error:
        sys.exit(str(error))
