"""The checks of `serdemark doctor`."""

import os

import pytest

from commands import invoke
from scripted import Machine
from serdemark.runner import calibration, doctor

CPUS = "sys/devices/system/cpu"


@pytest.mark.parametrize(
    ("name", "path", "fine", "risky"),
    [
        ("governor", f"{CPUS}/cpu1/cpufreq/scaling_governor", "performance", "powersave"),
        ("turbo", f"{CPUS}/intel_pstate/no_turbo", "1", "0"),
        ("turbo", f"{CPUS}/cpufreq/boost", "0", "1"),
        ("battery", "sys/class/power_supply/BAT0/status", "Full", "Discharging"),
        ("efficiency cores", "sys/devices/cpu_atom/cpus", "2-3", "1-3"),
        ("sibling threads", f"{CPUS}/cpu1/topology/thread_siblings_list", "1", "1,5"),
        ("CPU quota", "sys/fs/cgroup/cpu.max", "max 100000", "50000 100000"),
        ("load", "proc/loadavg", "0.20 9 9 1/90 7", "999.0 0 0 1/90 7"),
        ("clock", "sys/devices/system/clocksource/clocksource0/current_clocksource", "tsc", "hpet"),
    ],
)
def test_each_risk_is_found_and_has_a_remedy(tmp_path, name, path, fine, risky):
    (tmp_path / path).parent.mkdir(parents=True)
    for content, risks in ((fine, []), (risky, [name])):
        (tmp_path / path).write_text(content + "\n")
        assert [check.name for check in doctor.inspect(1, tmp_path) if check.remedy] == risks


@pytest.mark.parametrize(
    ("slowness", "share", "is_risk"),
    [
        (lambda seconds: 1 + seconds / 30, "100%", False),
        (lambda seconds: 2 if seconds > 1.5 else 1, "50%", True),
    ],
)
def test_a_core_with_two_speeds_is_a_risk(slowness, share, is_risk):
    *_, check = doctor.diagnose(min(os.sched_getaffinity(0)), Machine(slowness=slowness))
    assert check.observation.startswith(
        f"the core is quiet {share} of the time; the noise floor is 22."
    )
    assert bool(check.remedy) == is_risk


def test_the_command_prints_what_the_calibration_loop_saw(monkeypatch):
    monkeypatch.setattr(
        calibration, "Clock", lambda: Machine(slowness=lambda seconds: 1 + (seconds > 0.75))
    )
    lines = invoke("doctor").stdout.splitlines()
    assert lines[-2] == "RISK  noise: the core is quiet 25% of the time; the noise floor is 22.0 µs"
