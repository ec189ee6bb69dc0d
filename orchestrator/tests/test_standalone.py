"""The project of `source --project` builds by itself, and writes the message that it was given.

A short run builds one project for each language, and `make fuzz` one for every library.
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

EVENTS = harness.TESTS / "data" / "payloads" / "events.jsonl"
ONE_EACH = [
    *("cpp/nlohmann-json", "csharp/system-text-json", "go/json", "java/jackson-json"),
    *("node/json", "python/json", "rust/serde-json"),
]
TRUST_STORE = Path("/etc/ssl/certs/java/cacerts")


def run_project(library_id, folder):
    """Run it with the worker's toolchain and package caches, and return what it wrote."""
    worker, library = harness.lookup(library_id)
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
    done = subprocess.run(
        ["sh", folder / "run.sh"], env=env, capture_output=True, text=True, check=False
    )
    if done.returncode and harness.may_be_unavailable(library_id, done.stdout):
        pytest.skip(done.stdout[-300:])
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    written = (folder / "message.bin").read_bytes()
    assert re.search(rf"Wrote {len(written)} bytes\. What was read .* takes \d+\.", done.stdout)
    return written


@pytest.mark.parametrize("library_id", ONE_EACH)
def test_it_writes_one_of_the_users_messages(library_id, tmp_path):
    folder = tmp_path / "project"
    done = invoke("source", library_id, "--data", EVENTS, "--project", "--out", folder)
    assert done.returncode == 0, done.stderr
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert len(files) <= 17 and not any("WordReader" in path.read_text() for path in files)
    given = json.loads(EVENTS.read_text().partition("\n")[0])
    written = json.loads(run_project(library_id, folder))
    assert written.pop("at")[:19] == given.pop("at")[:19] and written == given


@pytest.mark.parametrize("library_id", harness.library_ids() if harness.IS_LONG_RUN else [])
def test_its_bytes_are_those_that_the_worker_reads(library_id, tmp_path):
    worker, library = harness.lookup(library_id)
    payload = harness.all_types_for(library, slice(1))
    if reason := library.unsupported_reason(payload.schema):
        pytest.skip(reason)
    program = harness.build(library_id, payload.schema, harness.shares_build_with(library))
    project.write(worker, library, payload, tmp_path, print)
    written = run_project(library_id, tmp_path)
    with harness.start(program, library, payload) as client:
        own = verification.encode(client, payload).data
        read = [
            client.ask(Decoded, "decode", data=data).values for data in (own, f"x{written.hex()}")
        ]
    assert sorted(read[0].split()) == sorted(read[1].split())
