"""The interop test between real workers."""

import dataclasses
import json
import shutil

import pytest

import commands
import harness
from commands import NOTE, exported, quick, serdemark
from serdemark.builder import catalogue
from serdemark.compat import interop
from serdemark.data.dataset import Payload
from serdemark.data.trimming import without_features
from serdemark.engine.plan import combinations
from serdemark.runner.client import Limits
from serdemark.spec import Filter

# This library makes the same change when it reads its own output.
KNOWN_CHANGES = {("csharp/flatbuffers", "maybeLabels: gave null, got back 0 items")}


def cells(run):
    rows = exported(run, "--table", "interop")
    return {(row["writer"], row["reader"]): (row["outcome"], row["detail"]) for row in rows}


def interop_matrix(wire_format, payload, libraries=()):
    dataset = dataclasses.replace(
        harness.ALL_TYPES_DATASET, schema=payload.schema, values=payload.values
    )
    filter_ = Filter(formats=wire_format, libraries=libraries)
    selected = catalogue.select([*harness.workers().values()], filter_).values()
    benchmarks = [
        benchmark.with_build(
            harness.build(benchmark.id.library, payload.schema, together(benchmark)), Limits()
        )
        for benchmark in combinations([*selected], [dataset], filter_, "excluded")
        if benchmark.id.library not in harness.MAY_BE_UNAVAILABLE
    ]
    [matrix] = interop.check_interop(benchmarks, lambda _: None).matrices
    return matrix


def together(benchmark):
    if benchmark.payload.schema == harness.ALL_TYPES_DATASET.schema:
        return harness.shares_build_with(benchmark.library)
    return lambda other: other.format == benchmark.library.format


@pytest.mark.slow
@pytest.mark.parametrize(
    ("wire_format", "count", "excluded"),
    [("protobuf", 12, ()), ("flatbuffers", 6, ()), ("avro", 7, ("uint64", "nested-map"))],
)
def test_schema_based_formats_interoperate_on_every_type(wire_format, count, excluded):
    payload = Payload(harness.ALL_TYPES_DATASET.schema, harness.ALL_TYPES_DATASET.values[:3])
    matrix = interop_matrix(wire_format, without_features(payload, excluded))
    assert matrix.absent == {} and len(matrix.cells) == count**2
    changes = {
        (matrix.benchmarks[cell.reader].library, cell.detail)
        for cell in matrix.cells
        if cell.detail
    }
    assert changes == {limit for limit in KNOWN_CHANGES if limit[0].endswith(wire_format)}


def test_the_standard_json_libraries_agree_on_every_type():
    payload = Payload(harness.ALL_TYPES_DATASET.schema, harness.ALL_TYPES_DATASET.values[:3])
    names = ["csharp/system-text-json", "go/json", "java/jackson-json", "node/json", "python/json"]
    matrix = interop_matrix("json", payload, names)
    assert [cell.outcome for cell in matrix.cells] == ["same"] * 25


@pytest.fixture(scope="module")
def worker(tmp_path_factory):
    return commands.faulty_worker(tmp_path_factory.mktemp("interop") / "worker")


def test_a_crashing_reader_is_recorded_and_affects_no_other_cell(worker, tmp_path):
    names = ("json", "indents", "pads", "reader-*", "drops-dates", "fast-json-parse", "throws")
    flags = ("--worker", worker, "-d", NOTE, *(f"--library=node/{name}" for name in names))
    result = serdemark("interop", *flags, "--memory-limit", 512, "--out", tmp_path / "run")
    assert result.returncode == 0
    outcomes = cells(tmp_path / "run")
    for reader, cause in (
        ("crashes", "crashed on decode (Segmentation fault)"),
        ("eats", "it used over 512 MiB"),
        ("spoils", "SyntaxError: no indents"),
    ):
        outcome, detail = outcomes["node/indents", f"node/reader-{reader}"]
        assert outcome == "refused" and cause in detail and cause in result.stdout
        assert outcomes["node/pads", f"node/reader-{reader}"] == ("same", "")
    assert outcomes["node/drops-dates", "node/json"] == (
        "changed",
        "written: gave 2017-03-25T14:29:26.590000Z, got back Invalid Date",
    )
    assert outcomes["node/throws", "node/throws"][0] == "not tried"
    assert "node/fast-json-parse" not in {writer for writer, _ in outcomes}
    assert "nothing timed" in serdemark("report", tmp_path / "run").stdout


def test_a_changed_adapter_changes_its_cell_and_cannot_be_added_to_an_old_run(worker, tmp_path):
    worker_copy = shutil.copytree(worker, tmp_path / "worker")
    flags = ("--worker", worker_copy, "-d", NOTE, "--library=node/json", "--library=node/pads")
    assert quick(tmp_path / "timed", *flags, "--no-interop").returncode == 0
    assert "Add it with" in serdemark("export", tmp_path / "timed", "--table", "interop").stderr
    stale = shutil.copytree(tmp_path / "timed", tmp_path / "stale")
    assert serdemark("interop", tmp_path / "timed", *flags[:4]).returncode == 0
    assert cells(tmp_path / "timed")["node/pads", "node/json"] == ("same", "")

    adapter = worker_copy / "adapters" / "faulty.js"
    adapter.write_text(adapter.read_text().replace('"pads" ? " "', '"pads" ? "//"'))
    assert serdemark("interop", *flags, "--out", tmp_path / "new").returncode == 0
    assert cells(tmp_path / "new")["node/pads", "node/json"][0] == "refused"
    refused = serdemark("interop", stale, *flags[:4])
    assert refused.returncode == 2 and "another version or adapter of node/pads" in refused.stderr


def test_formats_that_differ_only_in_the_precision_of_times_are_ranked_alike(tmp_path):
    (data := tmp_path / "user.json").write_text('{"id": 1, "at": "2026-05-04T10:20:30.123456Z"}')
    libraries = ("python/json", "python/msgpack", "node/json", "node/msgpackr")
    flags = ["--profile", "quick", "--no-charts", *(f"--library={name}" for name in libraries)]
    assert serdemark("run", "--data", data, "--out", tmp_path / "run", *flags).returncode == 0
    result = serdemark("recommend", tmp_path / "run", "--from", "python", "--format", "json")
    assert {(row["format"], row["rounds_times"]) for row in json.loads(result.stdout)} == {
        ("json", True),
        ("msgpack", True),
    }
