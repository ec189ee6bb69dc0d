"""Test that a worker's outputs depend on its inputs."""

from functools import cache

from serdemark.compat.conformance.rules import BrokenRuleError, load_worker
from serdemark.data import dataset
from serdemark.data.dataset import Payload
from serdemark.runner import verification
from serdemark.runner.benchmark import Launcher
from serdemark.runner.protocol import Counted, Hello, Reply, Timed

_COPIES = 6


@cache
def tables() -> tuple[Payload, Payload]:
    """Return two payloads of three distinct flat tables, which every library supports."""
    northwind = dataset.find("northwind")
    [(key, rows)] = northwind.values[0].items()
    values = tuple({key: (rows * _COPIES)[start:]} for start in range(6))
    return Payload(northwind.schema, values[:3]), Payload(northwind.schema, values[3:])


def check(launcher: Launcher) -> None:
    """Check that a process can read another's output, for values that it has never seen."""
    payload, other_payload = tables()
    with load_worker(launcher, other_payload, "excluded") as client:
        client.ask(Reply, "hello", a_later_key="which a worker ignores")
        other_data = verification.encode(client, other_payload).data
        if len(set(other_data.split())) < len(other_payload.values):
            raise BrokenRuleError("follows-input", "different values gave the same output")
        verification.decode(client, other_payload, other_data)
        if not client.exits_at_end_of_input():
            raise BrokenRuleError("exit", "it was still running seconds after its stdin closed")
    with load_worker(launcher, payload, "excluded") as client:
        data = verification.encode(client, payload).data
        if set(data.split()) & set(other_data.split()):
            raise BrokenRuleError("follows-input", "two processes gave one output for two values")
        verification.decode(client, payload, data)
        try:
            verification.decode(client, other_payload, other_data)
        except verification.LossyError as error:
            message = f"data from another process came back as something else: {error}"
            raise BrokenRuleError("fresh-decode", message) from error
        verification.decode(client, payload, data)
        if client.ask(Hello, "hello").headroom_bytes:
            client.ask(Reply, "collect")
        operations = launcher.program.worker.operations_of(launcher.library, launcher.api)
        for operation in operations:
            client.ask(Timed, "time", operation=operation, samples=2, batch=len(payload.values))
        verification.check_last(client, payload, operations)
        if launcher.program.worker.counts:
            verification.decode(client, payload, data)
            for operation in operations:
                client.ask(Counted, "count", operation=operation, calls=len(payload.values))
