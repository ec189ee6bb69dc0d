"""Verify that a round trip returns the same values. The driver judges, never the worker."""

from collections.abc import Sequence

from serdemark.data import tokens
from serdemark.data.dataset import Payload
from serdemark.data.differences import Difference, differences
from serdemark.data.values import Value
from serdemark.records.base import Operation
from serdemark.runner.client import WorkerClient
from serdemark.runner.protocol import Decoded, Encoded, Hello, LastData, LastValues, Reply, Timed
from serdemark.spec import Api, Gc

_WRITERS = ("serialize", "serialize_plain")


class LossyError(Exception):
    """The round trip changed the data. It holds the first change in each field."""

    def __init__(self, changes: Sequence[Difference]) -> None:
        others = [change.field for change in changes[1:]]
        listed = ", ".join(others[:3]) + (f" and {len(others) - 3} more" if others[3:] else "")
        super().__init__(f"{changes[0]}" + (f"; it also changes {listed}" if others else ""))
        self.changes = changes


def load(client: WorkerClient, library: str, api: Api, gc: Gc, payload: Payload) -> Hello:
    """Send a worker `hello`, and then the values."""
    hello = client.ask(Hello, "hello")
    count, values = len(payload.values), payload.tokens
    client.ask(Reply, "load", library=library, api=api, gc=gc, count=count, values=values)
    return hello


def encode(client: WorkerClient, payload: Payload) -> Encoded:
    """Have the library encode every value."""
    encoded = client.ask(Encoded, "encode")
    if encoded.data.count("x") != len(payload.values):
        raise client.fault("broke the protocol on encode: data must have a token for each value")
    return encoded


def decode(client: WorkerClient, payload: Payload, data: str) -> Decoded:
    """Have the library decode the encoded values, and check that it got them all back."""
    decoded = client.ask(Decoded, "decode", data=data)
    check(client, payload, decoded.values)
    return decoded


def round_trip(client: WorkerClient, payload: Payload) -> str:
    """Verify that the library reads back what it writes, and return what it wrote."""
    data = encode(client, payload).data
    decode(client, payload, data)
    return data


def check(client: WorkerClient, payload: Payload, returned_tokens: str) -> None:
    """Check that a worker's tokens encode all of a payload's values."""
    if returned_tokens != payload.tokens:
        _check(client, payload, payload.values, returned_tokens)


def check_last(client: WorkerClient, payload: Payload, operations: Sequence[Operation]) -> None:
    """Check the result of each operation's last timed call. No timing may follow."""
    # An output is checked by decoding it, after which a worker may have discarded the others.
    for result in [last_result(client, operation) for operation in operations]:
        check_result(client, payload, result)


def last_result(client: WorkerClient, operation: Operation, **keys: int) -> LastData | LastValues:
    if operation in _WRITERS:
        return client.ask(LastData, "last", operation=operation, **keys)
    return client.ask(LastValues, "last", operation=operation, **keys)


def check_result(client: WorkerClient, payload: Payload, result: LastData | LastValues) -> None:
    """Check a timed call's result, which must be that of the payload's last value."""
    if isinstance(result, LastData):
        values = client.ask(Decoded, "decode", data=result.data).values
    else:
        values = result.values
    if result.index != len(payload.values) - 1:
        raise client.fault(f"broke the protocol on last: a block ended at value {result.index}")
    if len(payload.values) > 1 or values != payload.tokens:
        _check(client, payload, payload.values[-1:], values)


def validate_timings(timed: Timed, samples: int, wall_ns: int) -> tuple[str, str] | None:
    """Return the rule that a reply to `time` violates and the evidence, or None."""
    if len(timed.ns) != samples:
        return "protocol", f"it gave {len(timed.ns)} samples, not {samples}"
    if (total := sum(timed.ns)) > 1.01 * wall_ns:
        return "wall-clock", f"its samples sum to {total:,} ns in a request of {wall_ns:,} ns"
    return None


def to_bytes(data: str) -> list[bytes]:
    """Decode the hex tokens of a `data` key."""
    return [bytes.fromhex(token[1:]) for token in data.split()]


def _check(client: WorkerClient, payload: Payload, expected: Sequence[Value], text: str) -> None:
    try:
        returned = tokens.decode(payload.schema, text, len(expected))
    except tokens.TokenError as error:
        raise client.fault(f"broke the protocol in its values: {error}") from error
    changes: dict[str, Difference] = {}
    for old, new in zip(expected, returned, strict=True):
        for change in differences(payload.schema, old, new):
            if (
                change.field not in changes
                or changes[change.field].is_rounded_time > change.is_rounded_time
            ):
                changes[change.field] = change
    if changes:
        raise LossyError(list(changes.values()))
