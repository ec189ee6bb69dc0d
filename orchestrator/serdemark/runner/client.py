"""The client of a running worker: it sends one request, and checks the one reply."""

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
from serdemark.builder.command import anonymous
from serdemark.errors import explain
from serdemark.runner import host
from serdemark.runner.protocol import Reply

_LONGEST_REPLY = 1 << 30
_MAX_STDERR = 64 << 20
_STDERR_KEPT = 2_000
_STDERR_SHOWN = 500
_SHOWN = 160
_EXIT_SECONDS = 10
_WATCH_SECONDS = 0.25
_SENT_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
MAX_KILLS = 2
"""How often work is done again after its worker was killed from outside."""

T = TypeVar("T")
R = TypeVar("R", bound=Reply)


class WorkerError(Exception):
    """The worker crashed, hung or broke the protocol."""


class LibraryError(WorkerError):
    """The library threw. `trace` is the stack at that point, if the worker gave it."""

    def __init__(self, message: str, trace: str = "") -> None:
        super().__init__(message)
        self.trace = trace


class CrashError(WorkerError):
    """The worker ended by a fault of its own."""


class HungError(WorkerError):
    """The worker gave no reply in time."""


class KilledError(WorkerError):
    """The worker ended by a signal that a person or the kernel sends, and a fault does not."""


