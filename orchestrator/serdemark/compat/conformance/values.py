"""Test that a worker's outputs follow its inputs."""

from functools import cache

from serdemark.compat.conformance.rules import BrokenRuleError, loaded
from serdemark.data import dataset
from serdemark.data.dataset import Payload
from serdemark.runner import verification
from serdemark.runner.benchmark import Launcher
from serdemark.runner.protocol import Counted, Hello, Reply, Timed

_COPIES = 6


@cache
def tables() -> tuple[Payload, Payload]:
    """Return two sets of three flat tables, which every library can express. No two are equal."""
    northwind = dataset.find("northwind")
    [(key, rows)] = northwind.values[0].items()
    values = tuple({key: (rows * _COPIES)[start:]} for start in range(6))
    return Payload(northwind.schema, values[:3]), Payload(northwind.schema, values[3:])


def check(launcher: Launcher) -> None:
    """What one process wrote, another must read that has never seen those values."""
    ours, theirs = tables()
    with loaded(launcher, theirs, "excluded") as client:
        client.ask(Reply, "hello", a_later_key="which a worker ignores")
        foreign = verification.encode(client, theirs).data
        if len(set(foreign.split())) < len(theirs.values):
            raise BrokenRuleError("follows-input", "different values gave the same output")
        verification.decode(client, theirs, foreign)
        if not client.exits_at_end_of_input():
            raise BrokenRuleError("exit", "it was still running seconds after its stdin closed")
    with loaded(launcher, ours, "excluded") as client:
        own = verification.encode(client, ours).data
        if set(own.split()) & set(foreign.split()):
            raise BrokenRuleError("follows-input", "two processes gave one output for two values")
        verification.decode(client, ours, own)
        try:
            verification.decode(client, theirs, foreign)
        except verification.LossyError as error:
            raise BrokenRuleError(
                "fresh-decode", f"data from another process came back as something else: {error}"
            ) from error
        verification.decode(client, ours, own)
        if client.ask(Hello, "hello").headroom_bytes:
            client.ask(Reply, "collect")
        operations = launcher.library.operations_through(launcher.api)
        for operation in operations:
            client.ask(Timed, "time", operation=operation, samples=2, batch=len(ours.values))
        verification.check_last(client, ours, operations)
        if launcher.program.worker.counts:
            verification.decode(client, ours, own)
            for operation in operations:
                client.ask(Counted, "count", operation=operation, calls=len(ours.values))
