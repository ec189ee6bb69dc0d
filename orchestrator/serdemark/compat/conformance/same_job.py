"""Test by experiment that a library does the standard job, wherever it declares no departure."""

from collections.abc import Callable, Iterator
from functools import partial

from serdemark.compat.conformance.rules import BrokenRuleError, loaded
from serdemark.compat.conformance.values import tables
from serdemark.data.dataset import Payload
from serdemark.records.base import ROUND_TRIP_OPERATIONS, Operation
from serdemark.records.manifest import Caveat
from serdemark.runner import output_checks, verification
from serdemark.runner.benchmark import Launcher
from serdemark.runner.client import Exchange, LibraryError
from serdemark.runner.protocol import Decoded, Encoded, Hello, Timed
from serdemark.spec import Gc

_ROWS = 500
_MIN_FACTOR = 1.5
_SURELY_AT_WORK_NS = 10
"""A call that takes this long for each field is doing the work, however slow its long strings."""
_CALLS = 30
_MAX_CALLS = 1_500
_SETTLING_NS = 30_000_000
"""While a heap grows, its page faults can make a mere copy look like work."""
_TRIES = 3


def faults(launcher: Launcher) -> Iterator[BrokenRuleError]:
    """Yield each rule that the library breaks, unless it declares that departure."""
    experiments: list[tuple[Caveat | None, Callable[[Launcher], None]]] = [
        (None, _check_keys),
        ("reused buffer", _check_outputs_survive),
        ("borrowed", _check_input_is_let_go),
    ]
    for operation in (
        name for name in ROUND_TRIP_OPERATIONS if name in launcher.library.operations
    ):
        label: Caveat | None = "lazy" if operation == "deserialize" else None
        experiments.append((label, partial(_check_fields_cost_time, operation=operation)))
    for label, experiment in experiments:
        try:
            if label not in (launcher.library.differs or []):
                experiment(launcher)
        except BrokenRuleError as error:
            yield error


def _check_keys(launcher: Launcher) -> None:
    payload, _ = tables()
    with loaded(launcher, payload) as client:
        outputs = verification.to_bytes(verification.encode(client, payload).data)
        try:
            output_checks.verify_keys(launcher.library.format, payload, outputs)
        except verification.LossyError as error:
            raise BrokenRuleError("keys", str(error)) from error


def _check_outputs_survive(launcher: Launcher) -> None:
    payload, _ = tables()
    with loaded(launcher, payload) as client:
        verification.encode(client, payload)  # A buffer that still grows leaves its past intact.
        held = client.ask(Encoded, "encode", hold=1)
        exchange = client.last
        if not held.held:
            raise BrokenRuleError("own-output", "the worker ignores `hold`, so this is unknown")
        try:
            verification.decode(client, payload, held.data)
        except (verification.LossyError, LibraryError) as error:
            seen = f"an output was spoiled by a later call: {error}"
            raise BrokenRuleError("own-output", seen, exchange) from error


def _check_input_is_let_go(launcher: Launcher) -> None:
    payload, _ = tables()
    with loaded(launcher, payload) as client:
        data = verification.round_trip(client, payload)
        try:
            decoded = client.ask(Decoded, "decode", data=data, overwrite=1)
            verification.check(client, payload, decoded.values)
        except (verification.LossyError, LibraryError) as error:
            seen = f"the result changed when its input was overwritten: {error}"
            raise BrokenRuleError("own-result", seen) from error
        if not decoded.overwritten:
            raise BrokenRuleError(
                "own-result", "the worker ignores `overwrite`, so this is unknown"
            )


def _check_fields_cost_time(launcher: Launcher, operation: Operation) -> None:
    """Thousands of short fields must take longer than a few long ones of the same size in all.

    A cache or a lazy reader at most copies or hashes the bytes, so it takes as long for both.
    """
    many = _table(_ROWS, "ab")
    fields = sum(many.keys[0].values())
    with loaded(launcher, many) as client:
        # Where there is no collector, malloc must keep its pages, or long strings pay for new ones.
        gc: Gc = "included" if client.ask(Hello, "hello").headroom_bytes else "excluded"
    for _ in range(_TRIES):
        many_ns, size, exchange = _time(launcher, many, operation, gc)
        if many_ns > _SURELY_AT_WORK_NS * fields:
            return
        few_ns, _, _ = _time(launcher, _table(1, "a" * (size * _ROWS // fields)), operation, gc)
        if many_ns > _MIN_FACTOR * few_ns:
            return
    seen = (
        f"{operation} took {many_ns:,} ns for {fields:,} short fields, and {few_ns:,} ns for a few "
        "long ones of the same size"
    )
    raise BrokenRuleError("every-field", seen, exchange)


def _time(
    launcher: Launcher, payload: Payload, operation: Operation, gc: Gc
) -> tuple[int, int, Exchange | None]:
    """Return the fastest of some calls, the size of the output, and the request that timed them."""
    with loaded(launcher, payload, gc) as client:
        [output] = verification.to_bytes(verification.round_trip(client, payload))
        times: list[int] = []
        while sum(times) < _SETTLING_NS and len(times) < _MAX_CALLS:
            times += client.ask(Timed, "time", operation=operation, samples=_CALLS, batch=1).ns
        return min(times), len(output), client.last


def _table(rows: int, text: str) -> Payload:
    payload, _ = tables()
    [(key, [row, *_])] = payload.values[0].items()
    return Payload(payload.schema, ({key: [dict.fromkeys(row, text)] * rows},))
