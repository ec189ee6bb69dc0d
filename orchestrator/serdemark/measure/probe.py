"""Time a small fixed task on the worker's core, to tell whether the core is at full speed."""

import hashlib
import time
from collections.abc import Iterable

from serdemark import gate
from serdemark.measure.channel import Channel

_INPUT = bytes(16_384)
_IDLE_NS = 20_000
_LONGEST_WAIT_SECONDS = 2.0


def probe_ns() -> int:
    """BLAKE2 keeps the execution units busy, so work on a sibling thread slows it.

    It has few branches. A loop in Python has many, and its time depends on what the worker left
    in the branch predictor, by as much as the gate's tolerance.
    """
    times = []
    for _ in range(3):  # The first pass loads the caches, and an interrupt may strike another.
        start = time.perf_counter_ns()
        hashlib.blake2b(_INPUT)
        times.append(time.perf_counter_ns() - start)
    return min(times)


def probe_when_idle(channel: Channel) -> tuple[int, int]:
    """Let a worker's compiler and collector threads finish, then probe.

    Returns the probe's time, and the CPU time that the worker used meanwhile.
    """
    deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
    first = used = channel.cpu_ns()
    while True:
        time.sleep(0.0001 if used - first < 1_000_000 else 0.001)
        result = probe_ns()
        before, used = used, channel.cpu_ns()
        if used - before < _IDLE_NS or time.monotonic() > deadline:
            return result, used - first


class Floor:
    """The floor of all the probes that a run has taken so far."""

    def __init__(self) -> None:
        self._probes: list[int] = []
        self._next_update = 0
        self.ns = 0

    def add(self, probes: Iterable[int]) -> None:
        self._probes += probes
        if len(self._probes) >= self._next_update:
            self._probes.sort()
            self.ns = gate.floor_of(self._probes)
            self._next_update = int(len(self._probes) * 1.02)

    def await_quiet(self, channel: Channel, seconds: float) -> int:
        """Probe until the core is quiet or the time is up, and return the last probe."""
        deadline = time.monotonic() + seconds
        while True:
            result, _ = probe_when_idle(channel)
            if gate.is_quiet((result, result), self.ns) or time.monotonic() > deadline:
                return result
