"""Kill the processes that have a marker in their environment, and their process groups.

As a script, it does so when stdin closes, which happens however the driver exits. It runs with
`python -I -S`, so it can import only the standard library.
"""

import contextlib
import os
import signal
import sys
import time
from pathlib import Path


def marked_pids(marker: str) -> list[int]:
    """Return the processes with the marker. Zombies have no environment, so none is listed."""
    pids = []
    for entry in Path("/proc").iterdir():
        with contextlib.suppress(OSError):
            if entry.name.isdigit() and marker.encode() in (entry / "environ").read_bytes():
                pids.append(int(entry.name))
    return pids


def kill(marker: str) -> None:
    while pids := marked_pids(marker):
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(os.getpgid(pid), signal.SIGKILL)
        time.sleep(0.001)


if __name__ == "__main__":
    sys.stdin.read()
    kill(sys.argv[1])
    time.sleep(0.05)  # A process's environment is unreadable while it is starting.
    kill(sys.argv[1])
