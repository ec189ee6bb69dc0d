"""Values that come with a schema: Avro files, and `--schema`."""

import json

import fastavro
import pytest

from serdemark.data.importers.importer import import_file
from serdemark.data.schema import Array, Enum, Map, Optional, Scalar
from serdemark.errors import UserError
from serdemark.spec import ImportOptions

AVSC = {
    "type": "record",
    "name": "shop.Order",
    "fields": [
        {"name": "id", "type": "long"},
        {"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
        {"name": "note", "type": ["null", "string"]},
        {"name": "tag", "type": {"type": "fixed", "name": "Tag", "size": 2}},
        {"name": "count", "type": "int", "default": 1},
    ],
}
ORDER = {"id": 2**60 + 1, "at": 1500, "note": "é", "tag": b"\x00\xff", "count": 1}
PROTO = """
syntax = "proto3";
import "google/protobuf/timestamp.proto";
enum State { NEW = 0; PAID = 5; }
message Line { sint32 unit_count = 3; }
message Order {
  int64 order_id = 7;
  State state = 2;
  repeated Line lines = 4;
  map<int32, bytes> blobs = 5;
  google.protobuf.Timestamp at = 6;
  oneof payer { string card = 8; string bank = 9; }
}
"""


def import_with_schema(tmp_path, name, schema, value, **options):
    (tmp_path / name).write_text(schema)
    (tmp_path / "in.json").write_text(json.dumps(value))
    return import_file(
        tmp_path / "in.json", ImportOptions(schema=tmp_path / name, **options)
    ).dataset


@pytest.mark.parametrize("codec", ["null", "deflate", "snappy", "zstandard"])
def test_an_avro_file_is_a_set_of_messages(tmp_path, codec):
    path = tmp_path / "orders.avro"
    with path.open("wb") as file:
        fastavro.writer(file, AVSC, [ORDER, {**ORDER, "note": None}], codec=codec)
    dataset = import_file(path, ImportOptions()).dataset
    assert dataset.messages and dataset.values == (ORDER, {**ORDER, "note": None})
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(UserError, match="cannot be read"):
        import_file(path, ImportOptions())


@pytest.mark.parametrize("note", ["é", {"string": "é"}])
def test_an_avsc_gives_json_values_their_types(tmp_path, note):
    value = {"id": ORDER["id"], "at": 1500, "note": note, "tag": "AP8="}
    assert import_with_schema(tmp_path, "s.avsc", json.dumps(AVSC), value).values == (ORDER,)
    with pytest.raises(UserError, match=r'id is "7", but the schema requires a long'):
        import_with_schema(tmp_path, "s.avsc", json.dumps(AVSC), {**value, "id": "7"})


def test_a_proto_keeps_its_field_numbers_and_the_documents_keys(tmp_path):
    value = {
        "orderId": str(2**60 + 1),
        "state": "PAID",
        "lines": [{"unit_count": -2}, {}],
        "blobs": {"4": "AP8="},
        "at": "1970-01-01T00:00:01.000001Z",
        "card": "x",
    }
    dataset = import_with_schema(tmp_path, "s.proto", PROTO, value)
    assert dataset.values[0] == {
        **value,
        "orderId": 2**60 + 1,
        "lines": [{"unit_count": -2}, {"unit_count": None}],
        "blobs": {"4": b"\x00\xff"},
        "at": 1_000_001,
        "bank": None,
    }
    fields = {field.number: field.type for field in dataset.schema.records["Order"]}
    assert fields[7] == Scalar("int64", big=True) and fields[2] == Enum("State", ("NEW", "PAID"))
    assert fields[5] == Map(Scalar("bytes")) and isinstance(fields[4], Array)
    assert fields[9] == Optional(Scalar("string"))
    on_wire = dataset.form_for("protobuf")
    assert on_wire.schema.records["Line"][0].type == Scalar("int32", proto_kind="zigzag")
    assert on_wire.values[0]["state"] == 5
    assert on_wire.values[0]["blobs"] == [{"key": 4, "value": b"\x00\xff"}]


@pytest.mark.parametrize(
    ("schema", "value", "message"),
    [
        (PROTO + "message Other { int32 a = 1; }", {}, "--root: Line, Order, Other"),
        (PROTO + "message {", {}, r"s\.proto:14:9"),
        (PROTO, {"nothing": 1}, 'no field named "nothing"'),
    ],
)
def test_proto_errors_are_reported(tmp_path, schema, value, message):
    with pytest.raises(UserError, match=message):
        import_with_schema(tmp_path, "s.proto", schema, value)
