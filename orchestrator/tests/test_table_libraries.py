"""The libraries that take only tables. `make test` gives each one round trip, in a shared build."""

import functools
import io
import tomllib
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import csv, parquet

import harness
from commands import exported, quick, serdemark
from serdemark.builder import project
from serdemark.builder.build import Builder
from serdemark.compat.conformance import all_types, malformed_input
from serdemark.compat.conformance.rules import BrokenRuleError
from serdemark.data import dataset
from serdemark.data.importers.importer import import_file
from serdemark.data.schema import DecimalAsText, Field, Scalar, Schema
from serdemark.data.trimming import without_features
from serdemark.results.reader import open_run
from serdemark.runner import verification
from serdemark.runner.benchmark import Launcher
from serdemark.runner.client import CrashError, LibraryError, Limits
from serdemark.spec import ImportOptions
from test_adapters import find_limits, round_trip
from test_standalone import run_project

LIBRARY_IDS = harness.library_ids(tables_only=True)
COLUMNAR_IDS = [name for name in LIBRARY_IDS if harness.lookup(name)[1].format != "csv"]
ALL_COLUMNS = dataset.load(all_types.ALL_COLUMNS)
LIMITS = tomllib.loads((harness.TESTS / "limits" / "tables.toml").read_text())
CANNOT_EXAMPLES = {
    "bytes": ("blob", Scalar("bytes"), b"\xff"),
    "empty-key": ("", Scalar("int32"), 1),
    "comma-key": ("a,b", Scalar("int32"), 1),
    "decimal-column": ("price", DecimalAsText(precision=9, scale=2), "19.90"),
}
FORMAT_FLAGS = [f"--wire-format={name}" for name in ("csv", "arrow", "parquet")]


def slow_in_rust(library_id):
    """Compiling Arrow and Parquet takes minutes there."""
    is_rust = library_id.startswith("rust/")
    return pytest.param(library_id, marks=[pytest.mark.slow] if is_rust else [])


@pytest.mark.parametrize("library_id", list(map(slow_in_rust, LIBRARY_IDS)))
def test_round_trip_of_an_ordinary_table(library_id):
    worker, library = harness.lookup(library_id)
    table = all_types.common_table(peer for peer in worker.libraries.values() if peer.tables_only)
    program = harness.build(library_id, table.schema, lambda peer: peer.tables_only)
    round_trip(program, library, "bytes", replace(table, values=table.values[:1]))


def build_for_all_columns(library_id):
    _, library = harness.lookup(library_id)
    payload = all_types.all_types_for(library)

    def shares_schema(peer):
        return peer.tables_only and all_types.all_types_for(peer).schema == payload.schema

    return harness.build(library_id, payload.schema, shares_schema), library, payload


@functools.cache
def written(library_id, count=None):
    """Return a library's bytes for the first tables of `ALL_COLUMNS`."""
    program, library, payload = build_for_all_columns(library_id)
    payload = replace(payload, values=payload.values[:count])
    with harness.start(program, library, payload) as client:
        return verification.to_bytes(verification.encode(client, payload).data)


@pytest.mark.slow
@pytest.mark.parametrize("library_id", LIBRARY_IDS)
def test_only_the_known_limits_change_an_awkward_value(library_id):
    program, library, payload = build_for_all_columns(library_id)
    for api in library.apis:
        observed = {}
        find_limits(program, library, api, payload, observed)
        assert observed == LIMITS.get(library_id.split("+")[0], {})


@pytest.mark.slow
@pytest.mark.parametrize("library_id", COLUMNAR_IDS)
def test_pyarrow_finds_the_types_and_values_of_the_dataset(library_id, tmp_path):
    """A date or a decimal must be one in the file, although a row holds a number or a string."""
    _, library = harness.lookup(library_id)
    expected = without_features(
        dataset.Payload(ALL_COLUMNS.schema, ALL_COLUMNS.values), library.cannot
    )
    for data, value in zip(written(library_id), expected.values, strict=True):
        (tmp_path / "table").write_bytes(data)
        [imported] = import_file(tmp_path / "table", ImportOptions()).dataset.values
        if "decimal-column" in library.cannot:
            columns = imported["rows"][0]
            value = {"rows": [{column: row[column] for column in columns} for row in value["rows"]]}
        assert imported == value


