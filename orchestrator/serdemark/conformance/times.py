"""Are the times true? Each test leaves room for a noisy machine and a cold JIT."""

import time
from typing import NamedTuple

from serdemark.conformance.rules import BrokenRuleError, examined
from serdemark.conformance.values import tables
from serdemark.measure import host, proof
from serdemark.measure.channel import Channel
from serdemark.measure.party import Party
from serdemark.measure.protocol import Timed
from serdemark.model import BOTH_WAYS, Operation

_LONG_NS = 30_000_000
_MOST_CALLS = 3_000_000
_LEAST_SHARE = 0.02
_FASTEST_BYTES_PER_NS = 200
_TRIES = 3


class _Block(NamedTuple):
    batch: int
    ns: int
    wall_ns: int


def check(party: Party, cpu: int) -> None:
    payload, _ = tables()
    with examined(party, payload) as (channel, _):
        data = proof.encode(channel, payload).data
        proof.decode(channel, payload, data)
        size = min(map(len, proof.to_bytes(data)))
        for operation in party.library.operations_through(party.api):
            block = _long_block(channel, operation, len(payload.values))
            if operation in BOTH_WAYS and block.ns / block.batch < size / _FASTEST_BYTES_PER_NS:
                raise BrokenRuleError(
                    "real-work",
                    f"{operation} took {block.ns / block.batch:.2g} ns a call for {size:,} bytes, "
                    "faster than memory can be copied",
                )
        if strays := host.threads_off(channel.pid, cpu):
            raise BrokenRuleError("pinned", f"{strays} of its threads may run on other CPUs")


def _long_block(channel: Channel, operation: Operation, values: int) -> _Block:
    """Grow the batch until the request is nearly all calls, so that the wall clock can judge."""
    batch = values
    while True:
        block = _time(channel, operation, batch)
        if block.wall_ns >= _LONG_NS:
            # Compiling or another process may have stretched one request, but hardly all.
            for _ in range(_TRIES):
                if block.wall_ns < _LONG_NS or block.ns >= _LEAST_SHARE * block.wall_ns:
                    break
                block = _time(channel, operation, batch)
            else:
                raise BrokenRuleError(
                    "unit", f"it gave {block.ns:,} for calls that took about {block.wall_ns:,} ns"
                )
        if block.wall_ns >= _LONG_NS or batch >= _MOST_CALLS:
            return block
        batch *= 4


def _time(channel: Channel, operation: Operation, batch: int) -> _Block:
    start = time.perf_counter_ns()
    timed = channel.ask(Timed, "time", operation=operation, samples=2, batch=batch)
    wall_ns = time.perf_counter_ns() - start
    if false := proof.false_times(timed, 2, wall_ns):
        raise BrokenRuleError(*false)
    return _Block(2 * batch, sum(timed.ns), wall_ns)
