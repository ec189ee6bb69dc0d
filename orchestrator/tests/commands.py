"""Run the command line as a user does."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import uuid

import psutil
from click.testing import CliRunner

import harness
from serdemark import paths
from serdemark.builder import toolchain
from serdemark.cli import main

SERDEMARK = [sys.executable, "-m", "serdemark"]
NOTE = harness.TESTS / "data" / "note"


def serdemark(*arguments, env=None, **options):
    result = subprocess.run(
        [*SERDEMARK, *map(str, arguments)],
        env={**os.environ, **(env or {})},
        capture_output=True,
        text=True,
        check=False,
        **options,
    )
    assert "Traceback" not in result.stderr, result.stderr
    return result


def invoke(*arguments):
    """Run a command in this process, which saves the import time. A traceback fails the test."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    for number, handler in handlers.items():
        signal.signal(number, handler)
    return subprocess.CompletedProcess(arguments, result.exit_code, result.stdout, result.stderr)


class Driver(subprocess.Popen):
    """A running command, which a test can signal or inspect."""

    def __init__(self, *arguments, env=None, **options):
        self.tag = uuid.uuid4().hex
        super().__init__(
            [*SERDEMARK, *map(str, arguments)],
            env={**os.environ, **(env or {}), "TEST_TAG": self.tag},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            process_group=0,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **options,
        )

    def __exit__(self, *details):
        self.kill()
        super().__exit__(*details)

    def wait_for_line(self, text):
        return next(line for line in self.stderr if text in line)

    def descendants(self):
        """Return the command line of each live process that it started, by process id."""
        return {
            process.pid: " ".join(process.info["cmdline"] or ())
            for process in psutil.process_iter(["environ", "cmdline"])
            if (process.info["environ"] or {}).get("TEST_TAG") == self.tag
            and process.pid != self.pid
        }


def until(condition):
    deadline = time.monotonic() + 900
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)
    return result


def quick(out, *arguments, charts=False, **options):
    """Make a run with the quick profile. Charts take seconds, so they are drawn on request."""
    flags = ("--profile", "quick", "--out", out, *([] if charts else ["--no-charts"]))
    return serdemark("run", *flags, *arguments, **options)


def exported(run, *arguments):
    return json.loads(invoke("export", run, "--format", "json", *arguments).stdout)


def faulty_worker(folder):
    """Copy the real Node worker, and add faulty adapters."""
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
