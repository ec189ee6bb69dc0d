"""`evolve` with real libraries, on changes whose outcome each format specifies."""

import json

import pytest

from commands import serdemark

OLD_READS, NEW_READS = "old code reads new data", "new code reads old data"
SAFE = ("safe", "")
PROTO = 'syntax = "proto3"; enum State {{ {} }} message Order {{ int32 id = 1; {} }}'
STATES = "NEW = 0; PAID = 1; SENT = 2;"


def run_evolve(tmp_path, suffix, old, new, *libraries):
    """Return the verdicts and their fields, by format and direction, and then all the rows."""
    paths = [tmp_path / f"{name}{suffix}" for name in ("old", "new")]
    for path, text in zip(paths, (old, new), strict=True):
        path.write_text(text)
    library_flags = [f"--library={name}" for name in libraries]
    result = serdemark("evolve", *paths, *library_flags, "--format", "json")
    assert result.returncode == 0, result.stderr
    verdicts, rows = {}, json.loads(result.stdout)
    for row in rows:
        key = row["format"], row["direction"]
        verdicts.setdefault(key, set()).add((row["verdict"], row["field"]))
    return verdicts, rows


def both_directions(format_name, outcome):
    return {(format_name, direction): {outcome} for direction in (OLD_READS, NEW_READS)}


def lines(*documents):
    return "".join(json.dumps(document) + "\n" for document in documents)


def record(*fields):
    return json.dumps({"type": "record", "name": "R", "fields": fields})


def test_an_added_optional_field_is_safe_and_avro_needs_the_writers_schema(tmp_path):
    old = lines({"id": 1, "name": "a"}, {"id": 2, "name": "b"})
    new = lines({"id": 1, "note": "x", "name": "a"}, {"id": 2, "name": "b"})
    libraries = ("node/json", "node/protobufjs", "node/avsc", "python/json")
    verdicts, rows = run_evolve(tmp_path, ".jsonl", old, new, *libraries)
    assert verdicts == both_directions("json", SAFE) | both_directions(
        "protobuf", SAFE
    ) | both_directions("avro", SAFE)
    assert len(rows) == 2 * (4 + 1 + 1)
    assert {row["format"] for row in rows if row["needs_writer_schema"]} == {"avro"}


def test_a_renamed_optional_key_is_silently_wrong_in_json(tmp_path):
    old, new = (lines({"id": 1, key: "a"}, {"id": 2}) for key in ("nick", "nickname"))
    verdicts, _ = run_evolve(tmp_path, ".jsonl", old, new, "node/json", "node/protobufjs")
    assert verdicts == both_directions("protobuf", SAFE) | {
        ("json", OLD_READS): {("silently wrong", "nickname")},
        ("json", NEW_READS): {("silently wrong", "nick")},
    }


@pytest.mark.parametrize(
    ("states", "fields", "outcome"),
    [
        (STATES, "string note = 2; State state = 3; string added = 4;", SAFE),
        (STATES, "string note = 4; State state = 3;", ("silently wrong", "note")),
        (
            "NEW = 0; SENT = 1; PAID = 2;",
            "string note = 2; State state = 3;",
            ("silently wrong", "state"),
        ),
    ],
)
def test_protobuf_matches_by_number_and_json_by_name(tmp_path, states, fields, outcome):
    old, new = (
        PROTO.format(STATES, "string note = 2; State state = 3;"),
        PROTO.format(states, fields),
    )
    verdicts, _ = run_evolve(tmp_path, ".proto", old, new, "node/json", "node/protobufjs")
    assert verdicts == both_directions("json", SAFE) | both_directions("protobuf", outcome)


@pytest.mark.parametrize(
    ("options", "outcome"), [({"default": "x"}, SAFE), ({}, ("error", "note"))]
)
def test_avro_needs_a_default_for_an_added_field(tmp_path, options, outcome):
    id_field, added = {"name": "id", "type": "int"}, {"name": "note", "type": "string", **options}
    verdicts, _ = run_evolve(
        tmp_path, ".avsc", record(id_field), record(id_field, added), "node/avsc"
    )
    assert verdicts == {("avro", OLD_READS): {SAFE}, ("avro", NEW_READS): {outcome}}


def test_mixing_a_schema_and_a_sample_is_rejected(tmp_path):
    (schema := tmp_path / "a.avsc").write_text(record())
    (sample := tmp_path / "b.jsonl").write_text(lines({"a": 1}))
    result = serdemark("evolve", schema, sample)
    assert result.returncode == 2 and "two .avsc files, or two samples" in result.stderr
