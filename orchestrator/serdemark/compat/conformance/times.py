"""Test that a worker's times are true. Each test leaves room for a noisy machine and a cold JIT."""

import os
import time
from contextlib import suppress
from typing import NamedTuple

from serdemark.builder import children
from serdemark.compat.conformance.rules import BrokenRuleError, loaded
from serdemark.compat.conformance.values import tables
from serdemark.records.base import ROUND_TRIP_OPERATIONS, Operation
from serdemark.runner import verification
from serdemark.runner.benchmark import Launcher
from serdemark.runner.client import WorkerClient
from serdemark.runner.protocol import Timed

_LONG_NS = 30_000_000
_MAX_CALLS = 3_000_000
_MIN_SHARE = 0.02
_FASTEST_BYTES_PER_NS = 200
_TRIES = 3


class _Block(NamedTuple):
    batch: int
    ns: int
    wall_ns: int


def check(launcher: Launcher, cpu: int) -> None:
    payload, _ = tables()
    whole = ("serialize",) if "lazy" in (launcher.library.differs or ()) else ROUND_TRIP_OPERATIONS
    with loaded(launcher, payload) as client:
        data = verification.round_trip(client, payload)
        size = min(map(len, verification.to_bytes(data)))
        for operation in launcher.library.operations_through(launcher.api):
            block = _long_block(client, operation, len(payload.values))
            if operation in whole and block.ns / block.batch < size / _FASTEST_BYTES_PER_NS:
                raise BrokenRuleError(
                    "real-work",
                    f"{operation} took {block.ns / block.batch:.2g} ns a call for {size:,} bytes, "
                    "faster than memory can be copied",
                )
        if strays := _threads_off(client.pid, cpu):
            raise BrokenRuleError("pinned", f"{strays} of its threads may run on other CPUs")


def _threads_off(pid: int, cpu: int) -> int:
    """Count the threads of a process and of its children that are not bound to this CPU."""
    count = 0
    for thread in children.threads(pid):
        with suppress(ProcessLookupError):
            count += os.sched_getaffinity(thread) != {cpu}
    return count


def _long_block(client: WorkerClient, operation: Operation, values: int) -> _Block:
    """Grow the batch until the request is nearly all calls, so that the wall clock can judge."""
    batch = values
    while True:
        block = _time(client, operation, batch)
        if block.wall_ns >= _LONG_NS:
            # Compiling or another process may have stretched one request, but hardly all.
            for _ in range(_TRIES):
                if block.wall_ns < _LONG_NS or block.ns >= _MIN_SHARE * block.wall_ns:
                    break
                block = _time(client, operation, batch)
            else:
                raise BrokenRuleError(
                    "unit", f"it gave {block.ns:,} for calls that took about {block.wall_ns:,} ns"
                )
        if block.wall_ns >= _LONG_NS or batch >= _MAX_CALLS:
            return block
        batch *= 4


def _time(client: WorkerClient, operation: Operation, batch: int) -> _Block:
    start = time.perf_counter_ns()
    timed = client.ask(Timed, "time", operation=operation, samples=2, batch=batch)
    wall_ns = time.perf_counter_ns() - start
    if false := verification.validate_timings(timed, 2, wall_ns):
        raise BrokenRuleError(*false)
    return _Block(2 * batch, sum(timed.ns), wall_ns)
