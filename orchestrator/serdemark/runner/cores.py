"""Keep concurrent runs off each other's cores. A measuring run has its core exclusively.

A claim is a lock on the CPU's folder in /sys, which any user can take and the kernel releases.
"""

import fcntl
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TypeVar

from serdemark import paths
from serdemark.iterables import unique
from serdemark.progress import Log
from serdemark.records.manifest import Controls
from serdemark.runner import host

T = TypeVar("T")
_RETRY_SECONDS = 0.25
_MEMORY_SHARE = 0.25
"""The fraction of the machine's memory that a group of processes may use."""


@dataclass(frozen=True)
class MeasuringCore:
    """The core that a run has to itself, and the CPUs on which its processes may warm up.

    `load_cpus` are all the usable CPUs, in the order in which threads get them.
    """

    controls: Controls
    nearby_cpus: list[int]
    memory_budget: int
    load_cpus: list[int]
    claim: ExitStack

    @property
    def cpu_count(self) -> int:
        return len(self.nearby_cpus)

    def steal_seconds(self) -> float:
        return host.steal_seconds(self.controls.cpu)

    @contextmanager
    def with_idle_cpus(self) -> Iterator[list[int]]:
        """Yield the measuring CPU, and the nearby ones on which no other run measures."""
        siblings = host.core_of(self.controls.cpu)
        with ExitStack() as claims:
            yield [cpu for cpu in self.nearby_cpus if cpu in siblings or _share(claims, cpu)]

    @contextmanager
    def with_cpus(self, count: int, log: Log) -> Iterator[list[int]]:
        """Yield this many CPUs, once no other run uses their cores."""
        cpus = self.load_cpus[:count]
        own_core, cores = host.core_of(self.controls.cpu), set().union(*map(host.core_of, cpus))
        with ExitStack() as claims:

            def claim() -> list[int]:
                if _lock(self.claim, own_core, fcntl.LOCK_EX) and _lock(
                    claims, cores - own_core, fcntl.LOCK_EX
                ):
                    return cpus
                self.claim.close()  # Two runs that each kept a core would wait for each other.
                return []

            if not _lock(claims, cores - own_core, fcntl.LOCK_EX):
                self.claim.close()
                _await(claim, log)
            yield cpus


@contextmanager
def measuring(requested_cpu: int | None, log: Log) -> Iterator[MeasuringCore]:
    """Wait for the best core that no other run uses, and move onto it."""
    candidates = host.cpus_by_preference(requested_cpu)
    with ExitStack() as claims:

        def claim() -> list[int]:
            free = (cpu for cpu in candidates if _lock(claims, host.core_of(cpu), fcntl.LOCK_EX))
            return [cpu] if (cpu := next(free, None)) is not None else []

        [cpu] = _await(claim, log)
        nearby = nearby_cpus(cpu)
        load_cpus = host.spread_over_cores(unique([cpu, *host.cpus_by_preference()]))
        memory_budget = int(_MEMORY_SHARE * host.usable_memory())
        with host.pinned(cpu) as controls:
            yield MeasuringCore(controls, nearby, memory_budget, load_cpus, claims)


def nearby_cpus(cpu: int) -> list[int]:
    """Return a CPU and the others of its NUMA node, since a heap stays where it was first used."""
    others = sorted(os.sched_getaffinity(0) - {cpu})
    return [cpu, *(other for other in others if host.memory_node(other) == host.memory_node(cpu))]


@contextmanager
def working(log: Log) -> Iterator[None]:
    """Restrict builds, untimed tests and drawing to the cores on which no run measures."""
    allowed = os.sched_getaffinity(0)
    with ExitStack() as claims:
        free = _await(lambda: [cpu for cpu in allowed if _share(claims, cpu)], log)
        with host.running_on(free):
            yield


def _await(claim: Callable[[], list[T]], log: Log) -> list[T]:
    if not (claimed := claim()):
        log(
            "Another serdemark run holds the CPUs that this one may use, to build or measure. "
            "Waiting until it releases them, which may be when it ends. Press Ctrl-C to stop."
        )
    while not claimed:
        time.sleep(_RETRY_SECONDS)
        claimed = claim()
    return claimed


def _share(claims: ExitStack, cpu: int) -> bool:
    return _lock(claims, [cpu], fcntl.LOCK_SH)


def _lock(claims: ExitStack, cpus: Iterable[int], lock_type: int) -> bool:
    """Lock all of these CPUs, or none."""
    with ExitStack() as locks:
        for cpu in sorted(cpus):
            folder = host.CPUS / f"cpu{cpu}"
            if not folder.is_dir():  # Without /sys, runs that share a cache still see each other.
                folder = paths.cache() / "cpus" / str(cpu)
                folder.mkdir(parents=True, exist_ok=True)
            handle = os.open(folder, os.O_RDONLY)
            locks.callback(os.close, handle)
            try:
                fcntl.flock(handle, lock_type | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
        claims.push(locks.pop_all())
    return True
