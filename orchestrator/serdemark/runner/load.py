"""Measure a benchmark under load: on several CPUs at once, with a server's runtime settings."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack
from statistics import fmean
from typing import NamedTuple

from serdemark import noise, parallel
from serdemark.builder.manifest import Purpose
from serdemark.records.base import LOAD_OPERATIONS, Operation
from serdemark.records.events import LoadSeries
from serdemark.runner import host, policy, verification
from serdemark.runner.benchmark import Benchmark, Launcher
from serdemark.runner.calibration import Clock
from serdemark.runner.client import WorkerClient
from serdemark.runner.protocol import Concurrent, LastData, LastValues, Timed
from serdemark.runner.sampler import Sampler

_BLOCK_MILLISECONDS = 100
_WARMUP_BLOCKS, _TIMED_BLOCKS = 10, 10
_MAX_OTHERS_SHARE = 0.1
"""The share of the CPUs that other programs may take. The kernel counts it in 10 ms ticks."""
SECONDS_PER_OPERATION = (_WARMUP_BLOCKS + _TIMED_BLOCKS) * _BLOCK_MILLISECONDS / 1_000


class _Work(NamedTuple):
    """What one process did. Its threads spent `timed_share` of their time inside the timers."""

    calls: int
    calls_per_second: float
    timed_share: float


def operations_of(benchmark: Benchmark) -> list[Operation]:
    return [name for name in benchmark.operations if name in LOAD_OPERATIONS]


def measure(
    benchmark: Benchmark, cpus: Sequence[int], floor: int, clock: Clock
) -> tuple[dict[Operation, LoadSeries], int]:
    """Return each operation's series, and the peak resident bytes of all the processes."""
    cpu_sets = [[cpu] for cpu in cpus] if benchmark.library.threads == "process" else [cpus]
    with ExitStack() as scope, host.running_on(cpus):
        processes = [_Process(benchmark, cpu_set, clock, scope) for cpu_set in cpu_sets]
        parallel.map_in_threads(_Process.warm_up, processes)
        series = {
            name: _series(processes, name, cpus, floor, clock) for name in operations_of(benchmark)
        }
        peak_bytes = sum(host.peak_resident_bytes(process.client.pid) for process in processes)
        for process in processes:
            process.verify()
    return series, peak_bytes


def _series(
    processes: Sequence["_Process"],
    operation: Operation,
    cpus: Sequence[int],
    floor: int,
    clock: Clock,
) -> LoadSeries:
    def run_all(blocks: int) -> list[_Work]:
        start = threading.Barrier(len(processes))
        return parallel.map_in_threads(
            lambda process: process.run(operation, blocks, start), processes
        )

    def cpu_ns() -> int:
        return sum(process.client.cpu_ns() for process in processes)

    def calibrations() -> list[int]:
        return [_calibrate_on(cpu, clock) for cpu in cpus]

    run_all(_WARMUP_BLOCKS)
    calibrations_before = calibrations()
    start, initial_cpu_ns, initial_busy_seconds = clock.seconds(), cpu_ns(), host.busy_seconds(cpus)
    work = run_all(_TIMED_BLOCKS)
    used_ns = cpu_ns() - initial_cpu_ns
    others_seconds = host.busy_seconds(cpus) - initial_busy_seconds - used_ns / 1e9
    is_alone = others_seconds <= _MAX_OTHERS_SHARE * len(cpus) * (clock.seconds() - start)
    calibration_pairs = zip(calibrations_before, calibrations(), strict=True)
    return LoadSeries(
        calls=sum(part.calls for part in work),
        calls_per_second=round(sum(part.calls_per_second for part in work), 3),
        cpu_ns=max(1, round(used_ns * fmean(part.timed_share for part in work))),
        is_quiet=is_alone and all(noise.is_quiet(pair, floor) for pair in calibration_pairs),
    )


def _calibrate_on(cpu: int, clock: Clock) -> int:
    with host.running_on([cpu]):
        return min(clock.calibrate() for _ in range(20))  # A collector may still be finishing.


