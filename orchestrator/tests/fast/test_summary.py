"""From synthetic events to results, verdicts and charts."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from matplotlib.text import Text

from serdemark.data import studies
from serdemark.engine import describe
from serdemark.engine.plan import make_plan
from serdemark.records.base import COMBINED
from serdemark.records.events import Block, End, Problem, Process, Series
from serdemark.records.manifest import Controls
from serdemark.records.study import Claim
from serdemark.report.charts import drawing, selection
from serdemark.report.text import results_table
from serdemark.results import claims
from serdemark.results.quality import quality_of
from serdemark.results.reader import Run
from serdemark.results.result import by_benchmark
from serdemark.results.summary import summarize
from serdemark.spec import RunSpec

QUIET, SLOW = (100, 100), (100, 200)
STUDY = studies.find(["person"])["person"]


def process(benchmark, number, operations, blocks, size=1000):
    return Process(
        **{"runtime_version": "1", "clock_cost_ns": 20, "clock_resolution_ns": 1, "seconds": 1},
        **{"steal_seconds": 0, "involuntary_switches": 0, "characters": None, "compression": {}},
        benchmark=benchmark,
        round=number,
        size=size,
        series={
            operation: Series(warmup=[], settled=True, blocks=blocks(operation), out_of_time=False)
            for operation in operations
        },
    )


def five(ns, calibration=QUIET, batch=1):
    return [Block(ns=[round(ns * batch)] * 10, batch=batch, calibration=calibration)] * 5


def synthetic_results(libraries, blocks, extra_events=(), all_samples=False, rounds=5):
    """`blocks(library, round, operation)` gives the blocks of each process."""
    plan = make_plan(RunSpec(libraries=libraries), print)
    plan = replace(plan, profile=plan.profile.model_copy(update={"rounds": rounds}))
    controls = Controls(cpu=0, nice=-10, priority_raised=True)
    manifest = describe.manifest(plan, [], controls)
    events = [
        process(
            index,
            round_,
            planned.operations,
            lambda operation, planned=planned, round_=round_: blocks(
                planned.id.library, round_, operation
            ),
        )
        for index, planned in enumerate(manifest.plan)
        for round_ in range(rounds)
    ]
    return summarize(
        Run(Path(), manifest, [*events, *extra_events, End(seconds=1)]), all_samples=all_samples
    )


def test_times_come_from_quiet_blocks_and_are_per_call():
    def blocks(*_):
        return five(250, batch=8) + five(500, SLOW) * 2

    case = synthetic_results(["node/json"], blocks).rows[0]
    assert (case.candle.median, case.candle.high, case.samples, case.batch) == (250, 250, 250, 8)
    assert (case.flags, case.quiet_share, case.round_trip_ns) == ([], 0.333, 500)
    assert case.metrics["megabytes_per_second"] == 4000
    assert synthetic_results(["node/json"], blocks, all_samples=True).rows[0].time_ns == 500


def test_a_case_taken_in_a_slow_period_is_marked_noisy():
    summary = synthetic_results(
        ["node/json", "node/v8"], lambda name, *_: five(9, (200, 200) if "v8" in name else QUIET)
    )
    assert [case.flags for case in summary.rows] == [[], [], ["noisy"], ["noisy"]]


def test_a_round_trip_adds_the_write_and_the_read_of_the_same_process():
    def blocks(_, number, operation):
        is_noisy = (number, operation) == (0, "serialize")
        return five(100 * (number + 1), SLOW if is_noisy else QUIET)

    [benchmark] = by_benchmark(synthetic_results(["node/json"], blocks).rows)
    assert benchmark.round_trip().by_round == {1: 400, 2: 600, 3: 800, 4: 1000}


def test_a_late_problem_takes_away_the_earlier_numbers():
    problem = Problem(benchmark=0, status="lossy", reason="changed")
    case = synthetic_results(["node/json"], lambda *_: five(9), [problem]).rows[0]
    assert (case.status, case.candle, case.size_bytes) == ("lossy", None, None)


@pytest.mark.parametrize(("v8_ns", "overtakes"), [(1500, True), (1985, False)])
def test_the_table_says_where_the_copy_changes_the_winner(v8_ns, overtakes):
    """protobufjs takes 1,000 ns, and 2,000 with the copy, which ties with 1,985."""

    def blocks(name, _, operation):
        return five(v8_ns if "v8" in name else 2000 if operation in COMBINED.values() else 1000)

    table = results_table.render(synthetic_results(["node/protobufjs", "node/v8"], blocks))
    assert ("node/v8 overtakes node/protobufjs at serialize" in table) == overtakes


@pytest.mark.parametrize(
    ("avsc_ns", "that", "verdict"),
    [
        ([500, 505, 495, 500, 502], "node/json", "holds"),
        ([1500, 1505, 1495, 1500, 1502], "node/json", "does not hold"),
        ([980] * 5, "node/json", "too close to call"),
        ([500, 1400, 700, 800, 1200], "node/json", "too close to call"),
        ([500] * 5, "csharp/jil", "not measured"),
    ],
)
def test_a_claim_is_judged_by_the_spread_between_processes(avsc_ns, that, verdict):
    summary = synthetic_results(
        ["node/json", "node/avsc"],
        lambda name, round_, _: five(avsc_ns[round_] if "avsc" in name else 1000),
    )
    claim = Claim(text="", metrics=["serialize"], these=["node/avsc"], those=[that], below=1)
    assert claims.judge(summary, STUDY, claim).verdict == verdict


def test_80_rows_that_span_1000_to_1_are_sorted_logarithmic_and_apart():
    names = []

    def blocks(name, *_):
        names.extend({name} - set(names))
        return five(1000 * 1000 ** (names.index(name) * 37 % 80 / 79))

    results = synthetic_results(["csharp/*", "go/*", "java/*"], blocks, rounds=1)
    rows = [row for row in results.rows if row.operation == "serialize"]
    chart = selection.charts_for(replace(results, rows=rows))[0]
    medians = [mark.marks.median for mark in chart.panels[0].marks]
    assert len(medians) >= 80 and medians == sorted(medians)
    figure = drawing.draw(chart)
    figure.draw_without_rendering()
    assert figure.axes[0].get_xscale() == "log" and "logarithmic" in figure.axes[0].get_xlabel()
    labels = [text for text in figure.artists if isinstance(text, Text)]
    boxes = [text.get_window_extent() for text in labels]
    assert len(boxes) == 2 * len(medians)
    left, bottom, right, top = np.array([box.extents for box in boxes]).T
    overlaps = (left[:, None] < right) & (left < right[:, None])
    overlaps &= (bottom[:, None] < top) & (bottom < top[:, None])
    assert overlaps.sum() == len(boxes), "each box overlaps only itself"
    for text in (*figure.texts, *labels):
        assert all(figure.bbox.contains(*corner) for corner in text.get_window_extent().corners())


def test_a_linear_axis_starts_at_zero():
    axes = drawing.draw(
        selection.charts_for(synthetic_results(["node/json"], lambda *_: five(900)))[0]
    ).axes[0]
    assert (axes.get_xscale(), axes.get_xlim()[0]) == ("linear", 0)


def test_libraries_that_cannot_be_told_apart_share_a_rank():
    times = {
        "node/json": [1000] * 5,
        "node/avsc": [1020] * 5,
        "node/msgpackr": [700, 1900, 1200, 900, 1500],
        "node/v8": [3000, 3010, 2990, 3000, 3005],
    }
    summary = synthetic_results(list(times), lambda name, round_, _: five(times[name][round_]))
    cases = {case.id.library: case for case in summary.rows}
    assert [cases[name].rank for name in times] == [1, 1, 1, 4]
    assert cases["node/msgpackr"].interval_low_ns < 1200 < cases["node/msgpackr"].interval_high_ns
    assert quality_of(summary).grade == "good"


def test_a_run_whose_processes_disagree_is_called_poor():
    summary = synthetic_results(["node/json"], lambda _, round_, __: five(1000 + 400 * round_))
    assert quality_of(summary).grade == "poor"
