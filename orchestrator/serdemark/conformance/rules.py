"""The rules that a worker must keep, and the failure of one."""

from collections.abc import Iterator
from contextlib import contextmanager

from serdemark.datasets.dataset import Payload
from serdemark.measure import proof
from serdemark.measure.channel import Channel, Exchange, WorkerError
from serdemark.measure.party import Party
from serdemark.measure.protocol import Hello
from serdemark.model import Gc

RULES = {
    "protocol": "Each request gets one line of JSON, with the keys that the protocol gives it.",
    "round-trip": "Decoding returns the values that were encoded, before timing and after.",
    "follows-input": "Each output is the encoding of its own value.",
    "fresh-decode": "A decode reads the data that it is given, and returns no earlier result.",
    "wall-clock": "The samples of a block take no longer than its request did.",
    "unit": "Times are in nanoseconds.",
    "real-work": "Every call of a batch does its work, and none is optimized away or cached.",
    "pinned": "Every thread stays on the CPU that the worker was started on.",
    "exit": "A worker exits when its stdin closes.",
}


class BrokenRuleError(Exception):
    """Which rule, what was seen, and the request and reply in which it was seen."""

    def __init__(self, rule: str, seen: str, exchange: Exchange | None = None) -> None:
        super().__init__(seen)
        self.rule = rule
        self.exchange = exchange


@contextmanager
def examined(
    party: Party, payload: Payload, gc: Gc = "included"
) -> Iterator[tuple[Channel, Hello]]:
    """Start and load a process. Whatever goes wrong in it becomes a broken rule."""
    channel = None
    try:
        with party.start(gc) as channel:
            yield channel, proof.load(channel, party.library.name, party.api, gc, payload)
    except BrokenRuleError as error:
        error.exchange = error.exchange or (channel.last if channel else None)
        raise
    except (WorkerError, proof.LossyError) as error:
        rule = "protocol" if isinstance(error, WorkerError) else "round-trip"
        raise BrokenRuleError(rule, str(error), channel.last if channel else None) from error
