"""The schedule's decisions, with a fake worker and a scripted clock."""

import itertools
import math
import os
from collections import Counter

import pytest

from scripted import Script
from serdemark.records.events import ColdCall, OverBudget, Process
from serdemark.report.export.frames import Frames
from serdemark.report.text import results_table
from serdemark.runner import sampler
from serdemark.runner.client import HungError, KilledError, LibraryError, WorkerError


def processes(results):
    return [event for event in results.run.events if isinstance(event, Process)]


def writing(results):
    return {row.id.library[5:]: row for row in results.rows if row.operation == "serialize"}


def groups(results):
    members = {}
    for process in processes(results):
        members.setdefault(process.group, set()).add(process.benchmark)
    return list(members.values())


def test_the_default_profile_gives_six_fresh_processes_and_three_cold_ones(bench):
    bench.scripts = {"b": Script(250_000)}
    results = bench.run(cold=None)
    assert Counter(bench.started) == dict.fromkeys("abc", 6 + 2 * 3)
    assert sum(isinstance(event, ColdCall) for event in results.run.events) == 3 * 2 * 3
    actual = {
        name: (row.time_ns, row.rank, row.processes, row.samples)
        for name, row in writing(results).items()
    }
    assert actual == {"a": (1e5, 1, 6, 300), "b": (2.5e5, 3, 6, 300), "c": (1e5, 1, 6, 300)}
    assert not bench.alive


def test_a_group_warms_up_on_all_cores_and_is_sampled_in_turns_on_one(bench):
    bench.prepare(bench.folder, libraries=9).cpu_count = 2
    results = bench.run(profile="quick")
    blocks = sum(
        len(series.blocks) for process in processes(results) for series in process.series.values()
    )
    timed = [step for step in bench.log if step.request == "time"]
    first_group = len(groups(results)[0])
    assert first_group == 12
    warming, sampling = timed[:-blocks], timed[-blocks:]
    assert all(len(step.cpus) == 1 for step in warming)
    assert len({step.cpus for step in warming}) == min(2, len(os.sched_getaffinity(0)))
    assert {(step.cpus, step.awake) for step in sampling} == {
        (frozenset([results.run.manifest.controls.cpu]), 1)
    }
    order = [step.library for step in sampling[::2]]
    turns = [tuple(order[start : start + 12]) for start in range(0, len(order), 12)]
    assert len(turns) == len(set(turns)) == 5 and all(len(set(turn)) == 12 for turn in turns)


def test_groups_fit_the_memory_budget_and_are_reshuffled_each_round(bench):
    bench.prepare(bench.folder, libraries=9).memory_megabytes = 2_000
    bench.scripts = {f"n{number}": Script(megabytes=500) for number in range(9)}
    actual = groups(bench.run(libraries="n*"))
    assert 1_000 < bench.max_megabytes <= 2_000
    assert sum(map(len, actual)) == 6 * 9 and len(set(map(frozenset, actual))) > 10


def test_warm_up_outlasts_a_plateau_on_which_the_jit_still_works(bench):
    bench.scripts = {"a": Script(lambda worked: 6e5 if worked < 1 else 1e5, compiles_for=1)}
    row = writing(bench.run(profile="quick", libraries="a"))["a"]
    assert (row.candle.high, row.flags) == (1e5, [])


def test_calls_too_slow_for_their_minimum_settle_at_the_cap_if_they_are_steady(bench):
    bench.scripts = {"a": Script(1.2e9)}
    assert "unsettled" not in writing(bench.run(profile="quick", libraries="a"))["a"].flags


def test_a_library_that_never_settles_is_flagged_at_the_cap(bench):
    bench.scripts = {"a": Script(2e6, compiles_for=1_000)}
    assert writing(bench.run(profile="quick", libraries="a"))["a"].flags == ["unsettled"]
    assert 16 < bench.seconds() < 20


def test_a_slow_period_is_waited_out_and_none_of_it_counts(bench):
    bench.slowness = lambda seconds: 2 if 0.5 < seconds < 5 else 1
    rows = writing(bench.run(profile="quick")).values()
    assert {(row.candle.high, tuple(row.flags)) for row in rows} == {(1e5, ())}
    assert 5 < bench.seconds() < 6.5