@pytest.mark.slow
@pytest.mark.parametrize("library_id", [name for name in COLUMNAR_IDS if "parquet" in name])
def test_the_title_names_the_compression_of_the_file(library_id):
    metadata = parquet.read_metadata(io.BytesIO(written(library_id)[0]))
    compression = metadata.row_group(0).column(0).compression
    assert compression.lower() in harness.lookup(library_id)[1].title.lower()


@pytest.mark.slow
@pytest.mark.parametrize("library_id", [name for name in LIBRARY_IDS if "+" not in name])
def test_a_project_writes_the_bytes_of_the_worker(library_id, tmp_path):
    worker, library = harness.lookup(library_id)
    project.write(worker, library, all_types.all_types_for(library), tmp_path, print)
    assert len(run_project(library_id, tmp_path)) == len(written(library_id, 1)[0])


@pytest.mark.slow
def test_all_pass_the_check():
    result = serdemark("check", *(f"--library={name}" for name in LIBRARY_IDS))
    assert result.stdout.endswith(f"{len(LIBRARY_IDS)} passed, 0 failed, 0 skipped\n"), (
        result.stdout
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "library_id", [name for name in LIBRARY_IDS if "unchecked" in harness.lookup(name)[1].differs]
)
def test_an_unchecked_library_accepts_truncated_input(library_id):
    library, payload = harness.lookup(library_id)[1], malformed_input.small_table()
    program = harness.build(library_id, payload.schema, lambda peer: peer.tables_only)
    with pytest.raises(BrokenRuleError) as caught:
        malformed_input.check(Launcher(program, library, "bytes", Limits()), payload)
    assert caught.value.rule == "checked-input"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("library_id", "feature"),
    [
        (name, feature)
        for name in LIBRARY_IDS
        for feature in harness.lookup(name)[1].cannot
        if "+" not in name
    ],
)
def test_a_declared_limit_is_real(library_id, feature):
    """Either the library fails, or pyarrow finds another column in its output."""
    worker, library = harness.lookup(library_id)
    key, column_type, value = CANNOT_EXAMPLES[feature]
    row = Schema("Row", {"Row": (Field("f1", key, column_type, 1),)})
    payload = dataset.Payload(dataset.list_schema(row, "rows"), ({"rows": [{key: value}]},))
    assert feature in payload.schema.features()
    builder = Builder(worker, worker.runtimes_of(library)[0])
    program = builder.build(payload.schema, [library])[library.name]
    with harness.start(program, library, payload) as client:
        try:
            [output] = verification.to_bytes(verification.round_trip(client, payload))
        except (LibraryError, CrashError, verification.LossyError):
            return
    read = parquet.read_table if library.format == "parquet" else csv.read_csv
    [column] = read(io.BytesIO(output)).schema
    assert not pa.types.is_decimal(column.type) if "decimal" in feature else column.name != key


@pytest.mark.slow
def test_the_declared_fixed_schemas_are_those_that_fail_on_an_added_column(tmp_path):
    serdemark("abilities", *FORMAT_FLAGS, "--out", tmp_path / "run")
    answers = open_run(tmp_path / "run").abilities.answers
    added = [answer for answer in answers if answer.ability.startswith("added")]
    assert {answer.library for answer in added if answer.answer != "not tried"} == {*LIBRARY_IDS}
    assert {answer.library for answer in added if answer.answer != "yes"} == {
        name for name in LIBRARY_IDS if harness.lookup(name)[1].fixed_schema
    }


@pytest.mark.slow
def test_pandas_reads_the_kept_bytes_of_a_run(tmp_path):
    table = pd.DataFrame({"city": ["Köln, Altstadt", None], "units": [3, 4], "price": [0.1, 2.5]})
    table.to_csv(tmp_path / "sales.csv", index=False)
    options = ("--data", tmp_path / "sales.csv", "--keep-bytes", tmp_path / "kept", "-l", "python")
    assert quick(tmp_path / "run", *options, *FORMAT_FLAGS).returncode == 0
    readers = {
        "csv": pd.read_csv,
        "arrow": lambda path: pa.ipc.open_stream(path).read_pandas(),
        "parquet": pd.read_parquet,
    }
    for row in exported(tmp_path / "run"):
        kept = readers[row["format"]](tmp_path / "kept" / "sales" / row["library"] / "1.bin")
        pd.testing.assert_frame_equal(kept, table, check_dtype=False)
