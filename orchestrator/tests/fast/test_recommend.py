"""The recommendation, on runs whose times are known."""

import json

import pytest

import saved
import serdemark
from commands import invoke
from saved import Library

LIBRARIES = [
    Library("go/json", write=4000, read=6000, size=2000),
    Library("go/sonic", write=1500, read=1500, size=2000, lacks=["cycles"]),
    Library("go/protobuf", 500, 500, 900, copy=2000),
    Library("go/gogo", 100, 100, 900, traits={"unmaintained": "It is deprecated."}),
    Library(
        "go/msgp+array", write=10, read=10, size=100, layout="own", traits={"fixed_schema": True}
    ),
    Library("node/json", write=3000, read=8000, size=2000),
    Library("node/protobufjs", 3000, 7500, 900, traits={"differs": ["generated classes"]}),
    Library("node/msgpackr", write=10, read=10, size=100),
    Library("python/json", write=9000, read=9000, size=2100),
    Library("python/orjson", write=1000, read=2000, size=2000),
    Library("python/pickle", write=100, read=100, traits={"unsafe": "It runs code."}),
]
GO_TO_NODE = ("--from", "go", "--to", "node")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return saved.write(tmp_path_factory.mktemp("recommend") / "run", LIBRARIES)


def rows(run, *options):
    return json.loads(invoke("recommend", run, "--format", "json", *options).stdout)


def recommended(run, *options):
    return [(*row["writers"], *row["readers"], row["time_ns"]) for row in rows(run, *options)]


def test_the_copy_counts_unless_the_generated_classes_are_used_directly(run):
    json_pair, protobuf = ("go/sonic", "node/json", 9500), ("go/protobuf", "node/protobufjs")
    assert recommended(run, *GO_TO_NODE) == [json_pair, (*protobuf, 10_000)]
    assert recommended(run, *GO_TO_NODE, "--without-copy") == [(*protobuf, 8000), json_pair]


def test_a_message_is_written_once_and_read_by_every_consumer(run):
    assert recommended(run, *GO_TO_NODE, "--to", "python") == [
        ("go/sonic", "node/json", "python/orjson", 1500 + 8000 + 2000)
    ]
    assert recommended(run, "--from", "go", "--from", "python", "--to", "node") == [
        ("go/sonic", "python/orjson", "node/json", (1500 + 1000) / 2 + 8000)
    ]
    [peers] = rows(run, "-l", "go", "-l", "python")
    assert peers["time_ns"] == ((1500 + 2000) + (1000 + 1500)) / 2


def test_with_no_system_each_language_stands_alone(run):
    assert all(row["from"] == row["to"] for row in rows(run))
    text = invoke("recommend", run).stdout
    assert "Each language's best choice" in text and "From " not in text
    assert (
        invoke("export", run, "--table", "recommendation").stdout
        == invoke("recommend", run, "--format", "json").stdout
    )


def test_the_filters_narrow_the_choices_but_not_the_baseline(run):
    assert recommended(run, *GO_TO_NODE, "--can", "cycles", "--standard-job") == [
        ("go/json", "node/json", 12_000)
    ]
    [row] = rows(run, "--library", "python/orjson")
    assert (row["baseline"], row["baseline_ratio"]) == (
        ["python/json"],
        pytest.approx(1 / 6, abs=1e-4),
    )


def test_a_drawback_passes_a_library_over_until_it_is_allowed(run):
    text = invoke("recommend", run, *GO_TO_NODE).stdout
    assert (
        "Passed over: protobuf would be 1.2× as fast as the best choice, but go/gogo is "
        "unmaintained."
    ) in text
    assert "as fast as the best choice in Python, but" in invoke("recommend", run).stdout
    assert recommended(run, *GO_TO_NODE, "--allow", "unmaintained")[0][0] == "go/gogo"
    assert [
        (row["format"], row["eligible"], row["unsafe"]) for row in rows(run, "-l", "python")
    ] == [
        ("json", True, []),
        ("pickle", False, ["python/pickle"]),
    ]
    assert rows(run, "-l", "python", "--allow", "unsafe")[0]["format"] == "pickle"
    text = invoke("recommend", run, "-l", "python").stdout
    assert (
        "pickle (one language only, not recommended)" in text and "python/pickle [unsafe]" in text
    )


def test_a_failed_ability_counts_even_if_the_manifest_does_not_declare_it(tmp_path):
    libraries = [Library("go/json"), Library("go/sonic", 10, 10, lacks=["added-new-data"])]
    assert rows(saved.write(tmp_path / "run", libraries))[0]["writer"] == "go/json"


def test_the_text_says_what_is_counted_and_impossible(run):
    text = invoke("recommend", run, *GO_TO_NODE).stdout
    for message in (
        "From Go to Node, json is the fastest, and protobuf is the smallest.",
        "Times count the copy",
        "node/protobufjs [generated classes] reads",
        "No msgpack libraries work together. node/msgpackr, reading go/msgp+array",
        "The baseline is go/json and node/json, at 12.0 µs",
    ):
        assert message in text


