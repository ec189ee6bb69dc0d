"""Real workers on two threads."""

import json
import os

import pytest

import harness
from commands import serdemark
from serdemark.runner import verification
from serdemark.runner.protocol import Concurrent

CPUS = sorted(os.sched_getaffinity(0))[:2]
pytestmark = pytest.mark.skipif(len(CPUS) < 2, reason="it needs two CPUs")
SHARED = [name for name in harness.library_ids() if harness.lookup(name)[1].threads == "shared"]
LOSSY = ["csharp/system-text-json+source-gen", "go/bson"]
"""These change some of the values on one thread too; see `limits/`."""


@pytest.mark.parametrize(
    "library_id", sorted({*SHARED, "java/kryo", "csharp/newtonsoft"} - {*LOSSY})
)
def test_an_adapter_is_as_thread_safe_as_it_declares(library_id):
    _, library = harness.lookup(library_id)
    payload = harness.all_types_for(library, slice(2))
    program = harness.build(library_id, payload.schema, harness.shares_build_with(library))
    keys = {
        "threads": 2,
        "shared": int(library.threads == "shared"),
        "batch": len(payload.values),
        "ms": 10,
    }
    for api in library.apis:
        with harness.start(program, library, payload, api, "server") as client:
            verification.round_trip(client, payload)
            results = set()
            for operation in ["serialize", "deserialize"] * 4:
                reply = client.ask(Concurrent, "concurrent", operation=operation, **keys)
                assert len(reply.calls) == len(reply.ns) == 2
                results |= {
                    verification.last_result(client, operation, thread=thread) for thread in (0, 1)
                }
            for result in results:
                verification.check_result(client, payload, result)


@pytest.mark.slow
def test_a_buffer_that_threads_share_is_lossy(tmp_path):
    worker = harness.with_planted("go", harness.TESTS / "data" / "contended", tmp_path / "go")
    options = (
        "--library",
        "go/racing",
        "--library",
        "python/json",
        "-d",
        "colorgroup",
        "--profile",
        "quick",
        "--no-charts",
    )
    finished = serdemark(
        "run", "--worker", worker, *options, "--threads", "2", "--out", tmp_path / "run"
    )
    assert "Changed the data: go/racing: under load with 2 threads" in finished.stdout
    rows = json.loads(serdemark("export", tmp_path / "run", "--table", "load").stdout)
    assert [(row["library"], row["threads"], row["sharing"]) for row in rows] == 2 * [
        ("python/json", 1, "process"),
        ("python/json", 2, "process"),
    ]
    assert 1.5 < rows[1]["peak_resident_bytes"] / rows[0]["peak_resident_bytes"] < 2.5
