"""Detect the conditions on this machine that would disturb a measurement. It changes nothing."""

import os
import resource
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from serdemark import noise
from serdemark.runner.calibration import Clock, calibrate_for
from serdemark.runner.host import control_files, cpu_list, pinned, read


@dataclass(frozen=True)
class Check:
    """An observation, with the reason and the remedy if it is a risk."""

    name: str
    observation: str
    remedy: str | None = None


def diagnose(cpu: int, clock: Clock) -> list[Check]:
    """Check the machine's settings, and watch one CPU for a few seconds."""
    checks = list(inspect(cpu))
    with pinned(cpu) as controls:
        calibrations = calibrate_for(3, 3_000, clock)
    return [*checks, check_priority(controls.priority_raised), check_calibrations(calibrations)]


def inspect(cpu: int, root: Path = Path("/")) -> Iterator[Check]:
    """Check the settings under a root's /sys and /proc."""
    cpus = root / "sys/devices/system/cpu"
    governor = read(cpus / f"cpu{cpu}/cpufreq/scaling_governor")
    yield _check(
        "governor",
        governor or "not exposed",
        governor not in ("", "performance"),
        "The clock follows the load. Run `sudo cpupower frequency-set -g performance`.",
    )
    switches = {cpus / "intel_pstate/no_turbo": "0", cpus / "cpufreq/boost": "1"}
    states = {path: read(path) == enabled for path, enabled in switches.items() if read(path)}
    switch = next((path for path, is_on in states.items() if is_on), None)
    yield _check(
        "turbo",
        "on" if switch else "off" if states else "not exposed",
        switch is not None,
        f"The clock drops as the chip warms. Flip the 0 or 1 in {switch} as root.",
    )
    is_discharging = "Discharging" in map(read, root.glob("sys/class/power_supply/*/status"))
    yield _check(
        "battery",
        "discharging" if is_discharging else "not in use",
        is_discharging,
        "Saving power slows the CPU unevenly. Plug the machine in.",
    )
    capacities = [int(read(path) or 0) for path in cpus.glob("cpu*/cpu_capacity")]
    is_efficiency_core = cpu in cpu_list(root / "sys/devices/cpu_atom/cpus") or (
        int(read(cpus / f"cpu{cpu}/cpu_capacity") or 0) < max(capacities, default=0)
    )
    yield _check(
        "efficiency cores",
        f"CPU {cpu} is {'one' if is_efficiency_core else 'not one'}",
        is_efficiency_core,
        "Its times are not a server's. Choose a performance core with --cpu.",
    )
    siblings = sorted(cpu_list(cpus / f"cpu{cpu}/topology/thread_siblings_list") - {cpu})
    yield _check(
        "sibling threads",
        f"CPU {', '.join(map(str, siblings))}" if siblings else "none visible",
        bool(siblings),
        "Work there slows this core, and a run then waits. Keep it idle, or turn SMT off.",
    )
    quota = _quota(root)
    yield _check(
        "CPU quota",
        "none" if quota is None else f"{quota:g} CPUs",
        quota is not None and quota <= 1,
        "The worker would be paused in the middle of calls. Allow more than one CPU, as with "
        "`docker run --cpus 2`.",
    )
    load = float((read(root / "proc/loadavg").split() or ["0"])[0])
    yield _check(
        "load",
        f"{load:.2f} over the last minute",
        load > max(1, (os.cpu_count() or 1) / 4),
        "Other programs share the caches and the memory bus. Close them.",
    )
    source = read(root / "sys/devices/system/clocksource/clocksource0/current_clocksource")
    yield _check(
        "clock",
        source or "not exposed",
        source in ("hpet", "acpi_pm", "jiffies", "xen"),
        "It is slow to read, so more calls are timed in batches. Boot with clocksource=tsc.",
    )


def check_priority(raised: bool) -> Check:
    limit = resource.getrlimit(resource.RLIMIT_NICE)[0]
    return _check(
        "priority",
        "can be raised" if raised else f"cannot be raised (the nice limit is {limit})",
        not raised,
        "Other programs may take turns on the core. Allow nice -10 in /etc/security/limits.conf.",
    )


def check_calibrations(calibrations: Sequence[int]) -> Check:
    floor = noise.floor_of(calibrations)
    share = fmean(noise.is_quiet((ns, ns), floor) for ns in calibrations)
    return _check(
        "noise",
        f"the core is quiet {share:.0%} of the time; the noise floor is {floor / 1000:.1f} µs",
        share < 0.7,
        "The core changes speed, so a run waits longer and marks more results noisy. Try another "
        "--cpu, a quieter hour or a dedicated machine.",
    )


def _check(name: str, observation: str, is_risk: bool, remedy: str) -> Check:
    return Check(name, observation, remedy if is_risk else None)


def _quota(root: Path) -> float | None:
    """Return the tightest limit of this process's control group and its parents, in CPUs."""
    pairs = [text.split() for text in control_files("cpu.max", root=root)]
    v1_files = (control_files(f"cpu.cfs_{name}_us", "cpu", root) for name in ("quota", "period"))
    pairs += map(list, zip(*v1_files, strict=True))
    limits = [int(pair[0]) / int(pair[1]) for pair in pairs if pair and pair[0].isdigit()]
    return min(limits, default=None)
