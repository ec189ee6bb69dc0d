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

from serdemark.workers import keeper

_MARK = f"SERDEMARK_CHILD_OF_{secrets.token_hex(6)}"
_numbers = itertools.count()
_keepers: list[subprocess.Popen[bytes]] = []
_starting = threading.Lock()


@contextlib.contextmanager
def started(
    command: Sequence[str], folder: Path, env: Mapping[str, str], **streams: Any
) -> Iterator[subprocess.Popen[bytes]]:
    """Children inherit the mark, so it also finds those that leave the process group."""
    _start_keeper()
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
        keeper.kill(f"{_MARK}={number}")


def resident_bytes(pid: int) -> int:
    """Return the memory that a process and its descendants hold."""
    total, waiting = 0, [str(pid)]
    while waiting:
        folder = Path("/proc", waiting.pop())
        with contextlib.suppress(OSError):
            total += int((folder / "statm").read_bytes().split()[1]) * os.sysconf("SC_PAGE_SIZE")
            for thread in (folder / "task").iterdir():
                waiting += (thread / "children").read_text().split()
    return total


def _start_keeper() -> None:
    """It sleeps in a session of its own, on a pipe that only the driver's end closes."""
    with _starting:
        if not _keepers:
            _keepers.append(
                subprocess.Popen(
                    [sys.executable, "-I", "-S", keeper.__file__, _MARK],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
            )
