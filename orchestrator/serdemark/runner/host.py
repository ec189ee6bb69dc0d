"""Describe this machine, choose a CPU, and pin the calling thread to it."""

import os
import platform
import re
import resource
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from serdemark.errors import UserError
from serdemark.records.manifest import Controls, Machine

_NICE = -10
_MIN_OPEN_FILES = 512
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


def cpus_by_preference(requested: int | None = None) -> list[int]:
    """Return the usable CPUs: performance cores first, then those without siblings, core 0 last."""
    allowed = sorted(os.sched_getaffinity(0))
    if requested is None:
        return sorted(allowed, key=_preference, reverse=True)
    if requested not in allowed:
        raise UserError(
            f"this process may not use CPU {requested}. "
            f"Give --cpu one of {', '.join(map(str, allowed))}, or leave it out."
        )
    return [requested]


def spread_over_cores(cpus: Sequence[int]) -> list[int]:
    """Reorder CPUs so that no core is used twice until every core is used once."""
    return sorted(cpus, key=lambda cpu: len(core_of(cpu) & {*cpus[: cpus.index(cpu)]}))


def has_siblings(cpus: Collection[int]) -> bool:
    return any(len(core_of(cpu) & {*cpus}) > 1 for cpu in cpus)


def core_of(cpu: int) -> set[int]:
    """Return a CPU and its sibling threads."""
    return cpu_list(CPUS / f"cpu{cpu}/topology/thread_siblings_list") | {cpu}


def control_files(name: str, controller: str = "", root: Path = Path("/")) -> list[str]:
    """Read a file of this process's control group and its ancestors.

    `controller` selects the hierarchy in cgroup version 1.
    """
    rows = (line.split(":", 2) for line in read(root / "proc/self/cgroup").splitlines())
    group_paths = (path for _, controllers, path in rows if controller in controllers.split(","))
    own_group = Path(next(group_paths, "").lstrip("/"))
    hierarchy = root / "sys/fs/cgroup" / controller
    return [read(hierarchy / group / name) for group in (own_group, *own_group.parents)]


def usable_memory() -> int:
    """Return the machine's memory in bytes, or the control group's limit if that is lower."""
    limits = [*control_files("memory.max"), *control_files("memory.limit_in_bytes", "memory")]
    return min([psutil.virtual_memory().total, *map(int, filter(str.isdigit, limits))])


@contextmanager
def pinned(cpu: int) -> Iterator[Controls]:
    """Move the calling thread onto a CPU and raise its priority. Its workers inherit both.

    The driver sleeps while a worker runs. Sharing the CPU lets it run the calibration loop on
    that very core, and keeps it off the core's sibling.
    """
    nice = os.getpriority(os.PRIO_PROCESS, 0)
    with suppress(PermissionError):
        os.setpriority(os.PRIO_PROCESS, 0, min(nice, _NICE))
    new_nice = os.getpriority(os.PRIO_PROCESS, 0)
    try:
        with running_on([cpu]):
            yield Controls(cpu=cpu, nice=new_nice, priority_raised=new_nice < 0)
    finally:
        os.setpriority(os.PRIO_PROCESS, 0, nice)


@contextmanager
def running_on(cpus: Collection[int]) -> Iterator[None]:
    """Restrict the calling thread, and the threads and processes that it starts, to these CPUs."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cpus)
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def steal_seconds(cpu: int) -> float:
    """Return the time that a hypervisor has taken from a CPU."""
    return _cpu_seconds(cpu).get("steal", 0.0)


def busy_seconds(cpus: Iterable[int]) -> float:
    """Return the time that these CPUs have spent on any program, or lost to a hypervisor."""
    return sum(
        seconds
        for cpu in cpus
        for state, seconds in _cpu_seconds(cpu).items()
        if state not in ("idle", "iowait")
    )


def _cpu_seconds(cpu: int) -> dict[str, float]:
    """Return a CPU's time in each state.

    psutil lists CPUs by position, which differs from their number when some are offline.
    """
    row = re.search(rf"^cpu{cpu} (.+)", read(Path("/proc/stat")), re.M)
    states = ("user", "nice", "system", "idle", "iowait", "irq", "softirq", "steal")
    ticks = row[1].split() if row else []
    return {
        state: int(count) / os.sysconf("SC_CLK_TCK")
        for state, count in zip(states, ticks, strict=False)
    }


def peak_resident_bytes(pid: int) -> int:
    """Return the most memory that a process has held, which psutil does not report."""
    row = re.search(r"^VmHWM:\s*(\d+) kB", read(Path(f"/proc/{pid}/status")), re.M)
    return int(row[1]) * 1024 if row else 0


def page_faults(pid: int) -> int | None:
    """Return a process's minor and major page faults, which psutil does not report."""
    fields = read(Path(f"/proc/{pid}/stat")).rpartition(")")[2].split()
    return int(fields[7]) + int(fields[9]) if fields else None


def involuntary_switches(pid: int) -> int:
    """Return how often the kernel has preempted the threads of a process."""
    total = 0
    with suppress(psutil.Error):
        for thread in psutil.Process(pid).threads():
            total += psutil.Process(thread.id).num_ctx_switches().involuntary
    return total


def boot_id() -> str:
    """Return an id that all the processes and containers of one host share."""
    return read(Path("/proc/sys/kernel/random/boot_id"))


def memory_node(cpu: int) -> list[str]:
    """Return the name of a CPU's NUMA node, if the kernel reports it."""
    return [path.name for path in CPUS.glob(f"cpu{cpu}/node[0-9]*")]


def _preference(cpu: int) -> tuple[bool, int, bool, bool, int]:
    is_efficiency_core = cpu in cpu_list(Path("/sys/devices/cpu_atom/cpus"))
    capacity = int(read(CPUS / f"cpu{cpu}/cpu_capacity") or 0)
    siblings = core_of(cpu)
    return not is_efficiency_core, capacity, len(siblings) == 1, 0 not in siblings, cpu


def cpu_list(path: Path) -> set[int]:
    spans = re.findall(r"(\d+)(?:-(\d+))?", read(path))
    return {cpu for first, last in spans for cpu in range(int(first), int(last or first) + 1)}


def read(path: Path) -> str:
    """Return the text of a kernel file, or an empty string if it cannot be read."""
    try:
        return path.read_text().strip()
    except OSError:
        return ""


def require_open_files() -> None:
    """Raise the limit on open files to what a group's pipes and a JVM's archives need."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard != resource.RLIM_INFINITY and hard < _MIN_OPEN_FILES:
        raise UserError(
            f"only {hard} files may be open, and a run needs {_MIN_OPEN_FILES}. Raise the "
            "hard limit of `ulimit -n`."
        )
    if soft != resource.RLIM_INFINITY and soft < _MIN_OPEN_FILES:
        resource.setrlimit(resource.RLIMIT_NOFILE, (_MIN_OPEN_FILES, hard))
