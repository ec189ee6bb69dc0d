"""Time calls individually, so that one slow message or one collection is not averaged away."""

from collections import Counter
from collections.abc import Mapping

from serdemark import noise
from serdemark.records.base import ROUND_TRIP_OPERATIONS, Operation
from serdemark.records.events import SingleCalls
from serdemark.records.manifest import Profile
from serdemark.runner import policy, verification
from serdemark.runner.calibration import Clock, NoiseFloor, calibrate_when_idle
from serdemark.runner.client import WorkerClient
from serdemark.runner.protocol import Timed

_WARMUP_BLOCKS = 4
_SIGNIFICANT_BITS = 7


class SingleCallTimer:
    """Times single calls, once warmed up, if the worker supports the option `singly`."""

    def __init__(self, client: WorkerClient, values: int, clock: Clock) -> None:
        self.results: dict[Operation, SingleCalls] = {}
        self._client, self._values, self._clock = client, values, clock
        self._passes: dict[Operation, int] = {}
        self._jit_ns: int | None = None

    @property
    def is_possible(self) -> bool:
        return bool(self._passes)

    def warm_up(self, call_ns: Mapping[Operation, float]) -> None:
        """Warm up the worker's loop for single calls, which is separate code."""
        for operation in (name for name in ROUND_TRIP_OPERATIONS if name in call_ns):
            passes = policy.passes_of_single_calls(call_ns[operation], self._values)
            if len(self._ask(operation, passes).ns) == passes:  # It ignored the option.
                return
            self._passes[operation] = passes
            for _ in range(_WARMUP_BLOCKS):
                self._jit_ns = self._time_block(operation).jit_ns

    def measure(self, profile: Profile, floor: NoiseFloor, deadline: float) -> None:
        """Time each operation. Only quiet blocks count, until the clock reaches `deadline`."""
        for operation in self._passes:
            self.results[operation] = self._measure(operation, profile.rounds, floor, deadline)

    def _measure(
        self, operation: Operation, rounds: int, floor: NoiseFloor, deadline: float
    ) -> SingleCalls:
        client, clock = self._client, self._clock
        counts: Counter[int] = Counter()
        total_ns, collections, is_all_quiet = 0, None, True
        while not policy.has_enough_single_calls(counts.total(), total_ns, collections, rounds):
            before = floor.await_quiet(client, clock, deadline - clock.seconds())
            timed = self._time_block(operation)
            calibration = before, calibrate_when_idle(client, clock)[0]
            # A block in which the worker lost the core still counts, since a collector's pause can
            # look the same.
            is_quiet = noise.is_quiet(calibration, floor.ns) and timed.jit_ns == self._jit_ns
            self._jit_ns = timed.jit_ns
            if is_quiet or clock.seconds() >= deadline:
                is_all_quiet &= is_quiet
                total_ns += sum(timed.ns)
                for ns, count in Counter(timed.ns).items():
                    counts[_rounded(ns)] += count
                if timed.collections is not None:
                    collections = (collections or 0) + timed.collections
        ordered = dict(sorted(counts.items()))
        return SingleCalls(counts=ordered, collections=collections, is_quiet=is_all_quiet)

    def _time_block(self, operation: Operation) -> Timed:
        passes, start = self._passes[operation], self._clock.now_ns()
        timed = self._ask(operation, passes)
        elapsed = self._clock.now_ns() - start
        if violation := verification.validate_timings(timed, passes * self._values, elapsed):
            raise self._client.fault(f"broke the protocol on time with singly: {violation[1]}")
        return timed

    def _ask(self, operation: Operation, passes: int) -> Timed:
        shape = {"samples": passes, "batch": self._values}
        return self._client.ask(Timed, "time", operation=operation, **shape, singly=1)


def _rounded(ns: int) -> int:
    step = 1 << max(0, ns.bit_length() - _SIGNIFICANT_BITS)
    return (ns + step // 2) // step * step
