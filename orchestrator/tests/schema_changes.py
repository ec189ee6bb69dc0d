"""Schema changes, each with the verdicts that its format's specification implies."""

import json
from typing import NamedTuple

OLD_READS, NEW_READS = "old code reads new data", "new code reads old data"
SAFE, ERROR, WRONG, NOT_TRIED = "safe", "error", "silently wrong", "not tried"


class SchemaChange(NamedTuple):
    suffix: str
    old: str
    new: str
    new_reads_old: str
    old_reads_new: str

    def save(self, folder):
        paths = [folder / f"{name}{self.suffix}" for name in ("old", "new")]
        for path, text in zip(paths, (self.old, self.new), strict=True):
            path.write_text(text)
        return paths


def proto(old, new, *verdicts, syntax="proto3"):
    texts = (
        f'syntax = "{syntax}"; package shop; message Order {{ {body} }}' for body in (old, new)
    )
    return SchemaChange(".proto", *texts, *verdicts)


def proto2(old, new, *verdicts):
    return proto(old, new, *verdicts, syntax="proto2")


def record(name, *fields, **options):
    return {"type": "record", "name": name, "fields": fields, **options}


def avro_fields(old, new, *verdicts):
    first = {"name": "id", "type": "int"}
    texts = (json.dumps(record("Order", first, *fields)) for fields in (old, new))
    return SchemaChange(".avsc", *texts, *verdicts)


def avro_type(old, new, *verdicts):
    return avro_fields(*([{"name": "value", "type": type_}] for type_ in (old, new)), *verdicts)


def avro_added(type_, *verdicts, **options):
    return avro_fields([], [{"name": "value", "type": type_, **options}], *verdicts)


def decimal(precision, scale):
    return {"type": "bytes", "logicalType": "decimal", "precision": precision, "scale": scale}


def enum(symbols, **options):
    return {"type": "enum", "name": "Tier", "symbols": symbols.split(), **options}


def timestamp(unit):
    return {"type": "long", "logicalType": f"timestamp-{unit}"}


_CARD = {"name": "digits", "type": "string"}
_NOTE = {"name": "note", "type": ["null", "string"], "default": None}
_CASH = record("Cash", {"name": "cents", "type": "int"})
_TIER = "enum Tier {{ {} }} optional Tier tier = 1;"
_NAN = "optional double a = 1 [default = nan];"
_LINE, _USER = "message Line { int32 a = 1; }", "message User { int32 age = 1; }"
_TIME = 'syntax = "proto3"; import "google/protobuf/{}.proto";'
_TIME += "message Order {{ google.protobuf.{} time = 1; }}"

CHANGES = {
    "field added": proto("int32 id = 1;", "int32 id = 1; string note = 2;", SAFE, SAFE),
    "numbers swapped": proto(
        "bool paid = 1; bool sent = 2;", "bool paid = 2; bool sent = 1;", WRONG, WRONG
    ),
    "nested numbers swapped": proto(
        "message Line { int32 a = 1; int32 b = 2; } map<string, Line> lines = 1;",
        "message Line { int32 a = 2; int32 b = 1; } map<string, Line> lines = 1;",
        WRONG,
        WRONG,
    ),
    "renumbered": proto("string note = 1;", "string note = 2;", WRONG, WRONG),
    "number reused": proto("string telex = 1;", "int64 score = 1;", WRONG, WRONG),
    "reserved number used": proto(
        "reserved 2; bool a = 1;", "bool a = 1; bool b = 2;", WRONG, WRONG
    ),
    "bytes to string": proto("bytes value = 1;", "string value = 1;", ERROR, SAFE),
    "map to entries": proto(
        "map<string, int32> value = 1;",
        "message Pair { string key = 1; int32 value = 2; } repeated Pair value = 1;",
        SAFE,
        WRONG,
    ),
    "renamed and widened": proto("int32 n = 1;", "int64 count = 1;", SAFE, WRONG),
    "made repeated": proto("string tag = 1;", "repeated string tag = 1;", SAFE, WRONG),
    "case added": proto(
        "oneof by { string card = 1; }",
        "oneof by { string card = 1; int32 cash = 2; }",
        SAFE,
        WRONG,
    ),
    "open enum extended": proto(_TIER.format("A = 0;"), _TIER.format("A = 0; B = 1;"), SAFE, SAFE),
    "symbols swapped": proto(
        _TIER.format("A = 0; B = 1; C = 2;"), _TIER.format("A = 0; C = 1; B = 2;"), WRONG, WRONG
    ),
    "closed enum extended": proto2(
        _TIER.format("A = 0;"), _TIER.format("A = 0; B = 1;"), SAFE, WRONG
    ),
    "required added": proto2(
        "optional int32 id = 1;", "optional int32 id = 1; required bool paid = 2;", ERROR, SAFE
    ),
    "required to optional": proto2("required int32 id = 1;", "optional int32 id = 1;", SAFE, ERROR),
    "default changed": proto2(
        *(f"optional int32 n = 1 [default = {n}];" for n in (1, 2)), WRONG, WRONG
    ),
    "default of NaN kept": proto2(_NAN, f"{_NAN} optional bool b = 2;", SAFE, SAFE),
    "message to bytes": proto(f"{_LINE} Line line = 1;", "bytes line = 1;", SAFE, ERROR),
    "unused message changed": proto(_LINE, "message Line { string a = 1; }", WRONG, WRONG),
    "another message type": proto(
        f"{_LINE} {_USER} Line of = 1;", f"{_LINE} {_USER} User of = 1;", WRONG, WRONG
    ),
    "instant to duration": SchemaChange(
        ".proto",
        _TIME.format("timestamp", "Timestamp"),
        _TIME.format("duration", "Duration"),
        WRONG,
        WRONG,
    ),
    "decimal scale": avro_type(decimal(9, 2), decimal(9, 3), WRONG, WRONG),
    "decimal precision": avro_type(decimal(9, 2), decimal(12, 2), ERROR, ERROR),
    "symbol added with a default": avro_type(
        enum("OTHER A", default="OTHER"), enum("OTHER A B", default="OTHER"), SAFE, SAFE
    ),
    "symbol added": avro_type(enum("A"), enum("A B"), SAFE, ERROR),
    "record renamed with an alias": avro_type(
        ["null", record("Card", _CARD)],
        ["null", record("Token", _CARD, aliases=["Card"])],
        SAFE,
        ERROR,
    ),
    "string to union": avro_type("string", ["string", "int"], SAFE, ERROR),
    "union to long": avro_type(["int", "long"], "long", SAFE, SAFE),
    "lossy branch put first": avro_type(
        ["null", "long"], ["null", "double", "long"], NOT_TRIED, ERROR
    ),
    "lossy branch kept first": avro_type(
        ["double", "long"], ["double", "long", "null"], SAFE, ERROR
    ),
    "field renamed with an alias": avro_fields(
        [{"name": "a", "type": "int", "default": 0}],
        [{"name": "b", "type": "int", "default": 0, "aliases": ["a"]}],
        SAFE,
        WRONG,
    ),
    "long to double": avro_type("long", "double", WRONG, ERROR),
    "added with no default": avro_added("string", ERROR, SAFE),
    "added float": avro_added("float", SAFE, SAFE, default=0.3),
    "added union": avro_added(["int", "string"], SAFE, SAFE, default=7),
    "millis to micros": avro_type(timestamp("millis"), timestamp("micros"), NOT_TRIED, NOT_TRIED),
    "branch extended": avro_type(
        [_CASH, record("Card", _CARD)], [_CASH, record("Card", _CARD, _NOTE)], SAFE, SAFE
    ),
}
