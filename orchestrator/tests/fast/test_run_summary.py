"""The screen that ends a run, the table for a README, and what a chart says by itself."""

import pytest

import saved
from commands import invoke
from saved import Library
from serdemark.report import formatting
from serdemark.report.charts import drawing, selection
from serdemark.report.text import results_table, run_summary
from serdemark.results.reader import open_run
from serdemark.results.summary import summarize

UNFETCHED = ("csharp/jil", "csharp/netjson", "csharp/chr-avro", "csharp/zeroformatter")
LIBRARIES = [
    Library("go/json", write=4000, read=6000, size=2000),
    Library("go/sonic", write=1000, read=1500, size=2000),
    Library("go/gogo", write=1005, read=500, size=900, copy=2000),
    Library("go/gob", problem=("lossy", "id: gave 1, got back 2")),
    *(
        Library(name, problem=("unavailable", f"could not fetch {name}: NU1101"))
        for name in UNFETCHED
    ),
]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return summarize(open_run(saved.write(tmp_path_factory.mktemp("closing") / "run", LIBRARIES)))


def test_it_recommends_and_gives_one_line_for_each_reason(results):
    text = run_summary.text(results)
    assert "In Go, json is the fastest, and protobuf is the smallest." in text
    assert "Quality: good." in text and "NU1101" not in text
    assert text.splitlines()[-2:] == [
        "Changed the data: go/gob: at id.",
        "Could not be installed: csharp/jil, csharp/netjson and 2 more: could not fetch their "
        "packages.",
    ]


def test_it_says_where_the_users_own_library_ranked(tmp_path):
    mine = Library("go/mine", write=2000, read=2000, like="go/json", traits={"is_users_own": True})
    text = run_summary.text(summarize(open_run(saved.write(tmp_path / "run", [*LIBRARIES, mine]))))
    assert "Your go/mine ranks 2 of 4 in Go, at 4.00 µs to serialize and deserialize" in text


def test_a_tie_shows_the_places_that_it_may_have(results):
    writing = [row for row in results.measured if row.operation == "serialize"]
    assert list(map(formatting.rank, writing)) == ["3", "1\u20132", "1\u20132"]
    assert "1\u20132" in results_table.render(results)


def test_the_table_for_a_readme_has_units_ratios_and_the_machine(results):
    text = invoke("export", results.run.folder, "--format", "readme").stdout
    assert "| 1.00 µs | 1.50 µs | 2 kB | 4.0\u00d7 as fast |" in text
    assert saved.HEAD.machine.cpu_model in text and "Not measured: csharp/chr-avro" in text
    options = ("--format", "readme", "--baseline", "go/sonic", "--library", "go/json")
    assert "4.0\u00d7 as slow |" in invoke("export", results.run.folder, *options).stdout


def test_each_chart_names_its_payload_and_the_summary_is_small(results):
    charts = {chart.name: chart for chart in selection.charts_for(results)}
    assert all("person, 2 kB as JSON" in chart.title for chart in charts.values())
    trips = [
        [bar and bar.value for bar in panel.marks] for panel in charts["person-round-trip"].panels
    ]
    assert trips == [[2500, 1505, 10_000], [None, 4000, None], [2500, 5505, 10_000]]
    assert [row.label for row in charts["person-summary"].rows] == ["go/sonic", "go/json"]
    assert drawing.draw(charts["person-summary"]).get_figwidth() <= 8.5


@pytest.mark.parametrize("noisy", [False, True])
def test_the_overview_chart_says_when_the_quality_is_poor(tmp_path, noisy):
    libraries = [Library("go/json", noisy=noisy), Library("node/json")]
    charts = selection.charts_for(summarize(open_run(saved.write(tmp_path / "run", libraries))))
    [overview] = [chart for chart in charts if chart.name.endswith("overview")]
    assert ("The run's quality is poor. Do not rank by it." in overview.notes) == noisy
