"""Start a process that cannot outlive its use, or the driver; and neither can its children."""

import contextlib
import itertools
import os
import secrets
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from serdemark.builder import reaper

_MARK = f"SERDEMARK_CHILD_OF_{secrets.token_hex(6)}"
_numbers = itertools.count()
_reapers: list[subprocess.Popen[bytes]] = []
_starting = threading.Lock()


@contextlib.contextmanager
def started(
    command: Sequence[str], folder: Path, env: Mapping[str, str], **streams: Any
) -> Iterator[subprocess.Popen[bytes]]:
    """Children inherit the mark, so it also finds those that leave the process group."""
    _start_reaper()
    number = f"{next(_numbers):09}"
    try:
        with subprocess.Popen(
            command, cwd=folder, env={**env, _MARK: number}, process_group=0, **streams
        ) as process:
            try:
                yield process
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.kill()
                process.wait()
    finally:
        reaper.kill(f"{_MARK}={number}")


def threads(pid: int) -> list[int]:
    """Return the ids of the threads of a process and of its descendants."""
    found: list[int] = []
    for folder in _family(pid):
        with contextlib.suppress(OSError):
            found += (int(task.name) for task in (folder / "task").iterdir())
    return found


def resident_bytes(pid: int) -> int:
    """Return the memory that a process and its descendants hold."""
    total = 0
    for folder in _family(pid):
        with contextlib.suppress(OSError):
            total += int((folder / "statm").read_bytes().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return total


def _family(pid: int) -> Iterator[Path]:
    """Yield the /proc folders of a process and its descendants, without reading all of /proc."""
    waiting = [str(pid)]
    while waiting:
        yield (folder := Path("/proc", waiting.pop()))
        with contextlib.suppress(OSError):
            for thread in (folder / "task").iterdir():
                waiting += (thread / "children").read_text().split()


def _start_reaper() -> None:
    """It sleeps in a session of its own, on a pipe that only the driver's end closes."""
    with _starting:
        if not _reapers:
            _reapers.append(
                subprocess.Popen(
                    [sys.executable, "-I", "-S", reaper.__file__, _MARK],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
            )
