"""Measure how a run's wall time falls with the size of its cluster.

Usage: python -m benchmarks.cluster overhead|simulation

`overhead` lets each of two cores stand in for a machine. `simulation` has up to 32 Dask workers
that sleep instead of running each task. All of them listen on the loopback address.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Literal
from unittest import mock

from distributed import LocalCluster

from serdemark.engine.cluster.task_process import TaskProcess
from serdemark.engine.cluster.tasks import ClusterTask, TaskResult
from serdemark.engine.execution import Execution
from serdemark.runner.schedule import Task
from serdemark.spec import RunSpec

_LOOPBACK = "127.0.0.1"
_REAL = RunSpec(languages=("python",), datasets=("person", "media"), cold=0, interop=False)
_SIMULATED = RunSpec(libraries=("go/json",), datasets=("all",), profile="thorough", interop=False)
_TASK_SECONDS = 1
_TEMPLATE_WORK: tuple[Literal["manifest"], Task, Task] = (
    "manifest",
    Task("base", 0, (0,)),
    Task("cold", 0, (0,)),
)


def scheduler(workers: int) -> LocalCluster:
    return LocalCluster(
        n_workers=workers,
        processes=False,
        protocol="tcp",
        host=_LOOPBACK,
        dashboard_address=f"{_LOOPBACK}:0",
    )


def seconds_of(spec: RunSpec, address: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.monotonic()
        Execution(lambda _: None, address).run(spec, Path(folder), None, False)
        return time.monotonic() - start


def on_cores(cpus: list[int], spec: RunSpec) -> float:
    with scheduler(0) as cluster, ExitStack() as running:
        for cpu in cpus:
            worker = [sys.executable, "-m", "dask", "worker", cluster.scheduler_address]
            local = ["--host", _LOOPBACK, "--dashboard-address", f"{_LOOPBACK}:0"]
            process = subprocess.Popen(
                ["taskset", "-c", str(cpu), *worker, *local], stderr=subprocess.DEVNULL
            )
            running.enter_context(process)
            running.callback(process.terminate)
        cluster.wait_for_workers(len(cpus), timeout=60)
        return seconds_of(spec, cluster.scheduler_address)


def overhead() -> None:
    cpus = sorted(os.sched_getaffinity(0))[-2:]
    on_cores(cpus, replace(_REAL, profile="quick"))  # This fills the cache.
    one_core_seconds, two_core_seconds = on_cores(cpus[-1:], _REAL), on_cores(cpus, _REAL)
    print(
        f"One core takes {one_core_seconds:.0f} s, and two take {two_core_seconds:.0f} s: "
        f"{one_core_seconds / two_core_seconds:.2f} times as fast."
    )


def simulation() -> None:
    with closing(TaskProcess()) as process:
        description, timed, cold = (
            process.execute(_SIMULATED, 0, ClusterTask("", work)) for work in _TEMPLATE_WORK
        )

    def sleep(_process: TaskProcess, _spec: RunSpec, _seed: int, task: ClusterTask) -> TaskResult:
        """Sleep, and return copies of the events that were measured for the first benchmark."""
        if not isinstance(work := task.work, Task):
            return description
        time.sleep(_TASK_SECONDS)
        template, update = (cold, {}) if work.stage == "cold" else (timed, {"round": work.round})
        events = [
            event.model_copy(update=update | {"benchmark": index})
            for index in work.benchmarks
            for event in template.events
        ]
        return replace(template, events=events)

    with mock.patch.object(TaskProcess, "execute", sleep):
        for count in (1, 2, 4, 8, 16, 32):
            with scheduler(count) as cluster:
                seconds = seconds_of(_SIMULATED, cluster.scheduler_address)
            print(f"{count} simulated machines take {seconds:.1f} s.", flush=True)


if __name__ == "__main__":
    {"overhead": overhead, "simulation": simulation}[sys.argv[1]]()
