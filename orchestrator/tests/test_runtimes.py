"""The Node worker's other runtimes conform, and report only the counters that they have."""

import pytest

import harness
from serdemark.compat.conformance import suite
from serdemark.runner import verification
from serdemark.runner.client import Limits
from serdemark.runner.protocol import Counted, Hello, Timed

pytestmark = pytest.mark.slow

WORKER, JSON = harness.lookup("node/json")
OTHER_RUNTIMES = list(WORKER.runtimes)[1:]


def start_worker(runtime, purpose):
    payload = harness.PERSON.payload()
    program = harness.build("node/json", payload.schema, lambda _: False, runtime)
    return harness.start(program, JSON, payload, purpose=purpose)


@pytest.mark.parametrize("runtime", OTHER_RUNTIMES)
def test_json_passes_check(runtime):
    library = JSON.model_copy(update={"runtimes": [runtime]})
    [result] = suite.check(WORKER, [library], Limits(), lambda _: None)
    assert result.fault is None


@pytest.mark.parametrize("runtime", OTHER_RUNTIMES)
def test_the_runtime_has_the_pinned_version_and_reports_collections(runtime):
    with start_worker(runtime, "excluded") as client:
        verification.round_trip(client, harness.PERSON.payload())
        version = client.ask(Hello, "hello").runtime
        past_headroom = client.ask(Timed, "time", operation="serialize", samples=1, batch=400)
    assert WORKER.runtimes[runtime].conda[0].endswith(f"=={version}")
    assert past_headroom.collections


def test_bun_leaves_out_what_it_cannot_count():
    with start_worker("bun", "included") as client:
        verification.round_trip(client, harness.PERSON.payload())
        timed = client.ask(Timed, "time", operation="deserialize", samples=1, batch=1)
        counted = client.ask(Counted, "count", operation="deserialize", calls=1)
    assert (timed.collections, timed.allocated_bytes, counted.bytes) == (None, None, None)
