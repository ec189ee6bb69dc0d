"""Start child processes that are always killed, with their descendants, when the driver exits.

Process trees are read from /proc directly, since `psutil.Process.children` scans every process on
the machine and these functions run between timed blocks.
"""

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
from subprocess import DEVNULL, PIPE
from typing import Any

from serdemark.builder import reaper

_MARKER = f"SERDEMARK_CHILD_OF_{secrets.token_hex(6)}"
_child_ids = itertools.count()
_reapers: list[subprocess.Popen[bytes]] = []
_reaper_lock = threading.Lock()


@contextlib.contextmanager
def managed_process(
    command: Sequence[str], folder: Path, env: Mapping[str, str], **streams: Any
) -> Iterator[subprocess.Popen[bytes]]:
    """Run a process for the duration of the block, then kill all that inherit its marker."""
    _start_reaper()
    child_id = f"{next(_child_ids):09}"
    try:
        with subprocess.Popen(
            command, cwd=folder, env={**env, _MARKER: child_id}, process_group=0, **streams
        ) as process:
            try:
                yield process
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.kill()
                process.wait()
    finally:
        reaper.kill(f"{_MARKER}={child_id}")


def thread_ids(pid: int) -> list[int]:
    """Return the thread ids of a process and its descendants."""
    thread_ids: list[int] = []
    for folder in _process_tree(pid):
        with contextlib.suppress(OSError):
            thread_ids += (int(task.name) for task in (folder / "task").iterdir())
    return thread_ids


def resident_bytes(pid: int) -> int:
    """Return the resident memory of a process and its descendants."""
    total = 0
    for folder in _process_tree(pid):
        with contextlib.suppress(OSError):
            total += int((folder / "statm").read_bytes().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return total


def _process_tree(pid: int) -> Iterator[Path]:
    """Yield the /proc folders of a process and its descendants."""
    pending = [str(pid)]
    while pending:
        yield (folder := Path("/proc", pending.pop()))
        with contextlib.suppress(OSError):
            for thread in (folder / "task").iterdir():
                pending += (thread / "children").read_text().split()


def _start_reaper() -> None:
    """Start the reaper once, in its own session. It waits for the driver's pipe to close."""
    with _reaper_lock:
        if not _reapers:
            command = [sys.executable, "-I", "-S", reaper.__file__, _MARKER]
            streams: dict[str, Any] = {"stdin": PIPE, "stdout": DEVNULL, "stderr": DEVNULL}
            _reapers.append(subprocess.Popen(command, start_new_session=True, **streams))
