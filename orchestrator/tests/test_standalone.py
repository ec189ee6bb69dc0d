"""The project of `source --project` builds standalone, and writes the message that it was given.

`make test-all` builds projects for one library of each language, and `make fuzz` for all.
"""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

import harness
from commands import invoke
from serdemark import paths
from serdemark.builder import project
from serdemark.builder.program import Program
from serdemark.runner import verification
from serdemark.runner.protocol import Decoded

pytestmark = pytest.mark.slow

EVENTS = harness.TESTS / "data" / "payloads" / "events.jsonl"
ONE_PER_LANGUAGE = [
    *("cpp/nlohmann-json", "csharp/system-text-json", "go/json", "java/jackson-json"),
    *("node/json", "python/json", "rust/serde-json"),
]
JAVA_LIBRARIES = [name for name in harness.library_ids() if name.startswith("java/")]
TRUST_STORE = Path("/etc/ssl/certs/java/cacerts")


def run_project(library_id, folder, toolchain=None):
    """Run it with the worker's package caches and, by default, its toolchain. Return its bytes."""
    worker, library = harness.lookup(library_id)
    worker = worker.model_copy(update={"toolchain": toolchain or worker.toolchain})
    program = Program(worker, worker.runtimes_of(library)[0], (library,), folder, False)
    cache = paths.cache() / "packages" / worker.language
    maven = [os.environ.get("MAVEN_OPTS", ""), f"-Dmaven.repo.local={cache / 'repository'}"]
    maven += [f"-Djavax.net.ssl.trustStore={TRUST_STORE}"] if TRUST_STORE.exists() else []
    env = program.environment() | {
        "PREFIX": program.context()["prefixes"].get(library.name, ""),
        "CARGO_TARGET_DIR": str(cache / "projects"),
        "MAVEN_OPTS": " ".join(maven),
    }
    env["PATH"] += os.pathsep + env.get("DOTNET_ROOT", "")  # As activating conda's package does.
    result = subprocess.run(
        ["sh", folder / "run.sh"], env=env, capture_output=True, text=True, check=False
    )
    if result.returncode and harness.may_be_unavailable(library_id, result.stdout):
        pytest.skip(result.stdout[-300:])
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]
    written = (folder / "message.bin").read_bytes()
    assert re.search(
        rf"Wrote {len(written)} bytes\. Re-encoding the decoded message gives \d+ bytes\.",
        result.stdout,
    )
    return written


@pytest.mark.parametrize("library_id", ONE_PER_LANGUAGE)
def test_it_writes_one_of_the_users_messages(library_id, tmp_path):
    folder = tmp_path / "project"
    result = invoke("source", library_id, "--data", EVENTS, "--project", "--out", folder)
    assert result.returncode == 0, result.stderr
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert len(files) <= 17 and not any("TokenReader" in path.read_text() for path in files)
    original = json.loads(EVENTS.read_text().partition("\n")[0])
    written = json.loads(run_project(library_id, folder))
    assert written.pop("at")[:19] == original.pop("at")[:19] and written == original


@pytest.mark.parametrize(
    "library_id",
    JAVA_LIBRARIES if harness.IS_EXHAUSTIVE else ["java/jackson-json", "java/protobuf"],
)
def test_a_java_project_builds_with_the_tools_of_debian_12(library_id, tmp_path):
    worker, library = harness.lookup(library_id)
    project.write(worker, library, harness.all_types_for(library, slice(1)), tmp_path, print)
    assert run_project(library_id, tmp_path, ["openjdk==17.0.18", "maven==3.8.7"])


@pytest.mark.parametrize(
    "library_id", harness.library_ids() if harness.IS_EXHAUSTIVE else ONE_PER_LANGUAGE
)
def test_its_bytes_are_those_that_the_worker_reads(library_id, tmp_path):
    worker, library = harness.lookup(library_id)
    payload = harness.all_types_for(library, slice(1))
    if reason := library.unsupported_reason(payload.schema):
        pytest.skip(reason)
    program = harness.build(library_id, payload.schema, harness.shares_build_with(library))
    project.write(worker, library, payload, tmp_path, print)
    written = run_project(library_id, tmp_path)
    with harness.start(program, library, payload) as client:
        worker_data = verification.encode(client, payload).data
        read = [
            client.ask(Decoded, "decode", data=data).values
            for data in (worker_data, f"x{written.hex()}")
        ]
    assert sorted(read[0].split()) == sorted(read[1].split())
