"""The checks of `serdemark doctor`."""

import pytest

from commands import serdemark
from serdemark.measure import doctor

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


def test_a_core_with_two_speeds_is_a_risk():
    assert doctor.check_probes([100, 105] * 50).remedy is None
    assert doctor.check_probes([100, 200] * 50).seen.startswith("quiet 50% of the time")


def test_the_command_probes_this_machine():
    done = serdemark("doctor")
    assert done.returncode == 0 and "probe: quiet" in done.stdout
