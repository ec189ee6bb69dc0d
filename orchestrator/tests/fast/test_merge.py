"""`serdemark merge`, on runs whose times are known."""

import pytest

import saved
from commands import exported, invoke
from saved import Library
from serdemark.results.reader import open_run, parts_of

OTHER_MACHINE = saved.HEAD.machine.model_copy(update={"cpu_model": "Other <b>CPU</b>"})


@pytest.fixture(autouse=True)
def no_charts(monkeypatch):
    monkeypatch.setattr("serdemark.report.charts.drawing.save_all", lambda *_: None)


def merge(tmp_path, first, second, **changes):
    runs = saved.write(tmp_path / "a", first), saved.write(tmp_path / "b", second, **changes)
    return invoke("merge", *runs, "--out", tmp_path / "merged")


def ranks(run):
    return {r["library"]: r["rank"] for r in exported(run) if r["operation"] == "serialize"}


def test_a_library_that_was_measured_later_joins_the_ranking(tmp_path):
    first = [Library("go/json", 1000), Library("go/gob", problem=("unavailable", "offline"))]
    later = [Library("go/sonic", 500), Library("go/gob", 2000)]
    done = merge(tmp_path, first, later, floor=104)

    merged = tmp_path / "merged"
    assert done.returncode == 0 and "This merges 2 runs" in done.stdout
    assert ranks(merged)["go/sonic"] == 1 and ranks(merged)["go/gob"] is not None
    origins = {(row["library"], row["origin"]) for row in exported(merged, "--raw")}
    assert {("go/json", "run 1"), ("go/sonic", "run 2")} < origins
    pairs = {(row["writer"], row["reader"]) for row in exported(merged, "--table", "interop")}
    assert ("go/sonic", "go/sonic") in pairs and ("go/json", "go/sonic") not in pairs
    assert open_run(merged).adapter("go/sonic") == open_run(tmp_path / "b").adapter("go/sonic")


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
    assert [own.name for own in open_run(tmp_path / "again").origins] == ["run 1", "run 2", "run 3"]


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
    done = merge(tmp_path, first, second, **changes)

    merged = tmp_path / "merged"
    assert f"It differs from part 1 in: {reason}." in done.stdout
    assert "The winner changes: go/sonic in part 1; go/json in part 2.\n\n" in done.stdout
    assert [ranks(part)["go/sonic"] for part in parts_of(merged)] == [1, 3]
    assert invoke("report", merged).stdout == done.stdout
    assert "<b>CPU" not in (merged / "charts/report.html").read_text()
    refused = invoke("export", merged)
    assert refused.returncode == 2 and "give one of them" in refused.stderr


def test_a_tie_is_no_change_of_winner(tmp_path):
    first = [Library("go/json", 1000), Library("go/sonic", 1010)]
    second = [Library("go/json", 2000), Library("go/sonic", 1011)]
    assert "No winner changes" in merge(tmp_path, first, second, machine=OTHER_MACHINE).stdout


def test_samples_that_would_count_twice_are_refused(tmp_path):
    merge(tmp_path, [Library("go/json")], [Library("go/sonic")])
    done = invoke("merge", tmp_path / "a", tmp_path / "merged", "--out", tmp_path / "twice")
    assert done.returncode == 2 and "hold the same samples" in done.stderr
    assert not (tmp_path / "twice").exists()
