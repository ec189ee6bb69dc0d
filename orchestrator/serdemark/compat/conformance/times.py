"""Test that a worker's timings are plausible, allowing for a noisy machine and a cold JIT."""

import os
import time
from contextlib import suppress
from typing import NamedTuple

from serdemark.builder import children
from serdemark.compat.conformance.rules import BrokenRuleError, load_worker
from serdemark.compat.conformance.values import tables
from serdemark.records.base import COMBINED, Operation
from serdemark.runner import verification
from serdemark.runner.benchmark import Launcher
from serdemark.runner.client import WorkerClient
from serdemark.runner.protocol import Timed

_MIN_WALL_NS = 30_000_000
_MAX_CALLS = 3_000_000
_MIN_TIMED_FRACTION = 0.02
_MAX_BYTES_PER_NS = 200
_ATTEMPTS = 3


class _Block(NamedTuple):
    batch: int
    ns: int
    wall_ns: int


def check(launcher: Launcher, cpu: int) -> None:
    payload, _ = tables()
    is_lazy = "lazy" in (launcher.library.differs or ())
    eager = ["serialize", *COMBINED.values(), *([] if is_lazy else ["deserialize"])]
    with load_worker(launcher, payload) as client:
        data = verification.round_trip(client, payload)
        size = min(map(len, verification.to_bytes(data)))
        for operation in launcher.program.worker.operations_of(launcher.library, launcher.api):
            block = _long_block(client, operation, len(payload.values))
            if operation in eager and block.ns / block.batch < size / _MAX_BYTES_PER_NS:
                raise BrokenRuleError(
                    "real-work",
                    f"{operation} took {block.ns / block.batch:.2g} ns a call for {size:,} bytes, "
                    "faster than memory can be copied",
                )
        if unpinned := _count_unpinned_threads(client.pid, cpu):
            raise BrokenRuleError("pinned", f"{unpinned} of its threads may run on other CPUs")


def _count_unpinned_threads(pid: int, cpu: int) -> int:
    """Count the threads of a process and of its children that are not bound to this CPU."""
    count = 0
    for thread in children.thread_ids(pid):
        with suppress(ProcessLookupError):
            count += os.sched_getaffinity(thread) != {cpu}
    return count


def _long_block(client: WorkerClient, operation: Operation, value_count: int) -> _Block:
    """Grow the batch until calls dominate the request, and check it against the wall clock."""
    batch = value_count
    while True:
        block = _time_block(client, operation, batch)
        if block.wall_ns >= _MIN_WALL_NS:
            # JIT compilation or another process may slow one request, but rarely all.
            for _ in range(_ATTEMPTS):
                if block.wall_ns < _MIN_WALL_NS or block.ns >= _MIN_TIMED_FRACTION * block.wall_ns:
                    break
                block = _time_block(client, operation, batch)
            else:
                message = f"it gave {block.ns:,} for calls that took about {block.wall_ns:,} ns"
                raise BrokenRuleError("unit", message)
        if block.wall_ns >= _MIN_WALL_NS or batch >= _MAX_CALLS:
            return block
        batch *= 4


def _time_block(client: WorkerClient, operation: Operation, batch: int) -> _Block:
    start = time.perf_counter_ns()
    timed = client.ask(Timed, "time", operation=operation, samples=2, batch=batch)
    wall_ns = time.perf_counter_ns() - start
    if violation := verification.validate_timings(timed, 2, wall_ns):
        raise BrokenRuleError(*violation)
    return _Block(2 * batch, sum(timed.ns), wall_ns)
