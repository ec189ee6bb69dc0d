"""Every writer's bytes to every reader, between real workers."""

import dataclasses
import shutil

import pytest

import commands
import harness
from commands import NOTE, exported, quick, serdemark
from serdemark.builder import catalogue
from serdemark.compat import interop
from serdemark.data.dataset import Payload
from serdemark.data.trimming import without
from serdemark.engine.plan import combinations
from serdemark.runner.client import Limits
from serdemark.spec import Filter

# It does the same to its own output.
OWN_LIMITS = {("csharp/flatbuffers", "maybeLabels: gave null, got back 0 items")}


def cells(run):
    rows = exported(run, "--table", "interop")
    return {(row["writer"], row["reader"]): (row["outcome"], row["detail"]) for row in rows}


def crossed(wire_format, payload, libraries=()):
    dataset = dataclasses.replace(harness.ALLTYPES, schema=payload.schema, values=payload.values)
    wanted = Filter(formats=wire_format, libraries=libraries)
    chosen = catalogue.select([*harness.workers().values()], wanted).values()
    benchmarks = [
        own.with_build(harness.build(own.id.library, payload.schema, together(own)), Limits())
        for own in combinations([*chosen], [dataset], wanted, "excluded")
        if own.id.library not in harness.MAY_BE_UNAVAILABLE
    ]
    [matrix] = interop.try_interop(benchmarks, lambda _: None).matrices
    return matrix


def together(benchmark):
    if benchmark.payload.schema == harness.ALLTYPES.schema:
        return harness.shares_build_with(benchmark.library)
    return lambda other: other.format == benchmark.library.format


@pytest.mark.parametrize(
    ("wire_format", "count", "barred"),
    [("protobuf", 12, ()), ("flatbuffers", 6, ()), ("avro", 7, ("uint64", "nested-map"))],
)
def test_the_formats_with_a_schema_cross_on_every_type(wire_format, count, barred):
    usual = Payload(harness.ALLTYPES.schema, harness.ALLTYPES.values[:3])
    matrix = crossed(wire_format, without(usual, barred))
    assert matrix.absent == {} and len(matrix.cells) == count**2
    found = {(matrix.benchmarks[c.reader].library, c.detail) for c in matrix.cells if c.detail}
    assert found == {limit for limit in OWN_LIMITS if limit[0].endswith(wire_format)}


def test_the_usual_json_libraries_agree_on_every_type():
    usual = Payload(harness.ALLTYPES.schema, harness.ALLTYPES.values[:3])
    names = ["csharp/system-text-json", "go/json", "java/jackson-json", "node/json", "python/json"]
    matrix = crossed("json", usual, names)
    assert [cell.outcome for cell in matrix.cells] == ["same"] * 25


@pytest.fixture(scope="module")
def worker(tmp_path_factory):
    return commands.faulty_worker(tmp_path_factory.mktemp("interop") / "worker")


def test_a_reader_that_comes_to_harm_is_an_answer_and_spoils_no_other_cell(worker, tmp_path):
    names = ("json", "indents", "pads", "reader-*", "drops-dates", "fast-json-parse", "throws")
    chosen = ("--worker", worker, "-d", NOTE, *(f"--library=node/{name}" for name in names))
    done = serdemark("interop", *chosen, "--memory-limit", 512, "--out", tmp_path / "run")
    assert done.returncode == 0
    found = cells(tmp_path / "run")
    for reader, cause in (
        ("crashes", "crashed on decode (Segmentation fault)"),
        ("eats", "it used over 512 MiB"),
        ("spoils", "SyntaxError: no indents"),
    ):
        outcome, detail = found["node/indents", f"node/reader-{reader}"]
        assert outcome == "refused" and cause in detail and cause in done.stdout
        assert found["node/pads", f"node/reader-{reader}"] == ("same", "")
    assert found["node/drops-dates", "node/json"] == (
        "changed",
        "written: gave 2017-03-25T14:29:26.590000Z, got back Invalid Date",
    )
    assert found["node/throws", "node/throws"][0] == "not tried"
    assert "node/fast-json-parse" not in {writer for writer, _ in found}
    assert "nothing timed" in serdemark("report", tmp_path / "run").stdout


def test_a_changed_adapter_changes_its_cell_and_cannot_be_added_to_an_old_run(worker, tmp_path):
    own = shutil.copytree(worker, tmp_path / "worker")
    chosen = ("--worker", own, "-d", NOTE, "--library=node/json", "--library=node/pads")
    assert quick(tmp_path / "timed", *chosen, "--no-interop").returncode == 0
    assert "Add it with" in serdemark("export", tmp_path / "timed", "--table", "interop").stderr
    stale = shutil.copytree(tmp_path / "timed", tmp_path / "stale")
    assert serdemark("interop", tmp_path / "timed", *chosen[:4]).returncode == 0
    assert cells(tmp_path / "timed")["node/pads", "node/json"] == ("same", "")

    adapter = own / "adapters" / "faulty.js"
    adapter.write_text(adapter.read_text().replace('"pads" ? " "', '"pads" ? "//"'))
    assert serdemark("interop", *chosen, "--out", tmp_path / "new").returncode == 0
    assert cells(tmp_path / "new")["node/pads", "node/json"][0] == "refused"
    refused = serdemark("interop", stale, *chosen[:4])
    assert refused.returncode == 2 and "another version or adapter of node/pads" in refused.stderr
