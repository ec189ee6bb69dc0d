"""Run the command line as a user does."""

import json
import os
import shutil
import subprocess
import sys

import harness
from serdemark import paths
from serdemark.workers import toolchain

SERDEMARK = [sys.executable, "-m", "serdemark"]
NOTE = harness.TESTS / "data" / "note"


def serdemark(*arguments, env=None, **options):
    done = subprocess.run(
        [*SERDEMARK, *map(str, arguments)],
        env={**os.environ, **(env or {})},
        capture_output=True,
        text=True,
        check=False,
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def quick(out, *arguments, **options):
    return serdemark("run", "--profile", "quick", "--out", out, *arguments, **options)


def exported(run, *arguments):
    return json.loads(serdemark("export", run, "--format", "json", *arguments).stdout)


def faulty_worker(folder):
    """Copy the real Node worker, and add adapters that go wrong."""
    shutil.copytree(paths.WORKERS / "node", folder)
    faults = harness.TESTS / "data" / "faulty"
    shutil.copy(faults / "adapter.js", folder / "adapters" / "faulty.js")
    (folder / "model" / "broken.js.j2").write_text("{{ schema.no_such_thing }}")
    with (folder / "worker.toml").open("a") as manifest:
        manifest.write((faults / "libraries.toml").read_text())
    return folder


def cache_with_toolchains(folder, *languages):
    """Make a cache that shares the usual one's toolchains, but has no packages and no builds."""
    for language in languages:
        toolchain.install(harness.workers()[language].toolchain)
    folder.mkdir()
    (folder / "toolchains").symlink_to(paths.cache() / "toolchains")
    return {"SERDEMARK_CACHE": str(folder)}
