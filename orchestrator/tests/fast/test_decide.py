"""The profile `decide`, on the scripted machine."""

from collections import Counter

import pytest

from scripted import Script
from serdemark.results.quality import quality_of

SLOW = {f"n{number}": Script(1_000_000) for number in range(4)}


def decide(bench, scripts):
    bench.prepare(bench.folder, libraries=len(SLOW))
    bench.scripts = SLOW | scripts
    results = bench.run(profile="decide", libraries=["a", "b", "n*"])
    return results, {
        row.id.library[5:]: row for row in results.rows if row.operation == "serialize"
    }


def first_process_takes(bench, name, first_ns, later_ns):
    return Script(lambda _: first_ns if bench.started.count(name) == 1 else later_ns)


def test_only_the_first_choice_is_confirmed_when_the_rest_are_far_behind(bench):
    results, rows = decide(bench, {"b": Script(200_000)})
    assert Counter(bench.started) == {"a": 4, "b": 1, **dict.fromkeys(SLOW, 1)}
    assert all(row.candle and not row.flags for row in rows.values())
    assert rows["a"].interval_low_ns and not rows["b"].interval_low_ns
    assert quality_of(results).advice.startswith("You can act on the recommendation")


def test_a_wide_margin_on_a_quiet_machine_does_not_blame_the_machine(bench):
    varying = Script(lambda _: 100_000 * (1 + 0.03 * (-1) ** bench.started.count("a")))
    quality = quality_of(decide(bench, {"a": varying, "b": Script(200_000)})[0])
    assert quality.grade == "fair"
    assert quality.advice.startswith("You can act on the recommendation")


@pytest.mark.parametrize(("spread", "processes"), [(0.001, 4), (0.05, 7)])
def test_a_close_call_gets_a_second_stage_only_if_it_is_undecided(bench, spread, processes):
    alternating = Script(lambda _: 105_000 * (1 + spread * (-1) ** bench.started.count("b")))
    decide(bench, {"a": Script(100_000), "b": alternating})
    assert Counter(bench.started) == {"a": processes, "b": processes, **dict.fromkeys(SLOW, 1)}


def test_a_lucky_screening_does_not_bias_the_winner(bench):
    _, rows = decide(bench, {"a": first_process_takes(bench, "a", 90_000, 110_000)})
    assert (rows["a"].time_ns, rows["a"].rank, rows["b"].rank) == (110_000, 2, 1)


def test_a_disturbed_screening_is_replaced(bench):
    def is_first():
        return bench.started.count("b") == 1

    never_settles = Script(
        lambda _: 1e6 if is_first() else 50_000, faults=lambda *_: {"jit_ns": bench.ns * is_first()}
    )
    _, rows = decide(bench, {"b": never_settles})
    assert (rows["b"].time_ns, rows["b"].processes, rows["b"].flags) == (50_000, 3, [])


def test_it_resumes_in_the_middle_of_the_confirmation(bench):
    def interrupt(request, process):
        if (request, process) == ("hello", 2):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        decide(bench, {"a": Script(faults=interrupt), "b": Script(200_000)})
    rows = bench.resume().rows
    assert {row.id.library: row.processes for row in rows if row.processes > 1} == {"fake/a": 3}