@dataclass(frozen=True)
class Limits:
    """A worker is stopped when a reply takes more `seconds`, or it holds more `memory` in bytes."""

    seconds: float = 60.0
    memory: int = field(default_factory=lambda: host.usable_memory() // 2)

    @classmethod
    def of(cls, seconds: float | None, mebibytes: int | None) -> Self:
        usual = cls()
        return cls(seconds or usual.seconds, mebibytes << 20 if mebibytes else usual.memory)


def retry_if_killed(work: Callable[[], T]) -> T:
    """Do work that starts its own worker, and do it again if that is killed from outside."""
    for _ in range(MAX_KILLS):
        with suppress(KilledError):
            return work()
    return work()


class Exchange(NamedTuple):
    """The start of a request, and of its reply."""

    sent: str
    back: str


def _start_of(line: bytes) -> str:
    return line[:_SHOWN].decode(errors="replace").strip() + ("…" if len(line) > _SHOWN else "")


class WorkerClient:
    """Starts a worker with the calling thread's CPU and priority, and ends it on exit."""

    def __init__(
        self, command: Sequence[str], env: Mapping[str, str], folder: Path, limits: Limits
    ) -> None:
        self._running = ExitStack()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        try:
            self._process = self._running.enter_context(
                children.started(command, folder, env, **streams)
            )
        except OSError as error:
            raise WorkerError(anonymous(f"could not start {command[0]}: {error}")) from error
        pipes = (self._process.stdin, self._process.stdout, self._process.stderr)
        self._stdin, self._stdout, self._stderr = (pipe.fileno() for pipe in pipes if pipe)
        os.set_blocking(self._stdin, False)
        self._limits = limits
        self._log = self._opening = b""
        self._watched = time.monotonic()
        self.pid = self._process.pid
        self.last: Exchange | None = None
        with suppress(OSError):  # Where memory runs out all the same, the driver should be spared.
            Path(f"/proc/{self.pid}/oom_score_adj").write_text("1000")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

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
                what = f"threw on {keys.get('operation', request)}: {message}"
                raise LibraryError(what, str(document.get("trace", "")))
            return reply.model_validate(document)
        except ValidationError as error:
            raise self.fault(f"broke the protocol on {request}: {explain(error)}") from error
        except (ValueError, RecursionError) as error:
            seen = anonymous(answer[:80].decode(errors="replace").strip())
            raise self.fault(f"broke the protocol on {request}: it printed {seen!r}") from error

    def exits_at_end_of_input(self) -> bool:
        """Close the worker's stdin, and tell whether it then ends by itself."""
        self.last = Exchange("the end of input", "")
        if self._process.stdin:
            self._process.stdin.close()
        return self._ends_within(min(self._limits.seconds, _EXIT_SECONDS))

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
        """Bind the threads of the paused worker to the CPUs of the calling thread."""
        for thread in children.threads(self.pid):
            with suppress(ProcessLookupError):
                os.sched_setaffinity(thread, os.sched_getaffinity(0))

    def fault(self, what: str, kind: type[WorkerError] = WorkerError) -> WorkerError:
        """Return an error that ends with the first and the last of the worker's stderr."""
        opening, log = (
            " ".join(b.decode(errors="replace").split()) for b in (self._opening, self._log)
        )
        if len(log) > _STDERR_SHOWN and opening:
            what += f"; its stderr starts: {anonymous(opening)}"
        return kind(f"{what}; its stderr ends: {anonymous(log)[-_STDERR_SHOWN:]}" if log else what)

    def _keep(self, chunk: bytes) -> None:
        self._opening = (self._opening + chunk[:_SHOWN])[:_SHOWN]
        self._log = (self._log + chunk)[-_STDERR_KEPT:]

    def _exchange(self, request: str, line: bytes) -> bytes:
        start, logged, self._opening = time.monotonic(), 0, b""
        unsent, received = memoryview(line), bytearray()
        sources = [self._stdout, self._stderr]
        longest = min(_LONGEST_REPLY, self._limits.memory // 2)
        while self._stdout in sources:
            parallel.raise_if_cancelled()
            readable, writable, _ = select.select(
                sources, [self._stdin] if unsent else [], [], _WATCH_SECONDS
            )
            if writable:
                try:
                    unsent = unsent[os.write(self._stdin, unsent) :]
                except BrokenPipeError:
                    unsent = unsent[:0]
            if not writable or time.monotonic() - start > _WATCH_SECONDS:
                self._watch(request)
            for source in readable:
                chunk = os.read(source, 1 << 16)
                if not chunk:
                    sources.remove(source)
                elif source == self._stderr:
                    self._keep(chunk)
                    logged += len(chunk)
                else:
                    received += chunk
                    if b"\n" in chunk:
                        return bytes(received)
            if len(received) > longest:
                raise self.fault(f"was stopped on {request}: its reply passed {_mib(longest)}")
            if logged > _MAX_STDERR:
                raise self.fault(f"was stopped on {request}: it logged over {_mib(_MAX_STDERR)}")
            if time.monotonic() - start > self._limits.seconds:
                what = f"hung on {request}: no reply in {self._limits.seconds:g} s"
                raise self.fault(what, HungError)
            if not readable and self._process.poll() is not None:
                break  # A child of the dead worker holds its pipes open.
        raise self._crash(request)

    def _watch(self, request: str) -> None:
        """It looks only after a reply or during a long request, so it disturbs no short block."""
        if time.monotonic() - self._watched >= _WATCH_SECONDS:
            self._watched = time.monotonic()
            if self.resident_bytes() > self._limits.memory:
                limit = _mib(self._limits.memory)
                raise self.fault(f"was stopped on {request}: it used over {limit} of memory")

    def _ends_within(self, seconds: float) -> bool:
        """Wait for the worker's end, and keep the last that it logs."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            has_ended = self._process.poll() is not None
            is_ready = select.select([self._stderr], [], [], 0)[0]
            chunk = os.read(self._stderr, 1 << 16) if is_ready else b""
            self._keep(chunk)
            if not chunk:
                if has_ended:
                    break
                time.sleep(0.002)
        return self._process.poll() is not None

    def _crash(self, request: str) -> WorkerError:
        if not self._ends_within(2):
            return self.fault(f"broke the protocol on {request}: it closed its stdout")
        code = self._process.returncode
        how = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        is_killed = -code in _SENT_FROM_OUTSIDE or code - 128 in _SENT_FROM_OUTSIDE
        return self.fault(f"crashed on {request} ({how})", KilledError if is_killed else CrashError)


def _mib(size: int) -> str:
    return f"{size >> 20:,} MiB"
