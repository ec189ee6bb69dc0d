"""The driver's clock, and the calibration loop that shows whether a core is at full speed."""

import hashlib
import time
from collections.abc import Iterable

from serdemark import noise
from serdemark.runner.client import WorkerClient

_INPUT = bytes(16_384)
_IDLE_NS = 20_000
_MAX_IDLE_WAIT_SECONDS = 2.0


class Clock:
    """The runner's only source of time, which the tests replace with a scripted clock."""

    def now_ns(self) -> int:
        return time.perf_counter_ns()

    def thread_cpu_ns(self) -> int:
        return time.thread_time_ns()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def calibrate(self) -> int:
        """Time the calibration loop, a BLAKE2 hash, on the calling thread's core.

        BLAKE2 keeps the execution units busy, so work on a sibling thread slows it. It has few
        branches. A loop in Python has many, and its time depends on what the worker left in the
        branch predictor, by as much as the noise filter's tolerance.
        """
        times = []
        for _ in range(3):  # The first pass loads the caches, and an interrupt may hit another.
            start = self.now_ns()
            hashlib.blake2b(_INPUT)
            times.append(self.now_ns() - start)
        return min(times)

    def seconds(self) -> float:
        return self.now_ns() / 1e9


def calibrate_for(seconds: float, count: int, clock: Clock) -> list[int]:
    """Run the calibration loop `count` times, evenly spread over `seconds`."""
    end, times = clock.seconds() + seconds, []
    for remaining in reversed(range(count)):
        while True:  # Sleeping would let the core slow down.
            latest = clock.calibrate()
            if clock.seconds() >= end - seconds * remaining / count:
                break
        times.append(latest)
    return times


def calibrate_when_idle(client: WorkerClient, clock: Clock) -> tuple[int, int]:
    """Let a worker's compiler and collector threads finish, and then run the calibration loop.

    Returns the loop's time, and the CPU time that the worker used meanwhile.
    """
    deadline = clock.seconds() + _MAX_IDLE_WAIT_SECONDS
    initial_cpu_ns = cpu_ns = client.cpu_ns()
    while True:
        clock.sleep(0.0001 if cpu_ns - initial_cpu_ns < 1_000_000 else 0.001)
        calibration = clock.calibrate()
        previous_cpu_ns, cpu_ns = cpu_ns, client.cpu_ns()
        if cpu_ns - previous_cpu_ns < _IDLE_NS or clock.seconds() > deadline:
            return calibration, cpu_ns - initial_cpu_ns


class NoiseFloor:
    """The noise floor of all the calibrations that a run has taken so far."""

    def __init__(self) -> None:
        self._calibrations: list[int] = []
        self._next_update = 0
        self.ns = 0

    def add(self, calibrations: Iterable[int]) -> None:
        self._calibrations += calibrations
        if len(self._calibrations) >= self._next_update:
            self._calibrations.sort()
            self.ns = noise.floor_of(self._calibrations)
            self._next_update = int(len(self._calibrations) * 1.02)

    def await_quiet(self, client: WorkerClient, clock: Clock, seconds: float) -> int:
        """Wait up to `seconds` for the core to be quiet, and return the last calibration.

        A core that is faster than the floor also ends the wait, or the floor could never fall.
        """
        deadline = clock.seconds() + seconds
        while True:
            calibration, _ = calibrate_when_idle(client, clock)
            if calibration <= noise.TOLERANCE * self.ns or clock.seconds() > deadline:
                return calibration
