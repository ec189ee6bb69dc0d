"""`serdemark merge`, on runs whose times are known."""

import pytest

import saved
from commands import exported, invoke
from saved import Library
from serdemark.report.charts import drawing, selection
from serdemark.results.reader import open_run, parts_of
from serdemark.results.summary import summarize

OTHER_MACHINE = saved.HEAD.machine.model_copy(update={"cpu_model": "Other <b>CPU</b>"})


@pytest.fixture(autouse=True)
def no_charts(monkeypatch):
    monkeypatch.setattr(drawing, "save_all", lambda *_: None)


def merge(tmp_path, first, second, **changes):
    runs = saved.write(tmp_path / "a", first), saved.write(tmp_path / "b", second, **changes)
    return invoke("merge", *runs, "--out", tmp_path / "merged")


def ranks(run):
    return {row["library"]: row["rank"] for row in exported(run) if row["operation"] == "serialize"}


def test_a_library_that_was_measured_later_joins_the_ranking(tmp_path):
    first = [Library("go/json", 1000), Library("go/gob", problem=("unavailable", "offline"))]
    later = [Library("go/sonic", 500), Library("go/gob", 2000)]
    result = merge(tmp_path, first, later, floor=104)

    merged = tmp_path / "merged"
    assert result.returncode == 0 and "This merges 2 runs" in result.stdout
    assert ranks(merged)["go/sonic"] == 1 and ranks(merged)["go/gob"] is not None
    origins = {(row["library"], row["origin"]) for row in exported(merged, "--raw")}
    assert {("go/json", "run 1"), ("go/sonic", "run 2")} < origins
    pairs = {(row["writer"], row["reader"]) for row in exported(merged, "--table", "interop")}
    assert ("go/sonic", "go/sonic") in pairs and ("go/json", "go/sonic") not in pairs
    assert open_run(merged).adapter("go/sonic") == open_run(tmp_path / "b").adapter("go/sonic")


@pytest.mark.parametrize(("status", "merged"), [("failed", "ok"), ("lossy", "lossy")])
def test_a_failure_does_not_replace_a_measurement(tmp_path, status, merged):
    later = [Library("go/json", 1001, problem=(status, "id: gave 1, got back 2"))]
    merge(tmp_path, [Library("go/json")], later)
    assert {row["status"] for row in exported(tmp_path / "merged")} == {merged}


def test_a_small_gap_ranks_within_a_run_but_not_across_runs(tmp_path):
    merge(
        tmp_path, [Library("go/json", 1000), Library("go/gob", 1070)], [Library("go/sonic", 1070)]
    )
    assert ranks(tmp_path / "merged") == {"go/json": 1, "go/gob": 2, "go/sonic": 1}


def test_merging_changes_no_time_and_a_merged_run_merges_again(tmp_path):
    merge(tmp_path, [Library("go/json", 1000)], [Library("go/sonic", 500)], floor=96)
    third = saved.write(tmp_path / "c", [Library("go/gob", 3000)])
    invoke("merge", third, tmp_path / "merged", "--out", tmp_path / "again")
    rows = [row for row in exported(tmp_path / "again") if row["operation"] == "serialize"]
    assert [(row["median_ns"], row["flags"]) for row in rows] == [(3000, []), (1000, []), (500, [])]
    assert [origin.name for origin in open_run(tmp_path / "again").origins] == [
        "run 1",
        "run 2",
        "run 3",
    ]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"machine": OTHER_MACHINE}, "cpu model"),
        ({"floor": 120}, "noise floor"),
        ({"serdemark": "9.0"}, "serdemark"),
        (
            {
                "datasets": {
                    "person": saved.HEAD.datasets["person"].model_copy(update={"digest": "0"})
                }
            },
            "dataset person",
        ),
    ],
)
def test_runs_that_cannot_be_compared_stand_side_by_side(tmp_path, changes, reason):
    first = [Library("go/json", 1000), Library("go/sonic", 500), Library("node/json", 900)]
    second = [Library("go/json", 1001), Library("go/sonic", 4000), Library("node/json", 901)]
    result = merge(tmp_path, first, second, **changes)

    merged = tmp_path / "merged"
    assert f"It differs from part 1 in: {reason}." in result.stdout
    assert "The winner changes: go/sonic in part 1; go/json in part 2.\n\n" in result.stdout
    assert [ranks(part)["go/sonic"] for part in parts_of(merged)] == [1, 3]
    assert invoke("report", merged).stdout == result.stdout
    assert "<b>CPU" not in (merged / "charts/report.html").read_text()
    refused = invoke("export", merged)
    assert refused.returncode == 2 and "give one of them" in refused.stderr


def test_both_collector_modes_get_their_own_charts_and_headings(tmp_path):
    included = Library("go/json", 3000, scenario={"gc": "included"})
    result = merge(tmp_path, [Library("go/json", 1000)], [included])
    charts = selection.charts_for(summarize(open_run(tmp_path / "merged")))
    by_name = {chart.name: chart for chart in charts}
    assert len(by_name) == len({chart.title for chart in charts}) == len(charts)
    for gc, ns in (("excluded", 1000), ("included", 3000)):
        assert by_name[f"person-gc-{gc}-serialize"].panels[0].marks[0].marks.median == ns
        assert f"person, bytes API, collections {gc}:" in result.stdout


def test_datasets_with_similar_names_get_their_own_chart_files(tmp_path):
    libraries = [Library("go/json", scenario={"dataset": name}) for name in ("a b", "a_b", "A_b")]
    charts = selection.charts_for(summarize(open_run(saved.write(tmp_path / "run", libraries))))
    assert len({chart.name.casefold() for chart in charts}) == len(charts)


def test_a_tie_is_no_change_of_winner(tmp_path):
    first = [Library("go/json", 1000), Library("go/sonic", 1010)]
    second = [Library("go/json", 2000), Library("go/sonic", 1011)]
    assert "No winner changes" in merge(tmp_path, first, second, machine=OTHER_MACHINE).stdout


def test_samples_that_would_count_twice_are_refused(tmp_path):
    merge(tmp_path, [Library("go/json")], [Library("go/sonic")])
    result = invoke("merge", tmp_path / "a", tmp_path / "merged", "--out", tmp_path / "twice")
    assert result.returncode == 2 and "share samples" in result.stderr
    assert not (tmp_path / "twice").exists()
