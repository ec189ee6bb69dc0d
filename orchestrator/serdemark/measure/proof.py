"""The driver's check of a round trip. A worker never grades itself."""

from collections.abc import Sequence

from serdemark.datasets import tokens
from serdemark.datasets.compare import Difference, differences
from serdemark.datasets.dataset import Payload
from serdemark.datasets.values import Value
from serdemark.measure.channel import Channel
from serdemark.measure.protocol import Decoded, Encoded, Hello, LastData, LastValues, Reply, Timed
from serdemark.model import Api, Gc, Operation


class LossyError(Exception):
    """The round trip changed the data. It holds the first change in each field."""

    def __init__(self, changes: Sequence[Difference]) -> None:
        others = [change.field for change in changes[1:]]
        listed = ", ".join(others[:3]) + (f" and {len(others) - 3} more" if others[3:] else "")
        super().__init__(f"{changes[0]}" + (f"; it also changes {listed}" if others else ""))
        self.changes = changes


def load(channel: Channel, library: str, api: Api, gc: Gc, payload: Payload) -> Hello:
    """Greet a worker, and give it the values."""
    hello = channel.ask(Hello, "hello")
    count, values = len(payload.values), payload.tokens
    channel.ask(Reply, "load", library=library, api=api, gc=gc, count=count, values=values)
    return hello


def encode(channel: Channel, payload: Payload) -> Encoded:
    """Have the library encode every value."""
    encoded = channel.ask(Encoded, "encode")
    if encoded.data.count("x") != len(payload.values):
        raise channel.fault("broke the protocol on encode: data must have a word for each value")
    return encoded


def decode(channel: Channel, payload: Payload, data: str) -> Decoded:
    """Have the library decode the encoded values, and check that it got them all back."""
    decoded = channel.ask(Decoded, "decode", data=data)
    check(channel, payload, decoded.values)
    return decoded


def check(channel: Channel, payload: Payload, spelled: str) -> None:
    """Check that a worker's words spell all of a payload's values."""
    if spelled != payload.tokens:
        _check(channel, payload, payload.values, spelled)


def check_last(channel: Channel, payload: Payload, operations: Sequence[Operation]) -> None:
    """Check the result of each operation's last timed call. No timing may follow."""
    for operation in sorted(operations, key=lambda name: name == "serialize"):
        if operation == "serialize":
            written = channel.ask(LastData, "last", operation=operation)
            index, values = written.index, channel.ask(Decoded, "decode", data=written.data).values
        else:
            read = channel.ask(LastValues, "last", operation=operation)
            index, values = read.index, read.values
        if index != len(payload.values) - 1:
            raise channel.fault(f"broke the protocol on last: a block ended at value {index}")
        if len(payload.values) > 1 or values != payload.tokens:
            _check(channel, payload, payload.values[-1:], values)


def false_times(timed: Timed, samples: int, wall_ns: int) -> tuple[str, str] | None:
    """Return the rule that a reply to `time` breaks, if any, and what was seen."""
    if len(timed.ns) != samples:
        return "protocol", f"it gave {len(timed.ns)} samples, not {samples}"
    if (total := sum(timed.ns)) > 1.01 * wall_ns:
        return "wall-clock", f"its samples sum to {total:,} ns in a request of {wall_ns:,} ns"
    return None


def to_bytes(data: str) -> list[bytes]:
    """Return the encoded values that a `data` key spells."""
    return [bytes.fromhex(word[1:]) for word in data.split()]


def _check(channel: Channel, payload: Payload, given: Sequence[Value], spelled: str) -> None:
    try:
        returned = tokens.read(payload.schema, spelled, len(given))
    except tokens.TokenError as error:
        raise channel.fault(f"broke the protocol in its values: {error}") from error
    changes: dict[str, Difference] = {}
    for old, new in zip(given, returned, strict=True):
        for change in differences(payload.schema, old, new):
            changes.setdefault(change.field, change)
    if changes:
        raise LossyError(list(changes.values()))
