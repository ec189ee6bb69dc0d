"""`serdemark ab`, with a fake worker on a machine that drifts."""

import math

import pytest

from commands import NOTE, invoke
from scripted import Script
from serdemark.runner.client import WorkerError


def ab(bench, *extra_flags):
    flags = ("--worker", bench.worker, "-d", NOTE, "--out", bench.folder / "run")
    return invoke("ab", "fake/a", "1.0", bench.worker, *flags, *extra_flags)


@pytest.mark.parametrize(
    ("factor", "limit", "status", "verdict"),
    [
        (1.00, "5%", 0, "Passed: the change does not make fake/a over 5% slower."),
        (0.50, "5%", 0, "Passed"),
        (1.10, "5%", 1, "Failed: the change makes fake/a over 5% slower."),
        (1.00, "2%", 0, "Passed"),
        (1.05, "2%", 1, "Failed"),
        (1.05, "5%", 3, "Could not tell whether the change makes fake/a over 5% slower."),
    ],
)
def test_the_verdict_and_the_exit_status(bench, factor, limit, status, verdict):
    bench.slowness = lambda seconds: 1.05 + 0.05 * math.sin(seconds / 3)
    bench.scripts = {"base": Script(spread=0.015), "change": Script(factor * 1e5, spread=0.015)}
    result = ab(bench, "--fail-if-slower", limit)
    assert result.returncode == status and result.stdout.splitlines()[-1].startswith(verdict)
    assert (bench.started.count("change") == 32) == (status == 3)


def test_a_plain_case_ends_after_six_rounds_and_suits_a_pull_request(bench):
    bench.scripts = {"change": Script(1.2e5)}
    lines = ab(bench, "--format", "markdown").stdout.splitlines()
    assert lines[0] == "**Failed: the change makes fake/a over 5% slower.**"
    assert "| serialize note | 100 µs | 120 µs | +20.0% | +20.0% to +20.0% | too slow |" in lines
    assert len(bench.started) == 12


@pytest.mark.parametrize(("side", "status"), [("change", 1), ("base", 3)])
def test_a_broken_change_fails_and_a_broken_base_is_no_pass(bench, side, status):
    bench.scripts = {side: Script(faults=lambda *_: WorkerError("it crashed"))}
    result = ab(bench)
    assert result.returncode == status and f"the {side} is failed: it crashed" in result.stdout
