"""Tests on the committed runs, which are too large for the fast suite."""

import functools

import pytest

import saved
from serdemark.report.export.frames import Frames
from serdemark.report.text import run_summary
from serdemark.results.comparison import compare
from serdemark.results.reader import open_run
from serdemark.results.summary import summarize


@functools.cache
def results_of(name):
    return summarize(open_run(saved.REFERENCE.with_name(name)))


@pytest.mark.parametrize("name", ["reference", "studies", "source-builds"])
def test_the_run_is_complete(name):
    results = results_of(name)
    assert results.run.is_complete
    assert len(results.rows) == sum(len(entry.operations) for entry in results.run.manifest.plan)
    assert not [row for row in results.rows if row.status in ("failed", "lossy")]


def test_the_summary_of_a_hundred_libraries_fits_on_one_screen():
    assert len(run_summary.text(results_of("reference")).splitlines()) <= 19


def test_the_counted_samples_give_each_case_its_times():
    run = Frames(results_of("reference"))
    keys = ["library", "runtime", "api", "operation"]
    cases = run.cases.query("status == 'ok'").set_index(keys).sort_index()
    counted = run.samples.query("counted").groupby(keys).ns
    assert counted.size().tolist() == cases.samples.tolist()
    assert counted.median().tolist() == pytest.approx(cases.median_ns.tolist(), abs=0.006)
    assert not run.samples.counted.all()
    assert run.cases.query("status != 'ok'").median_ns.isna().all()
    assert run.cases.per_item_ns.dtype == "float64"


def test_two_real_runs_of_the_same_code_show_no_regression(first_release):
    runs = (first_release / "results" / name for name in ("reference", "studies"))
    reference, studies = (summarize(open_run(run)) for run in runs)
    for comparison in (compare(reference, studies), compare(studies, reference)):
        assert len(comparison.changes) > 20
        assert {change.verdict for change in comparison.changes if change.ratio} == {"within noise"}
