"""Test that a library does the standard job, except where it declares a caveat."""

from collections.abc import Callable, Iterator
from functools import partial

from serdemark.compat.conformance import malformed_input
from serdemark.compat.conformance.rules import BrokenRuleError, load_worker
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
_MIN_RATIO = 1.5
_CONCLUSIVE_NS_PER_FIELD = 10
"""A call that takes this long per field is doing the work, even if long strings are slow too."""
_SAMPLES = 30
_MAX_CALLS = 1_500
_MIN_TOTAL_NS = 30_000_000
"""While a heap grows, its page faults can make a mere copy look like work."""
_ATTEMPTS = 3


def faults(launcher: Launcher) -> Iterator[BrokenRuleError]:
    """Yield each rule that the library breaks without declaring the matching caveat."""
    experiments: list[tuple[Caveat | None, Callable[[Launcher], None]]] = [
        (None, _check_keys),
        ("reused buffer", _check_outputs_survive),
        ("borrowed", _check_result_does_not_alias_input),
    ]
    if launcher.api == launcher.library.apis[0]:
        table = malformed_input.small_table()
        experiments.append(("unchecked", partial(malformed_input.check, payload=table)))
    supported = launcher.library.operations
    for operation in (name for name in ROUND_TRIP_OPERATIONS if name in supported):
        caveat: Caveat | None = "lazy" if operation == "deserialize" else None
        experiments.append((caveat, partial(_check_fields_cost_time, operation=operation)))
    for caveat, experiment in experiments:
        try:
            if caveat not in (launcher.library.differs or []):
                experiment(launcher)
        except BrokenRuleError as error:
            yield error


def _check_keys(launcher: Launcher) -> None:
    payload, _ = tables()
    with load_worker(launcher, payload) as client:
        outputs = verification.to_bytes(verification.encode(client, payload).data)
        try:
            output_checks.verify_keys(launcher.library.format, payload, outputs)
        except verification.LossyError as error:
            raise BrokenRuleError("keys", str(error)) from error


def _check_outputs_survive(launcher: Launcher) -> None:
    payload, _ = tables()
    with load_worker(launcher, payload) as client:
        # Grow any buffer first: a reallocation would hide its reuse.
        verification.encode(client, payload)
        reply = client.ask(Encoded, "encode", hold=1)
        exchange = client.last
        if not reply.held:
            raise BrokenRuleError("own-output", "the worker ignores `hold`, so this is unknown")
        try:
            verification.decode(client, payload, reply.data)
        except (verification.LossyError, LibraryError) as error:
            message = f"an output was overwritten by a later call: {error}"
            raise BrokenRuleError("own-output", message, exchange) from error


def _check_result_does_not_alias_input(launcher: Launcher) -> None:
    payload, _ = tables()
    with load_worker(launcher, payload) as client:
        data = verification.round_trip(client, payload)
        try:
            decoded = client.ask(Decoded, "decode", data=data, overwrite=1)
            verification.check(client, payload, decoded.values)
        except (verification.LossyError, LibraryError) as error:
            message = f"the result changed when its input was overwritten: {error}"
            raise BrokenRuleError("own-result", message) from error
        if not decoded.overwritten:
            message = "the worker ignores `overwrite`, so this is unknown"
            raise BrokenRuleError("own-result", message)


def _check_fields_cost_time(launcher: Launcher, operation: Operation) -> None:
    """Check that many short fields take longer than a few long ones of the same total size.

    A cache or a lazy reader at most copies or hashes the bytes, so it takes as long for both.
    """
    many = _table(_ROWS, "ab")
    fields = sum(many.keys[0].values())
    with load_worker(launcher, many) as client:
        # Without a collector, malloc must keep its pages, or long strings cause page faults.
        gc: Gc = "included" if client.ask(Hello, "hello").headroom_bytes else "excluded"
    for _ in range(_ATTEMPTS):
        many_ns, size, exchange = _best_time(launcher, many, operation, gc)
        if many_ns > _CONCLUSIVE_NS_PER_FIELD * fields:
            return
        few = _table(1, "a" * (size * _ROWS // fields))
        few_ns, _, _ = _best_time(launcher, few, operation, gc)
        if many_ns > _MIN_RATIO * few_ns:
            return
    message = (
        f"{operation} took {many_ns:,} ns for {fields:,} short fields, and {few_ns:,} ns for a few "
        "long ones of the same size"
    )
    raise BrokenRuleError("every-field", message, exchange)


def _best_time(
    launcher: Launcher, payload: Payload, operation: Operation, gc: Gc
) -> tuple[int, int, Exchange | None]:
    """Return the fastest call's time, the output size, and the last timing request."""
    with load_worker(launcher, payload, gc) as client:
        [output] = verification.to_bytes(verification.round_trip(client, payload))
        times: list[int] = []
        while sum(times) < _MIN_TOTAL_NS and len(times) < _MAX_CALLS:
            times += client.ask(Timed, "time", operation=operation, samples=_SAMPLES, batch=1).ns
        return min(times), len(output), client.last


def _table(rows: int, text: str) -> Payload:
    payload, _ = tables()
    [(key, [row, *_])] = payload.values[0].items()
    return Payload(payload.schema, ({key: [dict.fromkeys(row, text)] * rows},))
