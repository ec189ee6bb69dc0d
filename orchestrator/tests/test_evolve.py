"""`evolve` with real libraries, on changes whose outcome each format specifies."""

import json

import pytest

from commands import serdemark
from schema_changes import (
    CHANGES,
    ERROR,
    NEW_READS,
    NOT_TRIED,
    OLD_READS,
    SAFE,
    WRONG,
    SchemaChange,
)
from serdemark.builder import catalogue

TRANSCODERS = {
    f"{worker.language}/{name}": transcoder.format
    for worker in catalogue.discover()
    for name, transcoder in worker.transcoders.items()
}


def evolve(tmp_path, change, *flags):
    result = serdemark("evolve", *change.save(tmp_path), *flags, "--format", "json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def verdicts(rows, reader):
    """Return a reader's verdicts when it is the new code, and when it is the old."""
    return tuple(
        {row["verdict"] for row in rows if (row["reader"], row["direction"]) == (reader, direction)}
        for direction in (NEW_READS, OLD_READS)
    )


def samples(old, new):
    texts = ("".join(json.dumps(message) + "\n" for message in sample) for sample in (old, new))
    return SchemaChange(".jsonl", *texts, "", "")


@pytest.mark.parametrize("library", TRANSCODERS)
def test_a_transcoder_reads_with_the_users_own_schema(tmp_path, library):
    is_avro = TRANSCODERS[library] == "avro"
    names = (
        ("added union", "added with no default")
        if is_avro
        else ("renamed and widened", "default changed")
    )
    for change in map(CHANGES.get, names):
        rows = evolve(tmp_path, change, "--library", library)
        assert verdicts(rows, library) == ({change.new_reads_old}, {change.old_reads_new}), rows


def test_generated_code_is_used_only_where_it_expresses_the_schema(tmp_path):
    flags = "--library", "go/vtprotobuf", "--library", "node/json"
    rows = evolve(tmp_path, CHANGES["renamed and widened"], *flags)
    assert verdicts(rows, "go/vtprotobuf") == ({SAFE}, {WRONG})
    assert verdicts(rows, "node/json") == ({NOT_TRIED}, {NOT_TRIED})
    rows = evolve(tmp_path, CHANGES["required added"], *flags)
    assert verdicts(rows, "go/vtprotobuf") == ({NOT_TRIED}, {NOT_TRIED})


def test_a_changed_time_unit_depends_on_the_library(tmp_path):
    rows = evolve(tmp_path, CHANGES["millis to micros"], "-l", "node", "-l", "python")
    assert verdicts(rows, "python/fastavro") == ({SAFE}, {SAFE})  # It decodes to a datetime.
    assert verdicts(rows, "node/avsc") == ({WRONG}, {WRONG})  # It ignores logical types.


def test_only_the_route_is_tried_and_avro_needs_the_writers_schema(tmp_path):
    rows = evolve(tmp_path, CHANGES["added float"], "--from", "node", "--to", "python")
    pairs = {(row["writer"], row["reader"]) for row in rows}
    assert pairs == {("reference", "reference"), ("node/avsc", "python/fastavro")}
    assert all(row["verdict"] == SAFE and row["needs_writer_schema"] for row in rows)


def test_a_reader_that_rejects_an_added_key_names_its_setting(tmp_path):
    change = samples([{"id": 1}, {"id": 2}], [{"id": 1, "note": "x"}, {"id": 2}])
    libraries = ("node/json", "java/jackson-json", "node/protobufjs")
    rows = evolve(tmp_path, change, *(f"--library={name}" for name in libraries))
    assert [verdicts(rows, name) for name in libraries] == [
        ({SAFE}, {SAFE}),
        ({SAFE}, {ERROR}),
        ({NOT_TRIED}, {NOT_TRIED}),
    ]
    errors = [row for row in rows if row["verdict"] == ERROR]
    assert all(
        row["field"] == "note" and "FAIL_ON_UNKNOWN_PROPERTIES" in row["detail"] for row in errors
    )


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({"nick": "a"}, {"nickname": "a"}, ({WRONG}, {WRONG})),
        ({"price": 5}, {"price": 5.5}, ({SAFE}, {SAFE})),
        ({"code": 5}, {"code": "x"}, ({WRONG}, {WRONG})),
    ],
)
def test_an_untyped_json_reader(tmp_path, old, new, expected):
    rows = evolve(tmp_path, samples([old, {}], [new, {}]), "--library", "python/json")
    assert verdicts(rows, "python/json") == expected


def test_a_possible_enum_symbol_fails_strict(tmp_path):
    change = samples([{"state": "OPEN"}, {"state": "PAID"}], [{"state": "OPEN"}, {"state": "VOID"}])
    result = serdemark("evolve", *change.save(tmp_path), "--library", "python/json", "--strict")
    assert result.returncode == 1 and "Deploy readers first" in result.stdout
