"""The method's decisions, on made-up timings."""

import math
import statistics

import pytest

import harness
from serdemark import noise
from serdemark.records.events import Block, WarmupBlock
from serdemark.results.statistics import Quantity, ohlc, ratio, total
from serdemark.runner import policy

QUIET, SLOW = (100, 104), (100, 190)


def history(*call_ns, jit_ns=0, calibration=QUIET):
    return [
        WarmupBlock(calls=10, total_ns=10**7, call_ns=ns, jit_ns=jit_ns, calibration=calibration)
        for ns in call_ns
    ]


def test_the_worked_example_of_study_1():
    path = harness.ROOT.parent / "shared" / "data" / "ohlc-example-microseconds.txt"
    if not path.exists():
        pytest.skip("the study's samples are not beside the checkout")
    marks = ohlc(map(int, path.read_text().split()))
    assert (marks.low, marks.open, marks.close, marks.high) == (2068, 2117, 2302, 2888)


def test_open_and_close_stand_at_a_fifth_and_four_fifths():
    assert ohlc(reversed(range(14))) == (0, 2, 6.5, 11, 13)
    assert ohlc([7]) == (7, 7, 7, 7, 7)


def test_a_brief_turbo_sets_no_floor_and_is_not_quiet():
    floor = noise.floor_of([70] * 3 + [100] * 40 + [200] * 57)
    assert floor == 100
    verdicts = [noise.is_quiet(pair, floor) for pair in (QUIET, SLOW, (113, 100), (70, 70))]
    assert verdicts == [True, False, False, False]


def test_a_long_boost_does_not_make_the_rest_of_a_run_noisy():
    assert noise.floor_of([85] * 15 + [100] * 85) == 100
    assert noise.floor_of([70] * 15 + [100] * 85) == 70  # The rest had a busy sibling thread.


def test_page_faults_count_only_if_most_blocks_have_them():
    def blocks(*counts):
        return [
            Block(ns=[164_000] * 50, batch=1, calibration=QUIET, faults=count) for count in counts
        ]

    moved_heap, fresh_buffers = blocks(0, 0, 0, 2719, 944, 946, 0, 1), blocks(900, 950, 0, 930)
    assert [block.faults for block in noise.usable_blocks(moved_heap, "excluded", 100)] == [
        0,
        0,
        0,
        0,
        1,
    ]
    assert noise.usable_blocks(fresh_buffers, "excluded", 100) == fresh_buffers
    assert noise.usable_blocks(moved_heap, "included", 100) == moved_heap


def test_the_noise_filter_keeps_outliers_and_drops_slow_periods_and_collections():
    outlier = Block(ns=[5, 9000], batch=1, calibration=QUIET, collections=0)
    slow = Block(ns=[5], batch=1, calibration=SLOW, collections=0)
    collected = Block(ns=[5], batch=1, calibration=QUIET, collections=1)
    assert noise.usable_blocks([outlier, slow, collected], "excluded", 100) == [outlier]
    assert noise.usable_blocks([collected, collected, outlier], "excluded", 100)[0] == collected


def test_a_block_that_shared_its_core_does_not_count():
    alone = Block(ns=[10**7], batch=1, calibration=QUIET, others_ns=20_000)
    shared = alone.model_copy(update={"others_ns": 3 * 10**6})
    assert noise.usable_blocks([alone, shared], "included", 100) == [alone]


def test_warm_up_continues_while_timings_fall_or_the_jit_compiles():
    assert policy.is_steady(history(900, 700, *[500] * 10))
    assert not policy.is_steady(history(*range(1200, 0, -100)))
    assert not policy.is_steady(history(*[500] * 12, jit_ns=10**6))


def test_a_slow_period_does_not_pass_for_a_steady_state():
    falling = history(*[900] * 6, 500, 500, 500) + history(*[600] * 3, calibration=(190, 190))
    assert not policy.is_steady(falling)
    assert policy.is_steady(history(*[500] * 9) + history(*[950] * 3, calibration=(190, 190)))


def test_flat_timings_do_not_shorten_the_minimum_warm_up():
    flat = history(*[3000] * 50)
    assert policy.min_warmup_done(flat, 0.5, 500)
    assert not policy.min_warmup_done(flat, 0.6, 500)
    assert not policy.min_warmup_done(flat, 0.5, 501)


@pytest.mark.parametrize(
    ("call_ns", "values", "max_calls", "expected"),
    [
        (3_000, 1, math.inf, (1, 50, 167)),
        (50, 4, math.inf, (4_000, 50, 3)),
        (1_000_000, 1, math.inf, (1, 10, 1)),
        (10**9, 1, math.inf, (1, 1, 0)),
        (100_000, 1, 8, (1, 4, 4)),
        (100_000, 1, 0.5, (1, 1, 0)),
    ],
)
def test_the_shape_of_a_block(call_ns, values, max_calls, expected):
    assert policy.shape_block(call_ns, 25, values, 50, max_calls) == policy.Shape(*expected)


def test_an_interval_is_students_on_the_logarithms():
    processes = [math.exp(x) for x in (-0.2, -0.1, 0, 0.1, 0.2)]
    margin = 2.7764 * math.sqrt(0.025 / 5)
    actual = ratio(Quantity(1, dict(enumerate(processes))), Quantity(1))
    assert actual.interval == pytest.approx((math.exp(-margin), math.exp(margin)), 1e-4)
    assert ratio(Quantity(1, {0: 1}), Quantity(1)).interval is None


def times(*values, **options):
    return Quantity(statistics.median(values), dict(enumerate(values)), **options)


@pytest.mark.parametrize(
    ("a", "b", "verdict"),
    [
        (times(104, 104, 104), times(100, 100, 100), "slower"),
        (times(102, 102, 102), times(100, 100, 100), "tie"),
        (times(90, 90, 91), times(100, 101, 100), "faster"),
        (times(105, 126, 115), times(100, 120, 110), "tie"),
        (times(105, 126, 115, is_paired=True), times(100, 120, 110, is_paired=True), "slower"),
        (times(120), times(100), "tie"),
        (times(130), times(100), "slower"),
        (times(120, 120, 120, is_doubted=True), times(100, 100, 100), "tie"),
        (Quantity(101), Quantity(100), "slower"),
    ],
)
def test_the_one_rule_for_slower(a, b, verdict):
    assert ratio(a, b).verdict == verdict


def test_a_sum_adds_only_the_times_of_the_same_process():
    writing, reading = Quantity(2, {0: 1, 1: 2, 2: 3}), Quantity(25, {1: 20, 2: 30})
    assert total([writing, reading]) == Quantity(27, {1: 22, 2: 33})


@pytest.mark.parametrize(
    ("sizes", "budget", "count"),
    [([1] * 10, 4, 4), ([1] * 10, 9, 5), ([9, 1], 4, 1), ([1] * 99, 999, 33)],
)
def test_groups_fit_their_budget_and_are_about_equal(sizes, budget, count):
    assert policy.group_size(sizes, budget) == count


def test_with_collections_included_the_mean_ranks_and_background_work_counts():
    block = Block(ns=[200, 200, 200, 1000], batch=2, calibration=QUIET, background_ns=400)
    assert (noise.call_ns([block], "excluded"), noise.call_ns([block], "included")) == (100, 250)