def test_a_usual_json_library_that_was_not_measured_gives_no_ratio(tmp_path):
    run = saved.write(tmp_path / "run", [Library("python/orjson")])
    assert rows(run)[0]["baseline_ratio"] is None
    assert (
        "no baseline, since this was not measured: python/json" in invoke("recommend", run).stdout
    )


@pytest.mark.parametrize(
    ("read", "factors", "verdict", "saving"),
    [(1010, saved.STEADY, "tie", 0), (4000, (0.1, 1, 6, 0.3, 3), "too noisy", None)],
)
def test_a_tie_differs_from_a_run_that_cannot_tell(tmp_path, read, factors, verdict, saving):
    run = saved.write(
        tmp_path / "run", [Library("go/json"), Library("go/msgp", read=read, factors=factors)]
    )
    row = next(row for row in rows(run, "--rate", "1M/s") if row["format"] == "msgpack")
    assert (row["baseline_verdict"], row["cores_saved"]) == (verdict, saving)
    assert ("too noisy to tell which" in invoke("recommend", run).stdout) == (saving is None)


def test_a_run_without_interop_pairs_nothing_and_says_why(tmp_path):
    run = saved.write(tmp_path / "run", LIBRARIES)
    (run / "interop.json.xz").unlink()
    assert recommended(run, *GO_TO_NODE) == []
    assert "serdemark interop" in invoke("recommend", run, *GO_TO_NODE).stdout


def test_how_a_row_differs_is_exported_shown_and_filtered(run, tmp_path):
    cases = {row["library"]: row for row in json.loads(invoke("export", run).stdout)}
    assert cases["go/json"]["unsafe"] is None and cases["python/pickle"]["unsafe"]
    kept = {row["library"] for row in json.loads(invoke("export", run, "--standard-job").stdout)}
    assert kept == cases.keys() - {"node/protobufjs"}
    table = invoke("report", run, "--library", "node/protobufjs", "--out", tmp_path).stdout
    for text in (table, *(path.read_text() for path in tmp_path.glob("*.svg"))):
        assert "node/protobufjs [generated classes]" in text and "[generated classes]: it" in text


@pytest.mark.parametrize(
    ("options", "decision"),
    [
        ((*GO_TO_NODE, "--rate", "10/s"), "Stay on json, with go/json and node/json."),
        (("-l", "python", "--rate", "50k/s"), "Stay on json, and change to python/orjson."),
        (
            (*GO_TO_NODE, "--rate", "50k/s"),
            "Move from json to protobuf, with go/protobuf and node/protobufjs.",
        ),
        (("-l", "python", "--baseline", "python/pickle"), "Use json, with python/orjson."),
    ],
)
def test_the_memo_decides_by_what_a_change_saves(run, options, decision):
    assert f"**{decision}**" in invoke("recommend", run, *options, "--format", "memo").stdout


@pytest.mark.parametrize(
    ("sonic_ns", "changed"), [(3600, "python/orjson"), (3000, "go/sonic and python/orjson")]
)
def test_a_language_keeps_its_library_if_another_saves_little(tmp_path, sonic_ns, changed):
    """Of the 13 µs that a message takes now, Go's change saves 3% or 8%."""
    libraries = [
        Library("go/json", write=4000),
        Library("go/sonic", write=sonic_ns),
        Library("python/json", read=9000),
        Library("python/orjson", read=2000),
    ]
    run = saved.write(tmp_path / "run", libraries)
    options = ("--from", "go", "--to", "python", "--rate", "100k/s", "--codec", "none")
    memo = invoke("recommend", run, *options, "--format", "memo").stdout
    assert f"**Stay on json, and change to {changed}.**" in memo
    assert ("| the decision | 0.4 | 0.2 |" in memo) == ("sonic" not in changed)


def test_the_memo_has_the_command_that_reproduces_it_and_python_gives_the_same(run):
    options = {
        "rate": "2M/h",
        "replicas": 3,
        "retention": "12h",
        "gb_price": 0.1,
        "allow": "unmaintained",
    }
    memo = serdemark.recommend(run, writers="go", readers=["node"], **options).memo
    command = next(line for line in memo.splitlines() if line.startswith("    serdemark recommend"))
    assert invoke(*command.split()[1:]).stdout == memo
    assert "about one system" in invoke("recommend", run, "--format", "memo").stderr


@pytest.mark.parametrize("output_format", [(), ("--format", "memo")])
def test_a_chosen_library_with_a_noisy_time_is_named(tmp_path, output_format):
    libraries = [Library("go/json", noisy=True), Library("node/json")]
    text = invoke(
        "recommend", saved.write(tmp_path / "run", libraries), *GO_TO_NODE, *output_format
    )
    assert "when go/json ran, so those times may be too high" in text.stdout
