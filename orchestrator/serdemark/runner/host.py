"""The machine: describe it, choose a CPU, and move onto it."""

import os
import platform
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from serdemark.errors import UserError
from serdemark.records.manifest import Controls, Machine

_NICE = -10
CPUS = Path("/sys/devices/system/cpu")


def describe(cpu: int) -> Machine:
    model = re.search(r"^(?:model name|Model)\s*:\s*(.+)$", read(Path("/proc/cpuinfo")), re.M)
    system = "Linux"
    with suppress(OSError):
        system = platform.freedesktop_os_release()["PRETTY_NAME"]
    return Machine(
        cpu_model=model[1] if model else platform.machine(),
        architecture=platform.machine(),
        logical_cpus=os.cpu_count() or 1,
        memory_bytes=psutil.virtual_memory().total,
        system=system,
        kernel=re.split(r"[^\d.]", platform.release())[0],
        governor=read(CPUS / f"cpu{cpu}/cpufreq/scaling_governor") or None,
    )


def cpus_by_merit(wanted: int | None = None) -> list[int]:
    """Prefer a performance core, then one with no sibling thread, then one that is not core 0."""
    allowed = sorted(os.sched_getaffinity(0))
    if wanted is None:
        return sorted(allowed, key=_merit, reverse=True)
    if wanted not in allowed:
        raise UserError(
            f"this process may not use CPU {wanted}. "
            f"Give --cpu one of {', '.join(map(str, allowed))}, or leave it out."
        )
    return [wanted]


def core_of(cpu: int) -> set[int]:
    """Return a CPU and its sibling threads."""
    return cpu_list(CPUS / f"cpu{cpu}/topology/thread_siblings_list") | {cpu}


def control_files(name: str, controller: str = "", root: Path = Path("/")) -> list[str]:
    """Read a file of this process's control group and its parents. Version 1 has a `controller`."""
    rows = (line.split(":", 2) for line in read(root / "proc/self/cgroup").splitlines())
    own = Path(
        next((at for _, kinds, at in rows if controller in kinds.split(",")), "").lstrip("/")
    )
    top = root / "sys/fs/cgroup" / controller
    return [read(top / group / name) for group in (own, *own.parents)]


def usable_memory() -> int:
    """Return the bytes of the machine, or fewer where a control group sets a limit."""
    limits = [*control_files("memory.max"), *control_files("memory.limit_in_bytes", "memory")]
    return min([psutil.virtual_memory().total, *(int(n) for n in limits if n.isdigit())])


@contextmanager
def pinned(cpu: int) -> Iterator[Controls]:
    """Move the calling thread onto a CPU and raise its priority. Its workers inherit both.

    The driver sleeps while a worker runs. Sharing the CPU lets it run the calibration loop on
    that very core, and keeps it off the core's sibling.
    """
    allowed, nice = os.sched_getaffinity(0), os.getpriority(os.PRIO_PROCESS, 0)
    os.sched_setaffinity(0, {cpu})
    with suppress(PermissionError):
        os.setpriority(os.PRIO_PROCESS, 0, min(nice, _NICE))
    reached = os.getpriority(os.PRIO_PROCESS, 0)
    try:
        yield Controls(cpu=cpu, nice=reached, priority_raised=reached < 0)
    finally:
        os.setpriority(os.PRIO_PROCESS, 0, nice)
        os.sched_setaffinity(0, allowed)


def steal_seconds(cpu: int) -> float:
    """Return the time that a hypervisor has taken from a CPU."""
    row = re.search(rf"^cpu{cpu} (?:\d+ ){{7}}(\d+)", read(Path("/proc/stat")), re.M)
    return int(row[1]) / os.sysconf("SC_CLK_TCK") if row else 0.0


def page_faults(pid: int) -> int | None:
    fields = read(Path(f"/proc/{pid}/stat")).rpartition(")")[2].split()
    return int(fields[7]) + int(fields[9]) if fields else None


def involuntary_switches(pid: int) -> int:
    statuses = "".join(map(read, Path(f"/proc/{pid}/task").glob("*/status")))
    return sum(map(int, re.findall(r"nonvoluntary_ctxt_switches:\s*(\d+)", statuses)))


def memory_node(cpu: int) -> list[str]:
    """Name the NUMA node of a CPU, where the kernel tells it."""
    return [path.name for path in CPUS.glob(f"cpu{cpu}/node[0-9]*")]


def _merit(cpu: int) -> tuple[bool, int, bool, bool, int]:
    efficient = cpu in cpu_list(Path("/sys/devices/cpu_atom/cpus"))
    capacity = int(read(CPUS / f"cpu{cpu}/cpu_capacity") or 0)
    siblings = core_of(cpu)
    return not efficient, capacity, len(siblings) == 1, 0 not in siblings, cpu


def cpu_list(path: Path) -> set[int]:
    spans = re.findall(r"(\d+)(?:-(\d+))?", read(path))
    return {cpu for first, last in spans for cpu in range(int(first), int(last or first) + 1)}


def read(path: Path) -> str:
    """Return what the kernel tells in a file, or nothing where it has no such file."""
    try:
        return path.read_text().strip()
    except OSError:
        return ""
