"""The Node worker's other runtimes conform, and report only the counters that they have."""

import pytest

import harness
from serdemark.compat.conformance import suite
from serdemark.runner import verification
from serdemark.runner.client import Limits
from serdemark.runner.protocol import Counted, Hello, Timed

WORKER, JSON = harness.lookup("node/json")
OTHERS = list(WORKER.runtimes)[1:]


def started(runtime, purpose):
    payload = harness.PERSON.payload()
    program = harness.build("node/json", payload.schema, lambda _: False, runtime)
    return harness.start(program, JSON, payload, purpose=purpose)


@pytest.mark.parametrize("runtime", OTHERS)
def test_json_passes_check(runtime):
    library = JSON.model_copy(update={"runtimes": [runtime]})
    [verdict] = suite.check(WORKER, [library], Limits(), lambda _: None)
    assert verdict.fault is None


@pytest.mark.parametrize("runtime", OTHERS)
def test_it_is_the_pinned_version_and_sees_a_collection(runtime):
    with started(runtime, "excluded") as client:
        verification.round_trip(client, harness.PERSON.payload())
        version = client.ask(Hello, "hello").runtime
        past_headroom = client.ask(Timed, "time", operation="serialize", samples=1, batch=400)
    assert WORKER.runtimes[runtime].conda[0].endswith(f"=={version}")
    assert past_headroom.collections


def test_bun_leaves_out_what_it_cannot_count():
    with started("bun", "included") as client:
        verification.round_trip(client, harness.PERSON.payload())
        timed = client.ask(Timed, "time", operation="deserialize", samples=1, batch=1)
        counted = client.ask(Counted, "count", operation="deserialize", calls=1)
    assert (timed.collections, timed.allocated_bytes, counted.bytes) == (None, None, None)