def test_waiting_is_given_up_and_what_was_never_quiet_is_flagged(bench):
    bench.memory_megabytes = 1
    bench.slowness = lambda seconds: 2 if len(bench.started) > 1 else 1
    rows = writing(results := bench.run(profile="quick")).values()
    assert sorted((row.time_ns, row.flags) for row in rows) == [
        (1e5, []),
        *[(2e5, ["noisy"])] * 2,
    ]
    assert len(bench.started) == 3 and bench.seconds() < 2 * 5  # Nothing is repeated.
    assert sum("The machine is busy" in progress.message for _, progress in bench.progress) == 1
    assert "except in 4 results that had too few" in results_table.render(results)


def test_processes_that_took_a_slow_period_for_quiet_are_repeated(bench):
    bench.memory_megabytes = 1
    bench.slowness = lambda seconds: 2 if len(bench.started) <= 1 else 1
    rows = writing(bench.run(profile="quick"))
    assert {(row.time_ns, tuple(row.flags)) for row in rows.values()} == {(1e5, ())}
    assert bench.started[-1] == bench.started[0] and len(bench.started) == 4


def test_only_a_benchmark_whose_processes_disagree_gets_the_second_stage(bench):
    bench.scripts = {"b": Script(spread=0.2)}
    bench.run()
    assert Counter(bench.started) == {"a": 6, "b": 8, "c": 6}


@pytest.mark.parametrize("memory_megabytes", [100_000, 130])
def test_drift_cancels_in_ranks_within_a_group_and_between_groups(bench, memory_megabytes):
    """The machine drifts within the noise filter's tolerance, by more than `b` is slower."""
    bench.prepare(bench.folder, libraries=17).memory_megabytes = memory_megabytes
    speeds = itertools.cycle([1, 1.1, 1.02, 1.11, 1.09, 1, 1.01])
    drift = {}
    bench.slowness = lambda _: (
        drift.get(len(bench.started)) or drift.setdefault(len(bench.started), next(speeds))
    )
    bench.scripts = {"b": Script(104_000)}
    rows = writing(bench.run())
    assert rows["b"].rank > 15 and rows["a"].rank == 1
    assert rows["a"].interval_high_ns > rows["b"].interval_low_ns
    assert {round(ns / 1e3) for ns in rows["a"].process_ns} <= {100, 101, 102, 109, 110, 111}


@pytest.mark.parametrize(
    ("request_name", "fault", "status", "reason"),
    [
        ("hello", WorkerError("crashed"), "failed", "crashed"),
        ("time", HungError("hung"), "failed", "hung"),
        ("encode", LibraryError("threw"), "failed", "threw"),
        ("time", {"ns": [1]}, "failed", "broke the protocol on time"),
        ("last", {"values": "r 0 0"}, "lossy", "written: gave 2017"),
    ],
)
def test_a_fault_in_a_late_round_costs_only_its_benchmark(
    bench, request_name, fault, status, reason
):
    bench.scripts = {
        "b": Script(
            faults=lambda name, number: fault if (name, number) == (request_name, 3) else None
        )
    }
    rows = writing(bench.run())
    assert (rows["b"].status, rows["b"].time_ns) == (status, None) and reason in rows["b"].reason
    assert Counter(bench.started) == {"a": 6, "b": 4, "c": 6} and not bench.alive


@pytest.mark.parametrize(("kills", "status"), [(2, "ok"), (3, "failed")])
def test_a_worker_that_is_killed_from_outside_gets_two_more_tries(bench, kills, status):
    bench.scripts = {
        "a": Script(faults=lambda _, number: KilledError("killed") if number < kills else None)
    }
    assert writing(bench.run(profile="quick"))["a"].status == status


def test_a_slow_library_stops_at_its_time_budget(bench):
    bench.scripts = {"a": Script(3e8)}
    row = writing(bench.run(profile="quick", libraries="a"))["a"]
    assert (row.samples, row.flags) == (5, ["time-budget"])


@pytest.mark.parametrize("stop", [2, 7, 17])
def test_an_interrupted_run_resumes_with_nothing_lost_or_repeated(bench, stop):
    def interrupt(_request, _process):
        return Interrupt() if len(bench.started) == stop else None

    class Interrupt(Exception):
        pass

    bench.scripts = dict.fromkeys("abc", Script(faults=interrupt))
    with pytest.raises(Interrupt):
        bench.run()
    assert not bench.alive
    bench.scripts = {}
    results = bench.resume()
    rounds = sorted((process.benchmark, process.round) for process in processes(results))
    assert rounds == list(itertools.product(range(3), range(6)))
    assert len(groups(results)) == 6 and results.run.is_complete


