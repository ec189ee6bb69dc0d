"""Keep runs off each other's cores. One that measures has its core, and its siblings, alone.

A claim is a lock on the CPU's folder in /sys, which every user can take and the kernel frees.
"""

import fcntl
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TypeVar

from serdemark import paths
from serdemark.progress import Log
from serdemark.records.manifest import Controls
from serdemark.runner import host

T = TypeVar("T")
_RETRY_SECONDS = 0.25
_MEMORY_PARTS = 4
"""A group of processes gets one of this many parts of the machine's memory."""


@dataclass(frozen=True)
class MeasuringCore:
    """The core that a run has to itself, and the CPUs on which its processes may warm up."""

    controls: Controls
    nearby_cpus: list[int]
    memory_budget: int

    @property
    def cpu_count(self) -> int:
        return len(self.nearby_cpus)

    def steal_seconds(self) -> float:
        return host.steal_seconds(self.controls.cpu)

    @contextmanager
    def with_idle_cpus(self) -> Iterator[list[int]]:
        """Yield its own CPU, and those nearby on which no other run measures."""
        own = host.core_of(self.controls.cpu)
        with ExitStack() as claims:
            yield [c for c in self.nearby_cpus if c in own or _lock(claims, [c], fcntl.LOCK_SH)]


@contextmanager
def measuring(wanted: int | None, log: Log) -> Iterator[MeasuringCore]:
    """Wait for the best core that no other run uses, and move onto it."""
    choices = host.cpus_by_preference(wanted)
    with ExitStack() as claims:

        def claim() -> list[int]:
            free = (cpu for cpu in choices if _lock(claims, host.core_of(cpu), fcntl.LOCK_EX))
            return [cpu] if (cpu := next(free, None)) is not None else []

        [cpu] = _await(claim, log)
        nearby = nearby_cpus(cpu)
        with host.pinned(cpu) as controls:
            yield MeasuringCore(controls, nearby, host.usable_memory() // _MEMORY_PARTS)


def nearby_cpus(cpu: int) -> list[int]:
    """Return a CPU and the others of its NUMA node, since a heap stays where it was first used."""
    others = sorted(os.sched_getaffinity(0) - {cpu})
    return [cpu, *(other for other in others if host.memory_node(other) == host.memory_node(cpu))]


@contextmanager
def working(log: Log) -> Iterator[None]:
    """Keep builds, interop, abilities and drawing to the cores on which no run measures."""
    allowed = os.sched_getaffinity(0)
    with ExitStack() as claims:
        free = _await(lambda: [c for c in allowed if _lock(claims, [c], fcntl.LOCK_SH)], log)
        os.sched_setaffinity(0, free)
        try:
            yield
        finally:
            os.sched_setaffinity(0, allowed)


def _await(claim: Callable[[], list[T]], log: Log) -> list[T]:
    if not (claimed := claim()):
        log("Another run has the CPUs that this one may use. Waiting for it.")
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
