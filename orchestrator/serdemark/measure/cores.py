"""Keep runs off each other's cores. One that measures has its core, and its siblings, alone.

A claim is a lock on the CPU's folder in /sys, which every user can take and the kernel frees.
"""

import fcntl
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from serdemark import paths
from serdemark.measure import host
from serdemark.model import Controls

T = TypeVar("T")
_RETRY_SECONDS = 0.25


@contextmanager
def measuring(wanted: int | None, announce: Callable[[str], None]) -> Iterator[Controls]:
    """Wait for the best core that no other run uses, and move onto it."""
    choices = host.cpus_by_merit(wanted)
    with ExitStack() as claims:

        def claim() -> list[int]:
            free = (cpu for cpu in choices if _lock(claims, host.core_of(cpu), fcntl.LOCK_EX))
            return [cpu] if (cpu := next(free, None)) is not None else []

        [cpu] = _await(claim, announce)
        with host.pinned(cpu) as controls:
            yield controls


@contextmanager
def working(announce: Callable[[str], None]) -> Iterator[None]:
    """Keep builds, trials and drawing to the cores on which no run measures."""
    allowed = os.sched_getaffinity(0)
    with ExitStack() as claims:
        free = _await(lambda: [c for c in allowed if _lock(claims, [c], fcntl.LOCK_SH)], announce)
        os.sched_setaffinity(0, free)
        try:
            yield
        finally:
            os.sched_setaffinity(0, allowed)


def _await(claim: Callable[[], list[T]], announce: Callable[[str], None]) -> list[T]:
    if not (claimed := claim()):
        announce("Another run has the CPUs that this one may use. Waiting for it.")
    while not claimed:
        time.sleep(_RETRY_SECONDS)
        claimed = claim()
    return claimed


def _lock(claims: ExitStack, cpus: Iterable[int], kind: int) -> bool:
    """Lock all of these CPUs, or none."""
    with ExitStack() as taken:
        for cpu in sorted(cpus):
            folder = host.CPUS / f"cpu{cpu}"
            if not folder.is_dir():  # Without /sys, runs that share a cache still see each other.
                folder = paths.cache() / "cpus" / str(cpu)
                folder.mkdir(parents=True, exist_ok=True)
            handle = os.open(folder, os.O_RDONLY)
            taken.callback(os.close, handle)
            try:
                fcntl.flock(handle, kind | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
        claims.push(taken.pop_all())
    return True