def test_the_estimate_is_within_30_percent_after_the_first_tenth(bench):
    """The libraries need three times the warm-up that their manifest leads one to expect."""
    bench.prepare(bench.folder, libraries=9)
    bench.scripts = {f"n{number}": Script(1e6, compiles_for=0.6) for number in range(9)}
    bench.memory_megabytes = 2_500
    bench.run(libraries="n*")
    end = bench.seconds()
    estimates = [
        seconds + progress.seconds_left
        for seconds, progress in bench.progress
        if progress.seconds_left and seconds > end / 10
    ]
    assert estimates and all(math.isclose(estimate, end, rel_tol=0.3) for estimate in estimates)


def test_the_estimate_includes_the_repeats_of_noisy_processes(bench):
    """Half of the first round takes a slow period for quiet, and is measured again."""
    bench.prepare(bench.folder, libraries=20).memory_megabytes = 1
    bench.slowness = lambda seconds: 2 if len(bench.started) <= 10 else 1
    bench.run(profile="quick", libraries="n*")
    assert len(bench.started) == 20 + 10
    first_round = [update for update in bench.progress if "round 1" in update[1].message]
    seconds, progress = first_round[-1]
    assert math.isclose(progress.seconds_left, bench.seconds() - seconds, rel_tol=0.3)


def test_the_first_estimate_says_what_it_leaves_out_and_that_it_is_over_the_budget(bench):
    bench.run(budget="6s", abilities=True)
    [estimates] = [
        progress.message for _, progress in bench.progress if "that takes about" in progress.message
    ]
    assert "Apart from any builds and the abilities" in estimates
    assert estimates.endswith("which is over the budget.")


def test_a_budget_gives_up_whole_rounds_and_says_so(bench):
    results = bench.run(budget="7s", cold=3)
    assert 2 < bench.seconds() <= 7 - 4
    [result] = {row.processes for row in results.rows}
    assert 1 < result < 6 and all("partial" in row.flags for row in results.rows)
    assert f"left out {6 - result} of the 6 rounds of fresh processes" in results_table.render(
        results
    )


def test_a_budget_too_small_for_one_round_names_what_it_skipped(bench):
    bench.prepare(bench.folder, libraries=20)
    results = bench.run(budget="6s", strict=True)
    skipped = [row for row in writing(results).values() if row.status == "skipped"]
    [event] = [event for event in results.run.events if isinstance(event, OverBudget)]
    assert skipped and results.measured and not results.succeeded
    assert event.left_out[0] == f"{len(skipped)} of the 23 benchmarks"
    assert {(row.time_ns, row.reason) for row in skipped} == {
        (None, "--budget left no time for it")
    }


@pytest.mark.parametrize(("collections", "background_ns"), [(0, 0), (1, 1_000_000)])
def test_the_raw_samples_give_every_figure_and_only_a_collector_adds_to_them(
    bench, monkeypatch, collections, background_ns
):
    def with_background_work(client, clock):
        return clock.calibrate(), 1_000_000

    monkeypatch.setattr(sampler, "calibrate_when_idle", with_background_work)
    monkeypatch.setattr(sampler.policy, "WARMUP_CAP_SECONDS", 0.2)
    bench.scripts = {
        "a": Script(spread=0.02, faults=lambda request, _: {"collections": collections})
    }
    run = Frames(bench.run(libraries="a", gc="included"))
    for case in run.cases.itertuples():
        raw = run.samples.query("counted and operation == @case.operation")
        mean_ns = ((raw.ns + raw.background_ns) * raw.batch).sum() / raw.batch.sum()
        figures = raw.ns.min(), raw.ns.median(), raw.ns.max(), mean_ns
        assert figures == pytest.approx(
            (case.low_ns, case.median_ns, case.high_ns, case.mean_ns), abs=0.01
        )
        first_block = raw.query("process == 0 and block == 0")
        assert (first_block.background_ns * first_block.batch).sum() == pytest.approx(background_ns)
