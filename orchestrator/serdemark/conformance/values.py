"""Do the outputs follow the inputs?"""

from functools import cache

from serdemark.conformance.rules import BrokenRuleError, examined
from serdemark.datasets import dataset
from serdemark.datasets.dataset import Payload
from serdemark.measure import proof
from serdemark.measure.party import Party
from serdemark.measure.protocol import Counted, Reply, Timed

_COPIES = 6


@cache
def tables() -> tuple[Payload, Payload]:
    """Return two sets of three flat tables, which every library can express. No two are equal."""
    northwind = dataset.find("northwind")
    [(key, rows)] = northwind.values[0].items()
    values = tuple({key: (rows * _COPIES)[start:]} for start in range(6))
    return Payload(northwind.schema, values[:3]), Payload(northwind.schema, values[3:])


def check(party: Party) -> None:
    """What one process wrote, another must read that has never seen those values."""
    ours, theirs = tables()
    with examined(party, theirs, "excluded") as (channel, _):
        channel.ask(Reply, "hello", a_later_key="which a worker ignores")
        foreign = proof.encode(channel, theirs).data
        if len(set(foreign.split())) < len(theirs.values):
            raise BrokenRuleError("follows-input", "different values gave the same output")
        proof.decode(channel, theirs, foreign)
        if not channel.exits_at_end_of_input():
            raise BrokenRuleError("exit", "it was still running seconds after its stdin closed")
    with examined(party, ours, "excluded") as (channel, hello):
        own = proof.encode(channel, ours).data
        if set(own.split()) & set(foreign.split()):
            raise BrokenRuleError("follows-input", "two processes gave one output for two values")
        proof.decode(channel, ours, own)
        try:
            proof.decode(channel, theirs, foreign)
        except proof.LossyError as error:
            raise BrokenRuleError(
                "fresh-decode", f"data from another process came back as something else: {error}"
            ) from error
        proof.decode(channel, ours, own)
        if hello.headroom_bytes:
            channel.ask(Reply, "collect")
        operations = party.library.operations_through(party.api)
        for operation in operations:
            channel.ask(Timed, "time", operation=operation, samples=2, batch=len(ours.values))
        proof.check_last(channel, ours, operations)
        if party.program.worker.counts:
            proof.decode(channel, ours, own)
            for operation in operations:
                channel.ask(Counted, "count", operation=operation, calls=len(ours.values))
