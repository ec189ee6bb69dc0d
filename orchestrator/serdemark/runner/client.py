"""The client of a running worker, which sends one request at a time and validates the reply."""

import errno
import json
import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

from pydantic import ValidationError

from serdemark import parallel
from serdemark.builder import children
from serdemark.builder.command import anonymize
from serdemark.errors import explain
from serdemark.runner import host
from serdemark.runner.protocol import Reply

_MAX_REPLY_BYTES = 1 << 30
_MAX_STDERR_BYTES = 64 << 20
_STDERR_TAIL_BYTES = 2_000
_STDERR_EXCERPT_LENGTH = 500
_EXCERPT_BYTES = 160
_EXIT_SECONDS = 10
_POLL_SECONDS = 0.25
_EXTERNAL_SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
_RESOURCE_ERRORS = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN)
MAX_KILLS = 2
"""The number of retries after a worker was killed by an external signal."""

T = TypeVar("T")
R = TypeVar("R", bound=Reply)


class WorkerError(Exception):
    """The worker crashed, hung or broke the protocol."""


class LibraryError(WorkerError):
    """The library raised an exception. `trace` is its stack trace, if the worker sent one."""

    def __init__(self, message: str, trace: str = "") -> None:
        super().__init__(message)
        self.trace = trace


class CrashError(WorkerError):
    """The worker exited because of its own fault."""


class HungError(WorkerError):
    """The worker gave no reply in time."""


class KilledError(WorkerError):
    """The worker was killed by a signal from a person or the kernel."""