class _Process:
    """A worker on its own CPUs, with a thread for each."""

    def __init__(
        self, benchmark: Benchmark, cpus: Sequence[int], clock: Clock, scope: ExitStack
    ) -> None:
        assert isinstance(benchmark.launcher, Launcher), "only a built benchmark can start"
        self._benchmark, self._cpus, self._clock = benchmark, cpus, clock
        self._call_ns: dict[Operation, float] = {}
        self._last_results: dict[LastData | LastValues, None] = {}
        purpose: Purpose = "server" if "server" in benchmark.worker.launch else "included"
        with host.running_on(cpus):
            self.client: WorkerClient = scope.enter_context(benchmark.launcher.start(purpose))

    def warm_up(self) -> None:
        benchmark, worker, payload = (
            self._benchmark,
            self._benchmark.worker,
            self._benchmark.payload,
        )
        hello = verification.load(
            self.client, benchmark.library.name, benchmark.id.api, "included", payload
        )
        verification.round_trip(self.client, payload)
        sampler = Sampler(
            self.client,
            hello,
            operations_of(benchmark),
            len(payload.values),
            "included",
            self._clock,
        )
        sampler.warm_up(worker.min_warmup_seconds("included"), worker.warmup_calls)
        self._call_ns = sampler.call_times()

    def run(self, operation: Operation, blocks: int, start: threading.Barrier) -> _Work:
        value_count = len(self._benchmark.payload.values)
        batch = policy.shape_block_with_collections(self._call_ns[operation], value_count).batch
        start.wait()
        if self._benchmark.library.threads == "process":
            return self._run_alone(operation, batch, blocks)
        return self._run_threads(operation, batch, blocks)

    def _run_threads(self, operation: Operation, batch: int, blocks: int) -> _Work:
        threads, is_shared = len(self._cpus), self._benchmark.library.threads == "shared"
        keys = {
            "threads": threads,
            "shared": int(is_shared),
            "batch": batch,
            "ms": _BLOCK_MILLISECONDS,
        }
        calls = timed_ns = harness_ns = 0
        for _ in range(blocks):
            reply = self.client.ask(Concurrent, "concurrent", operation=operation, **keys)
            if not len(reply.calls) == len(reply.ns) == threads:
                raise self.client.fault(
                    "broke the protocol on concurrent: calls and ns must have a number for "
                    "each thread"
                )
            calls, timed_ns = calls + sum(reply.calls), timed_ns + sum(reply.ns)
            start_ns = self._clock.now_ns()
            for thread in range(threads):
                self._last_results[
                    verification.last_result(self.client, operation, thread=thread)
                ] = None
            harness_ns += reply.untimed_ns + self._clock.now_ns() - start_ns
        return _Work(calls, threads * calls / timed_ns * 1e9, timed_ns / (timed_ns + harness_ns))

    def _run_alone(self, operation: Operation, batch: int, blocks: int) -> _Work:
        block_ns = _BLOCK_MILLISECONDS * 1_000_000
        samples = max(1, round(block_ns / (batch * max(1, self._call_ns[operation]))))
        start_ns, calls, timed_ns = self._clock.now_ns(), 0, 0
        while (elapsed_ns := self._clock.now_ns() - start_ns) < blocks * block_ns:
            timed = self.client.ask(
                Timed, "time", operation=operation, samples=samples, batch=batch
            )
            calls, timed_ns = calls + samples * batch, timed_ns + sum(timed.ns)
        return _Work(calls, calls / max(1, timed_ns) * 1e9, min(1, timed_ns / elapsed_ns))

    def verify(self) -> None:
        """Check each thread's last result of every block. No timing may follow."""
        payload = self._benchmark.payload
        if self._benchmark.library.threads == "process":
            verification.check_last(self.client, payload, operations_of(self._benchmark))
        for result in self._last_results:
            verification.check_result(self.client, payload, result)
