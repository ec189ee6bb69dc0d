"""Kill the processes that carry a mark in their environment, and the groups that they are in.

Run as a script, it does so when its stdin closes: that is, when the driver ends in any way.
"""

import contextlib
import os
import signal
import sys
import time
from pathlib import Path


def marked(mark: str) -> list[int]:
    """A zombie has no environment, so it is not among them."""
    found, wanted = [], mark.encode()
    for entry in Path("/proc").iterdir():
        with contextlib.suppress(OSError):
            if entry.name.isdigit() and wanted in (entry / "environ").read_bytes():
                found.append(int(entry.name))
    return found


def kill(mark: str) -> None:
    while pids := marked(mark):
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(os.getpgid(pid), signal.SIGKILL)
        time.sleep(0.001)


if __name__ == "__main__":
    sys.stdin.read()
    kill(sys.argv[1])
    time.sleep(0.05)  # A process shows no environment while it is being started.
    kill(sys.argv[1])
