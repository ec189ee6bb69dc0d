"""The recommendation, and how a row differs, on runs whose times are known."""

import json

import pytest

import saved
from commands import invoke
from saved import Library

STANDARD = {"differs": []}
LIBRARIES = [
    Library("go/json", write=4000, read=6000, size=2000, traits=STANDARD),
    Library("go/sonic", write=1500, read=1500, size=2000, lacks=["cycles"], traits=STANDARD),
    Library("go/gogo", 500, 500, 900, copy=2000, traits={"unmaintained": "It is deprecated."}),
    Library("go/msgp+array", write=10, read=10, size=100, layout="own", traits={"differs": None}),
    Library("node/json", write=3000, read=8000, size=2000, traits=STANDARD),
    Library("node/protobufjs", 3000, 7500, 900, traits={"differs": ["generated classes"]}),
    Library("node/msgpackr", write=10, read=10, size=100, traits=STANDARD),
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return saved.write(tmp_path_factory.mktemp("recommend") / "run", LIBRARIES)


def recommended(run, *options):
    rows = json.loads(invoke("recommend", run, "--format", "json", *options).stdout)
    return [(row["writer"], row["reader"], row["time_ns"]) for row in rows]


def test_the_copy_counts_unless_the_generated_classes_are_used_directly(run):
    json_pair = ("go/sonic", "node/json", 9500)
    assert recommended(run) == [json_pair, ("go/gogo", "node/protobufjs", 10_000)]
    assert recommended(run, "--without-copy") == [("go/gogo", "node/protobufjs", 8000), json_pair]


def test_the_route_the_filters_and_one_language(run):
    assert recommended(run, "--from", "node")[0] == ("node/json", "go/sonic", 4500)
    assert recommended(run, "--can", "cycles", "--standard-job") == [
        ("go/json", "node/json", 12_000)
    ]
    assert recommended(run, "-l", "go", "--wire-format", "json") == [("go/sonic", "go/sonic", 3000)]


def test_the_text_says_what_is_counted_unmaintained_and_impossible(run):
    text = invoke("recommend", run, "-l", "node", "-l", "go").stdout
    for message in (
        "json is the fastest from Go to Node, and protobuf is the smallest.",
        "Times count the copy",
        "node/protobufjs [generated classes]",
        "go/gogo is unmaintained. It is deprecated.",
        "No msgpack pair works. node/msgpackr, reading go/msgp+array",
        "Standard JSON is go/json to node/json, at 12.0 µs.",
    ):
        assert message in text


def test_a_format_that_is_both_fastest_and_smallest_is_named_once(run):
    text = invoke("recommend", run, "-l", "go").stdout
    assert "For Go, msgpack is the fastest, and the smallest." in text


def test_a_format_with_no_rival_is_not_called_the_fastest(run):
    text = invoke("recommend", run, "--wire-format", "json").stdout
    assert "For Go and Node, json is the only format here to choose from." in text


def test_the_export_is_the_recommendation(run):
    exported = invoke("export", run, "--table", "recommendation", "-l", "go", "-l", "node").stdout
    assert exported == invoke("recommend", run, "--format", "json").stdout


def test_a_run_without_interop_pairs_nothing_and_says_why(tmp_path):
    run = saved.write(tmp_path / "run", LIBRARIES)
    (run / "interop.json.xz").unlink()
    assert recommended(run) == [] and "serdemark interop" in invoke("recommend", run).stdout


def test_how_a_row_differs_is_exported_shown_and_filtered(run, tmp_path):
    differs = {row["library"]: row["differs"] for row in json.loads(invoke("export", run).stdout)}
    assert differs["go/json"] == [] and differs["go/msgp+array"] == ["not declared"]
    kept = {row["library"] for row in json.loads(invoke("export", run, "--standard-job").stdout)}
    assert kept == {name for name, labels in differs.items() if not labels} != differs.keys()
    table = invoke("report", run, "-l", "node", "--out", tmp_path).stdout
    full_charts = (path for path in tmp_path.glob("*.svg") if "summary" not in path.name)
    for text in (table, *(path.read_text() for path in full_charts)):
        assert "node/protobufjs [generated classes]" in text and "[generated classes]: it" in text


def test_standard_json_does_the_standard_job(tmp_path):
    other_job = Library("rust/serde-json+integer-times", 10, traits={"differs": ["integer times"]})
    run = saved.write(tmp_path / "run", [other_job, Library("rust/serde-json")])
    assert "Standard JSON is rust/serde-json, at" in invoke("recommend", run).stdout
