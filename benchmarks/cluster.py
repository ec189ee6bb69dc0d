"""Usage: python -m benchmarks.cluster overhead|simulation. How a cluster's wall time falls.

`overhead` lets each of two cores stand in for a machine. `simulation` has up to 32 Dask workers
that only sleep in the place of each task. All of them listen on the loopback address.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest import mock

from distributed import LocalCluster

from serdemark.engine.cluster import task_process
from serdemark.engine.cluster.execution import ClusterExecution
from serdemark.engine.cluster.tasks import Outcome, Task
from serdemark.spec import RunSpec

_LOOPBACK = "127.0.0.1"
_REAL = RunSpec(languages=("python",), datasets=("person", "media"), cold=0, interop=False)
_SIMULATED = RunSpec(libraries=("go/json",), datasets=("all",), profile="thorough", interop=False)
_TASK_SECONDS = 1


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
        ClusterExecution(lambda _: None, address=address).run(spec, Path(folder), None, False)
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
    one, two = on_cores(cpus[-1:], _REAL), on_cores(cpus, _REAL)
    print(f"One core takes {one:.0f} s, and two take {two:.0f} s: {one / two:.2f} times as fast.")


def simulation() -> None:
    perform = task_process.perform

    @cache
    def described() -> Outcome:
        return perform(_SIMULATED, 0, Task("", "manifest"))

    def sleep(_spec: RunSpec, _seed: int, task: Task) -> Outcome:
        time.sleep(0 if task.kind == "manifest" else _TASK_SECONDS)
        return described()

    described()
    with mock.patch.object(task_process, "perform", sleep):
        for count in (1, 2, 4, 8, 16, 32):
            with scheduler(count) as cluster:
                seconds = seconds_of(_SIMULATED, cluster.scheduler_address)
            print(f"{count} simulated machines take {seconds:.1f} s.", flush=True)


if __name__ == "__main__":
    {"overhead": overhead, "simulation": simulation}[sys.argv[1]]()