@dataclass(frozen=True)
class Limits:
    """The maximum `seconds` for a reply, and the maximum resident `memory` in bytes."""

    seconds: float = 60.0
    memory: int = field(default_factory=lambda: host.usable_memory() // 2)

    @classmethod
    def of(cls, seconds: float | None, mebibytes: int | None) -> Self:
        default = cls()
        return cls(seconds or default.seconds, mebibytes << 20 if mebibytes else default.memory)


def retry_if_killed(work: Callable[[], T]) -> T:
    """Call a function that starts its own worker, and retry if the worker is killed."""
    for _ in range(MAX_KILLS):
        with suppress(KilledError):
            return work()
    return work()


class Exchange(NamedTuple):
    """The start of a request, and of its reply."""

    sent: str
    back: str


def _excerpt(line: bytes) -> str:
    suffix = "…" if len(line) > _EXCERPT_BYTES else ""
    return line[:_EXCERPT_BYTES].decode(errors="replace").strip() + suffix


class WorkerClient:
    """A worker process with the calling thread's CPU and priority. It is killed on exit."""

    def __init__(
        self, command: Sequence[str], env: Mapping[str, str], folder: Path, limits: Limits
    ) -> None:
        self._resources = ExitStack()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        try:
            started = children.managed_process(command, folder, env, **streams)
            self._process = self._resources.enter_context(started)
        except OSError as error:
            if error.errno in _RESOURCE_ERRORS:  # Not the library's fault, so the run stops.
                raise
            raise WorkerError(anonymize(f"could not start {command[0]}: {error}")) from error
        pipes = (self._process.stdin, self._process.stdout, self._process.stderr)
        self._stdin, self._stdout, self._stderr = (pipe.fileno() for pipe in pipes if pipe)
        os.set_blocking(self._stdin, False)
        self._limits = limits
        self._stderr_tail = self._stderr_head = b""
        self._last_memory_check = time.monotonic()
        self.pid = self._process.pid
        self.last: Exchange | None = None
        with suppress(OSError):  # If memory runs out anyway, the kernel should spare the driver.
            Path(f"/proc/{self.pid}/oom_score_adj").write_text("1000")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def ask(self, reply_type: type[R], request: str, **keys: str | int) -> R:
        """Send a request, and return its reply as `reply_type`."""
        line = json.dumps({"request": request, **keys}, separators=(",", ":")).encode() + b"\n"
        self.last = Exchange(_excerpt(line), "")
        reply_line = self._exchange(request, line)
        self.last = self.last._replace(back=_excerpt(reply_line))
        try:
            document = json.loads(reply_line)
            if isinstance(document, dict) and "error" in document:
                message = anonymize(" ".join(str(document["error"]).split())[:600])
                description = f"threw on {keys.get('operation', request)}: {message}"
                raise LibraryError(description, str(document.get("trace", "")))
            return reply_type.model_validate(document)
        except ValidationError as error:
            raise self.fault(f"broke the protocol on {request}: {explain(error)}") from error
        except (ValueError, RecursionError) as error:
            excerpt = anonymize(reply_line[:80].decode(errors="replace").strip())
            raise self.fault(f"broke the protocol on {request}: it printed {excerpt!r}") from error

    def exits_at_end_of_input(self) -> bool:
        """Close the worker's stdin, and return whether it then exits."""
        self.last = Exchange("the end of input", "")
        if self._process.stdin:
            self._process.stdin.close()
        return self._exits_within(min(self._limits.seconds, _EXIT_SECONDS))

    def cpu_ns(self) -> int:
        """Return the CPU time that all the worker's threads have used."""
        try:
            return time.clock_gettime_ns((~self.pid << 3) | 2)  # The id of clock_getcpuclockid(3).
        except OSError as error:
            raise self._crash("a pause between requests") from error

    def page_faults(self) -> int | None:
        return host.page_faults(self.pid)

    def involuntary_switches(self) -> int:
        return host.involuntary_switches(self.pid)

    def resident_bytes(self) -> int:
        return children.resident_bytes(self.pid)

    def pause(self) -> None:
        """Stop all its threads, so that no timer of its runtime disturbs another worker."""
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGSTOP)

    def resume(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGCONT)

    def move_here(self) -> None:
        """Pin the threads of the paused worker to the CPUs of the calling thread."""
        for thread in children.thread_ids(self.pid):
            with suppress(ProcessLookupError):
                os.sched_setaffinity(thread, os.sched_getaffinity(0))

    def fault(self, message: str, error_type: type[WorkerError] = WorkerError) -> WorkerError:
        """Return an error whose message ends with the head and tail of the worker's stderr."""
        head, tail = _one_line(self._stderr_head), _one_line(self._stderr_tail)
        if len(tail) > _STDERR_EXCERPT_LENGTH and head:
            message += f"; its stderr starts: {anonymize(head)}"
        if tail:
            message += f"; its stderr ends: {anonymize(tail)[-_STDERR_EXCERPT_LENGTH:]}"
        return error_type(message)

    def _record_stderr(self, chunk: bytes) -> None:
        self._stderr_head = (self._stderr_head + chunk[:_EXCERPT_BYTES])[:_EXCERPT_BYTES]
        self._stderr_tail = (self._stderr_tail + chunk)[-_STDERR_TAIL_BYTES:]

    def _exchange(self, request: str, line: bytes) -> bytes:
        start, stderr_bytes, self._stderr_head = time.monotonic(), 0, b""
        waited, last_poll = 0.0, start
        unsent, received = memoryview(line), bytearray()
        sources, stopped = [self._stdout, self._stderr], f"was stopped on {request}"
        max_reply_bytes = min(_MAX_REPLY_BYTES, self._limits.memory // 2)
        while self._stdout in sources:
            parallel.raise_if_cancelled()
            sinks = [self._stdin] if unsent else []
            readable, writable, _ = select.select(sources, sinks, [], _POLL_SECONDS)
            # A much longer gap means that the driver was suspended, which is not a hang.
            waited += min(time.monotonic() - last_poll, 4 * _POLL_SECONDS)
            last_poll = time.monotonic()
            if writable:
                try:
                    unsent = unsent[os.write(self._stdin, unsent) :]
                except BrokenPipeError:
                    unsent = unsent[:0]
            if not writable or time.monotonic() - start > _POLL_SECONDS:
                self._check_memory(request)
            for source in readable:
                chunk = os.read(source, 1 << 16)
                if not chunk:
                    sources.remove(source)
                elif source == self._stderr:
                    self._record_stderr(chunk)
                    stderr_bytes += len(chunk)
                else:
                    received += chunk
                    if b"\n" in chunk:
                        return bytes(received)
            if len(received) > max_reply_bytes:
                raise self.fault(f"{stopped}: its reply passed {_mib(max_reply_bytes)}")
            if stderr_bytes > _MAX_STDERR_BYTES:
                raise self.fault(f"{stopped}: it logged over {_mib(_MAX_STDERR_BYTES)}")
            if waited > self._limits.seconds:
                message = f"hung on {request}: no reply in {self._limits.seconds:g} s"
                raise self.fault(message, HungError)
            if not readable and self._process.poll() is not None:
                break  # A child of the dead worker holds its pipes open.
        raise self._crash(request)

    def _check_memory(self, request: str) -> None:
        """Enforce the memory limit, at intervals long enough not to disturb a short block."""
        if time.monotonic() - self._last_memory_check >= _POLL_SECONDS:
            self._last_memory_check = time.monotonic()
            if self.resident_bytes() > self._limits.memory:
                limit = _mib(self._limits.memory)
                raise self.fault(f"was stopped on {request}: it used over {limit} of memory")

    def _exits_within(self, seconds: float) -> bool:
        """Wait for the worker to exit, and record its remaining stderr."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            has_exited = self._process.poll() is not None
            is_ready = select.select([self._stderr], [], [], 0)[0]
            chunk = os.read(self._stderr, 1 << 16) if is_ready else b""
            self._record_stderr(chunk)
            if not chunk:
                if has_exited:
                    break
                time.sleep(0.002)
        return self._process.poll() is not None

    def _crash(self, request: str) -> WorkerError:
        if not self._exits_within(2):
            return self.fault(f"broke the protocol on {request}: it closed its stdout")
        code = self._process.returncode
        cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        is_killed = -code in _EXTERNAL_SIGNALS or code - 128 in _EXTERNAL_SIGNALS
        error_type = KilledError if is_killed else CrashError
        return self.fault(f"crashed on {request} ({cause})", error_type)


def _one_line(output: bytes) -> str:
    return " ".join(output.decode(errors="replace").split())


def _mib(size: int) -> str:
    return f"{size >> 20:,} MiB"
