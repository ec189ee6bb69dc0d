"""Tests on the committed runs, which are too large for the fast suite."""

import functools
from itertools import permutations

import pytest

import saved
import serdemark
from serdemark.builder import catalogue
from serdemark.report.export.frames import Frames
from serdemark.report.text import run_summary
from serdemark.results.comparison import compare
from serdemark.results.reader import open_run
from serdemark.results.summary import summarize

USUAL_JSON = {
    "cpp/nlohmann-json",
    "csharp/system-text-json",
    "java/jackson-json",
    "rust/serde-json",
    "go/json",
    "node/json",
    "python/json",
}


@functools.cache
def results_of(name):
    return summarize(open_run(saved.REFERENCE.with_name(name)))


@pytest.mark.parametrize("name", ["reference", "studies", "source-builds", "orders"])
def test_the_run_is_complete(name):
    results = results_of(name)
    assert results.run.is_complete
    assert len(results.rows) == sum(len(entry.operations) for entry in results.run.manifest.plan)
    assert not [row for row in results.rows if row.status in ("failed", "lossy")]


def test_the_summary_of_a_hundred_libraries_fits_on_one_screen():
    assert len(run_summary.text(results_of("reference")).splitlines()) <= 24


def assert_sound(choices, cases, interop):
    """Check a system's recommendation against the exports of the times and of interop alone."""
    assert choices.eligible.is_monotonic_decreasing
    for choice in choices.itertuples():
        scenario = "dataset == @choice.dataset and api == @choice.api and mode == @choice.mode"
        libraries = [*dict.fromkeys([*choice.writers, *choice.readers])]
        rows = cases.query(f"{scenario} and library in @libraries and status == 'ok'")
        assert len(libraries) == len(choice.runtimes) == rows.language.nunique()
        is_unchecked = any("unchecked" in labels for labels in rows.differs)
        has_drawback = (
            rows[["unmaintained", "unsafe"]].notna().any(axis=None) or rows.fixed_schema.any()
        )
        assert choice.eligible == (not has_drawback and not is_unchecked)
        assert set(choice.baseline) <= USUAL_JSON
        if choice.writer != choice.reader:
            assert (choice.writer, choice.reader) in interop


@pytest.mark.parametrize("name", ["reference", "studies"])
def test_every_language_and_route_gets_sound_defaults(name):
    run = Frames(results_of(name))
    same = run.interop.query("outcome == 'same'")
    interop = set(zip(same.writer, same.reader, strict=True))
    by_language = serdemark.recommend(run).choices
    assert (by_language["from"] == by_language["to"]).all()
    for _, choices in by_language.groupby(["dataset", "api", "mode", "from"]):
        assert_sound(choices, run.cases, interop)
    for writer, reader in permutations(run.manifest.workers, 2) if name == "reference" else ():
        choices = serdemark.recommend(run, writers=writer, readers=reader, apis="bytes").choices
        assert choices.eligible[0] and len(choices.baseline[0]) == 2
        assert_sound(choices, run.cases, interop)


def test_jil_is_recommended_only_if_unmaintained_libraries_are_allowed():
    run = Frames(results_of("source-builds"))
    scenario = {"datasets": "person", "apis": "bytes", "formats": "json"}
    by_default = serdemark.recommend(run, **scenario).choices
    allowed = serdemark.recommend(run, allow="unmaintained", **scenario).choices
    assert allowed.writer[0].startswith("csharp/jil")
    assert not by_default.writer[0].startswith("csharp/jil")
    declared = catalogue.libraries_by_id(catalogue.discover())
    settings = [library for name, (_, library) in declared.items() if name.startswith("csharp/jil")]
    assert settings and all(library.unmaintained for library in settings)


def test_the_memo_of_the_worked_example():
    advice = serdemark.recommend(
        Frames(results_of("orders")),
        writers="java",
        readers=["go", "python"],
        baseline=["java/jackson-json+spring", "python/pydantic+orjson"],
        rate="50k/s",
    )
    assert "**Stay on json, and change to go/goccy-json and python/msgspec-json.**" in advice.memo
    assert "go/json and python/pydantic+orjson: 1 core less." in advice.memo


def test_the_cores_under_load_are_the_rate_times_the_exported_cpu_time():
    run = Frames(results_of("orders"))
    advice = serdemark.recommend(run, writers="java", readers="go", formats="json", rate="50k/s")
    first = advice.choices.iloc[0]
    cpu_ns = run.load.query("threads == 2").set_index(["library", "operation"]).cpu_ns_per_message
    assert (first.writer_cores, first.reader_cores) == pytest.approx(
        (
            5e4 * cpu_ns[first.writer, "serialize"] / 1e9,
            5e4 * cpu_ns[first.reader, "deserialize"] / 1e9,
        ),
        rel=0.01,
    )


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


def test_the_declared_fixed_schemas_are_those_that_failed_the_test_of_abilities():
    answers = [
        answer
        for answer in results_of("reference").run.abilities.answers
        if answer.ability.startswith("added")
    ]
    tested = {answer.library for answer in answers if answer.answer != "not tried"}
    failed = {answer.library for answer in answers if answer.answer in ("no", "silent")}
    assert {name for name in tested if saved.HEAD.libraries[name].fixed_schema} == failed
    declared = catalogue.libraries_by_id(catalogue.discover())
    assert {name for name in tested if declared[name][1].fixed_schema} == failed
