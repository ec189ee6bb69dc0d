"""`serdemark compare`: what counts as slower, and when it will not say."""

from dataclasses import replace

import pytest

import saved
from commands import invoke
from saved import HEAD, Library
from serdemark.results.comparison import compare
from serdemark.results.reader import open_run
from serdemark.results.summary import summarize

JSON, MSGP = Library("go/json"), Library("go/msgp")
ALONE = replace(JSON, factors=[1])


def compared(folder, old, new, **changes):
    runs = saved.write(folder / "old", old), saved.write(folder / "new", new, **changes)
    return compare(*(summarize(open_run(run)) for run in runs))


@pytest.mark.parametrize(
    ("old", "new", "verdict", "fails"),
    [
        (JSON, JSON, "within noise", False),
        (JSON, replace(JSON, write=1020), "within noise", False),
        (JSON, replace(JSON, write=1060), "slower", False),
        (JSON, replace(JSON, write=1200), "slower", True),
        (JSON, replace(JSON, write=500), "faster", False),
        (JSON, replace(JSON, write=1200, factors=[0.6, 1.5, 1, 0.7, 1.4]), "within noise", False),
        (JSON, replace(JSON, write=2000, noisy=True), "no verdict", False),
        (replace(JSON, noisy=True), replace(JSON, write=2000), "slower", True),
        (ALONE, replace(ALONE, write=1300), "within noise", False),
        (ALONE, replace(ALONE, write=1500), "slower", True),
        (JSON, replace(JSON, problem=("lossy", "changed")), "broke", True),
        (JSON, replace(JSON, problem=("unavailable", "no feed")), "no verdict", False),
        (replace(JSON, problem=("failed", "threw")), JSON, "no verdict", False),
    ],
)
def test_only_a_difference_beyond_the_noise_counts(tmp_path, old, new, verdict, fails):
    comparison = compared(tmp_path, [old], [new])
    (change,) = [change for change in comparison.changes if change.new.operation == "serialize"]
    assert (change.verdict, bool(comparison.failures(0.1))) == (verdict, fails)


def test_one_near_miss_among_many_results_is_chance(tmp_path):
    wavering = replace(JSON, factors=[0.93, 1.07, 1, 0.96, 1.04])
    others = [Library(f"go/other{number}", like="go/json") for number in range(20)]
    old, new = wavering, replace(wavering, write=1130)
    assert compared(tmp_path / "few", [old], [new]).failures(0.1)
    assert not compared(tmp_path / "many", [old, *others], [new, *others]).failures(0.1)


def test_other_data_gets_no_verdict(tmp_path):
    datasets = {"person": HEAD.datasets["person"].model_copy(update={"digest": "other"})}
    comparison = compared(tmp_path, [JSON], [replace(JSON, write=5000)], datasets=datasets)
    assert {(change.verdict, change.reason) for change in comparison.changes} == {
        ("no verdict", "the data differs")
    }


def test_a_slower_upgrade_fails_with_markdown_and_a_chart(tmp_path):
    old = saved.write(tmp_path / "old", [JSON, MSGP, Library("go/gob")], dataset="$a$|<i>")
    upgraded = replace(MSGP, read=1500, traits={"version": "99.0"})
    new = saved.write(tmp_path / "new", [JSON, upgraded], dataset="$a$|<i>")
    result = invoke("compare", old, new, "--fail-if-slower", "10%", "--format", "markdown")
    assert result.returncode == 1
    assert "1 slower, 3 within noise" in result.stdout.splitlines()[0]
    row = r"| go/msgp | deserialize \$a\$\|\<i\>, bytes | 1.00 µs | 1.50 µs | 1.50 | 1.50 to 1.50 |"
    assert row in result.stdout
    assert "<details><summary>The other results: 3</summary>" in result.stdout
    assert f"| go/msgp | {HEAD.libraries['go/msgp'].version} | 99.0 |" in result.stdout
    assert "only in the old run: 2, of go/gob" in result.stdout
    assert (new / "compare" / "compare.md").read_text() == result.stdout
    chart = (new / "compare" / "compare.svg").read_text()
    assert "1.50× ▲" in chart and "$a$|&lt;i&gt;" in chart
    assert invoke("compare", old, new, "--fail-if-slower", "60%").returncode == 0


def test_a_slowdown_far_beyond_the_gap_between_the_noise_floors_fails(tmp_path):
    machine = HEAD.machine.model_copy(update={"cpu_model": "Other"})
    old = saved.write(tmp_path / "old", [JSON])
    new = saved.write(tmp_path / "new", [replace(JSON, write=3000)], floor=110, machine=machine)
    result = invoke("compare", old, new, "--fail-if-slower", "10%")
    assert result.returncode == 1
    for message in ("machines differ", "floors disagree, 100 ns against 110 ns", "fails for 1"):
        assert message in result.stdout


@pytest.mark.parametrize(
    ("library", "floor"),
    [
        (replace(JSON, write=1150, read=1150), 110),
        (replace(JSON, factors=[0.6, 1.5, 1, 0.7, 1.4]), 100),
        (replace(JSON, problem=("unavailable", "no feed")), 100),
    ],
)
def test_what_could_not_be_judged_is_said_first_and_fails_only_strict(tmp_path, library, floor):
    runs = (
        saved.write(tmp_path / "old", [JSON]),
        saved.write(tmp_path / "new", [library], floor=floor),
    )
    result = invoke("compare", *runs, "--fail-if-slower", "10%")
    assert result.returncode == 0
    assert result.stdout.splitlines()[-1].startswith("Could not judge 2 of 2 results against the")
    assert invoke("compare", *runs, "--fail-if-slower", "10%", "--strict").returncode == 3


def test_strict_passes_what_is_shown_to_be_within_the_limit(tmp_path):
    run = saved.write(tmp_path / "run", [JSON])
    result = invoke("compare", run, run, "--fail-if-slower", "10%", "--strict")
    assert result.returncode == 0 and result.stdout.endswith("All are within the limit of 10%.\n")


def test_bad_input_gets_its_cause_and_a_remedy(tmp_path):
    old, new = saved.write(tmp_path / "old", [JSON]), saved.write(tmp_path / "new", [MSGP])
    for flags, message in (([], "no benchmark in common"), (["--fail-if-slower=0.1"], "as in 10%")):
        result = invoke("compare", old, new, *flags)
        assert result.returncode == 2 and message in result.stderr
