"""`evolve`, with real libraries, on changes whose outcome each format's specification gives."""

import json

import pytest

from commands import serdemark

OLD_READS, NEW_READS = "old code reads new data", "new code reads old data"
SAFE = ("safe", "")
PROTO = 'syntax = "proto3"; enum State {{ {} }} message Order {{ int32 id = 1; {} }}'
STATES = "NEW = 0; PAID = 1; SENT = 2;"


def evolved(tmp_path, suffix, old, new, *libraries):
    """Return the verdicts and their fields, by format and direction, and then all the rows."""
    paths = [tmp_path / f"{name}{suffix}" for name in ("old", "new")]
    for path, text in zip(paths, (old, new), strict=True):
        path.write_text(text)
    chosen = [f"--library={name}" for name in libraries]
    done = serdemark("evolve", *paths, *chosen, "--format", "json")
    assert done.returncode == 0, done.stderr
    found, rows = {}, json.loads(done.stdout)
    for row in rows:
        key = row["format"], row["direction"]
        found.setdefault(key, set()).add((row["verdict"], row["field"]))
    return found, rows


def both_ways(format_name, outcome):
    return {(format_name, direction): {outcome} for direction in (OLD_READS, NEW_READS)}


def lines(*documents):
    return "".join(json.dumps(own) + "\n" for own in documents)


def record(*fields):
    return json.dumps({"type": "record", "name": "R", "fields": fields})


def test_an_added_optional_field_is_safe_and_avro_needs_the_writers_schema(tmp_path):
    old = lines({"id": 1, "name": "a"}, {"id": 2, "name": "b"})
    new = lines({"id": 1, "note": "x", "name": "a"}, {"id": 2, "name": "b"})
    libraries = ("node/json", "node/protobufjs", "node/avsc", "python/json")
    found, rows = evolved(tmp_path, ".jsonl", old, new, *libraries)
    assert found == both_ways("json", SAFE) | both_ways("protobuf", SAFE) | both_ways("avro", SAFE)
    assert len(rows) == 2 * (4 + 1 + 1)
    assert {row["format"] for row in rows if row["needs_writer_schema"]} == {"avro"}


def test_a_renamed_optional_key_is_silently_wrong_in_json(tmp_path):
    old, new = (lines({"id": 1, key: "a"}, {"id": 2}) for key in ("nick", "nickname"))
    found, _ = evolved(tmp_path, ".jsonl", old, new, "node/json", "node/protobufjs")
    assert found == both_ways("protobuf", SAFE) | {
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
def test_protobuf_goes_by_numbers_and_json_by_names(tmp_path, states, fields, outcome):
    old, new = (
        PROTO.format(STATES, "string note = 2; State state = 3;"),
        PROTO.format(states, fields),
    )
    found, _ = evolved(tmp_path, ".proto", old, new, "node/json", "node/protobufjs")
    assert found == both_ways("json", SAFE) | both_ways("protobuf", outcome)


@pytest.mark.parametrize(("more", "outcome"), [({"default": "x"}, SAFE), ({}, ("error", "note"))])
def test_avro_needs_a_default_for_an_added_field(tmp_path, more, outcome):
    kept, added = {"name": "id", "type": "int"}, {"name": "note", "type": "string", **more}
    found, _ = evolved(tmp_path, ".avsc", record(kept), record(kept, added), "node/avsc")
    assert found == {("avro", OLD_READS): {SAFE}, ("avro", NEW_READS): {outcome}}


def test_a_schema_beside_a_sample_is_refused(tmp_path):
    (schema := tmp_path / "a.avsc").write_text(record())
    (sample := tmp_path / "b.jsonl").write_text(lines({"a": 1}))
    done = serdemark("evolve", schema, sample)
    assert done.returncode == 2 and "two .avsc files, or two samples" in done.stderr
