"""Start a real Dask scheduler and real workers on the loopback address."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress

from commands import until

# A worker that has this as its sitecustomize.py is another kind of machine.
OTHER_KIND = "import os\nos.cpu_count = lambda: 999\n"
# No time is judged here, so a task need not wait for other tests to leave its core.
_NO_WAITING = "import fcntl\nfcntl.flock = lambda *_: None\n"


class Cluster:
    def __init__(self, folder, scheme="tcp", env=None):
        self.folder, self.scheme = folder, scheme
        self.env = {"FAKE_PYTHON": sys.executable, **(env or {})}
        self.processes = []
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.address = f"{scheme}://127.0.0.1:{self.port}"

    def __enter__(self):
        self.start_scheduler()
        return self

    def __exit__(self, *_):
        for process in self.processes:
            self.kill(process)

    def start_scheduler(self):
        file = self.folder / "scheduler.json"
        file.unlink(missing_ok=True)
        self.scheduler = self._start(
            [
                "scheduler",
                "--host",
                "127.0.0.1",
                "--port",
                str(self.port),
                "--protocol",
                self.scheme,
            ],
            ["--dashboard-address", "127.0.0.1:0", "--no-dashboard", "--scheduler-file", str(file)],
        )
        until(
            lambda: (
                file.exists() and file.read_text().endswith("}") and json.loads(file.read_text())
            )
        )

    def add_worker(self, cpu=-1, customize=""):
        """Start a worker with a cache of its own, on one core, and wait until it has joined."""
        home = self.folder / f"machine{len(self.processes)}"
        home.mkdir()
        (home / "sitecustomize.py").write_text(_NO_WAITING + customize)
        cpus = sorted(os.sched_getaffinity(0))
        worker = self._start(
            [
                "worker",
                self.address,
                "--host",
                "127.0.0.1",
                "--protocol",
                self.scheme,
                "--no-nanny",
            ],
            [
                "--dashboard-address",
                "127.0.0.1:0",
                "--no-dashboard",
                "--local-directory",
                str(home),
            ],
            env={"SERDEMARK_CACHE": str(home / "cache"), "PYTHONPATH": str(home)},
            preexec_fn=lambda: os.sched_setaffinity(0, [cpus[cpu % len(cpus)]]),
        )
        until(lambda: "Registered to" in worker.log.read_text())
        return worker

    @staticmethod
    def kill(process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def _start(self, command, options, env=None, **popen_options):
        log = self.folder / f"dask{len(self.processes)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *command, *options],
                env={**os.environ, **self.env, **(env or {})},
                cwd="/",
                stdout=output,
                stderr=output,
                process_group=0,
                **popen_options,
            )
        process.log = log
        self.processes.append(process)
        return process
