"""A running worker: one request out, one checked reply back."""

import ctypes
import json
import os
import select
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

from pydantic import ValidationError

from serdemark.errors import explain
from serdemark.measure.protocol import Reply
from serdemark.workers.command import anonymous, kill_group

TIMEOUT_SECONDS = 60.0
_LONGEST_REPLY = 1 << 30
_STDERR_KEPT = 2_000
_SHOWN = 160
_EXIT_SECONDS = 10
_PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None)

R = TypeVar("R", bound=Reply)


class WorkerError(Exception):
    """The worker crashed, hung or broke the protocol."""


class LibraryError(WorkerError):
    """The library threw."""


class Exchange(NamedTuple):
    """The start of a request, and of its reply."""

    sent: str
    back: str


def _start_of(line: bytes) -> str:
    return line[:_SHOWN].decode(errors="replace").strip() + ("…" if len(line) > _SHOWN else "")


class Channel:
    """Starts a worker, which inherits the driver's CPU and priority, and ends it on exit."""

    def __init__(
        self,
        command: Sequence[str],
        env: Mapping[str, str],
        folder: Path,
        timeout: float = TIMEOUT_SECONDS,
    ) -> None:
        try:
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                env=env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                process_group=0,
                preexec_fn=lambda: _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL),
            )
        except OSError as error:
            raise WorkerError(anonymous(f"could not start {command[0]}: {error}")) from error
        pipes = (self._process.stdin, self._process.stdout, self._process.stderr)
        self._stdin, self._stdout, self._stderr = (pipe.fileno() for pipe in pipes if pipe)
        os.set_blocking(self._stdin, False)
        self._timeout = timeout
        self._log = b""
        self.pid = self._process.pid
        self.last: Exchange | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._process:
            kill_group(self._process)

    def ask(self, reply: type[R], request: str, **keys: str | int) -> R:
        """Send a request, and return its reply as that type."""
        line = json.dumps({"request": request, **keys}, separators=(",", ":")).encode() + b"\n"
        self.last = Exchange(_start_of(line), "")
        answer = self._exchange(request, line)
        self.last = self.last._replace(back=_start_of(answer))
        try:
            document = json.loads(answer)
            if isinstance(document, dict) and "error" in document:
                message = anonymous(" ".join(str(document["error"]).split())[:600])
                raise LibraryError(f"threw on {keys.get('operation', request)}: {message}")
            return reply.model_validate(document)
        except ValidationError as error:
            raise self.fault(f"broke the protocol on {request}: {explain(error)}") from error
        except (ValueError, RecursionError) as error:
            seen = anonymous(answer[:80].decode(errors="replace").strip())
            raise self.fault(f"broke the protocol on {request}: it printed {seen!r}") from error

    def exits_at_end_of_input(self) -> bool:
        """Close the worker's stdin, and tell whether it then ends by itself."""
        self.last = Exchange("the end of input", "")
        os.set_blocking(self._stdin, True)
        try:
            self._process.communicate(timeout=min(self._timeout, _EXIT_SECONDS))
        except subprocess.TimeoutExpired:
            return False
        return True

    def cpu_ns(self) -> int:
        """Return the CPU time that all the worker's threads have used."""
        try:
            return time.clock_gettime_ns((~self.pid << 3) | 2)  # The id of clock_getcpuclockid(3).
        except OSError as error:
            raise self.fault("crashed between two requests") from error

    def fault(self, what: str) -> WorkerError:
        """Return an error that ends with the last of the worker's stderr."""
        tail = anonymous(" ".join(self._log.decode(errors="replace").split()))[-500:]
        return WorkerError(f"{what}; its stderr ends: {tail}" if tail else what)

    def _exchange(self, request: str, line: bytes) -> bytes:
        deadline = time.monotonic() + self._timeout
        unsent, received = memoryview(line), bytearray()
        sources = [self._stdout, self._stderr]
        while self._stdout in sources:
            left = deadline - time.monotonic()
            if left <= 0:
                raise self.fault(f"hung on {request}: no reply in {self._timeout:g} s")
            readable, writable, _ = select.select(
                sources, [self._stdin] if unsent else [], [], left
            )
            if writable:
                try:
                    unsent = unsent[os.write(self._stdin, unsent) :]
                except BrokenPipeError:
                    unsent = unsent[:0]
            for source in readable:
                chunk = os.read(source, 1 << 16)
                if not chunk:
                    sources.remove(source)
                elif source == self._stderr:
                    self._log = (self._log + chunk)[-_STDERR_KEPT:]
                else:
                    received += chunk
                    if b"\n" in chunk:
                        return bytes(received)
            if len(received) > _LONGEST_REPLY:
                raise self.fault(f"broke the protocol on {request}: its reply passed 1 GiB")
        raise self._crash(request)

    def _crash(self, request: str) -> WorkerError:
        try:
            _, rest = self._process.communicate(timeout=1)
        except subprocess.TimeoutExpired:
            return self.fault(f"broke the protocol on {request}: it closed its stdout")
        self._log = (self._log + rest)[-_STDERR_KEPT:]
        code = self._process.returncode
        how = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        return self.fault(f"crashed on {request} ({how})")
