"""Payloads must serialize to the same JSON, Protobuf and Avro as the user's own data."""

import io
import json
import random
from pathlib import Path

import fastavro
import pytest
from google.protobuf import json_format, struct_pb2

import fuzz
import harness
import references
from serdemark.data import avsc, dataset
from serdemark.data.importers.importer import import_file
from serdemark.data.lowering import UnrepresentableError
from serdemark.data.schema import ANY, Alternative, Map
from serdemark.errors import UserError
from serdemark.runner import output_checks
from serdemark.runner.benchmark import payload_for
from serdemark.runner.verification import LossyError
from serdemark.spec import ImportOptions

PAYLOADS = Path(__file__).parents[1] / "data" / "payloads"
PUBLIC_DATA = Path(__file__).parents[4] / "shared" / "data"
ORDER = PAYLOADS / "protos" / "shop" / "v1" / "order.proto"
SECOND_ORDER = "0a02623210c8011a080a0355534410f3032a00"
needs_public_data = pytest.mark.skipif(not PUBLIC_DATA.exists(), reason="../shared/data is absent")


def imported(path, **options):
    return import_file(PAYLOADS / path, ImportOptions(**options))


def import_documents(tmp_path, documents, **options):
    (tmp_path / "in.jsonl").write_text(
        "".join(json.dumps(document) + "\n" for document in documents)
    )
    return imported(tmp_path / "in.jsonl", **options)


def parsed_lines(path):
    return [json.loads(line) for line in (PAYLOADS / path).read_text().splitlines()]


@pytest.mark.parametrize(
    "name", ["date-only", "not-dates", "odd-keys", "mixed-array", "row-arrays", "shapes"]
)
def test_json_output_equals_the_input_file(name):
    text = (PAYLOADS / f"{name}.json").read_text().strip()
    assert references.as_json(imported(f"{name}.json").dataset) == [text]


def test_only_a_time_in_utc_is_a_timestamp():
    data = imported("offset.json").dataset
    assert data.values == ({"at": "2024-05-01T12:00:00+02:00", "seen": 1714557600120},)


@needs_public_data
def test_public_documents_are_unchanged():
    for path in (PUBLIC_DATA / "documents").iterdir():
        [text] = references.as_json(imported(path).dataset)
        assert json.loads(text) == json.loads(path.read_text()), path.name


def test_events_are_one_record_in_json_and_a_union_elsewhere(tmp_path):
    result = imported("events.jsonl")
    texts = references.as_json(result.dataset)
    assert list(map(json.loads, texts)) == parsed_lines("events.jsonl")
    assert round(sum(map(len, texts)) / len(texts), 1) == 192.1
    assert "The shape of data follows type, so it is a union of 3 shapes" in "".join(result.notes)
    schema = result.dataset.form_for("avro").schema
    fields = {field.wire: field for field in schema.records[schema.root]}
    assert fields["metadata"].type == Map(ANY) and not {"type", "data"} & fields.keys()
    assert {key for key in fields if isinstance(fields[key], Alternative)} == {
        "paid",
        "placed",
        "shipped",
    }
    assert result.dataset.payload(format_name="kryo").has_unions_as_fields
    assert not imported("events.jsonl", as_record=["."]).dataset.forms
    dataset.save(result.dataset, tmp_path / "out")
    assert dataset.load(tmp_path / "out").digest == result.dataset.digest


def test_a_field_that_is_merely_optional_makes_no_union(tmp_path):
    messages = [
        {"type": "ab"[index % 2], **({"note": "x"} if index % 3 else {})} for index in range(12)
    ]
    assert not import_documents(tmp_path, messages).dataset.forms


def _differs_only_in_nulls(first, second):
    if isinstance(first, dict) and isinstance(second, dict):
        return all(
            _differs_only_in_nulls(first.get(key), second.get(key)) for key in first | second
        )
    if isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        return all(map(_differs_only_in_nulls, first, second))
    return first == second and isinstance(first, bool) == isinstance(second, bool)


@pytest.mark.parametrize("seed", range(150))
def test_random_json_is_unchanged_or_the_notes_report_the_change(tmp_path, seed):
    rng = random.Random(seed)
    documents = [fuzz.document(rng) for _ in range(rng.choice([1, 2, 8]))]
    result = import_documents(tmp_path, documents, select=".")
    notes = "\n".join(result.notes)
    serialized = [json.loads(text) for text in references.as_json(result.dataset)]
    serialized = (
        [document["items"] for document in serialized]
        if "it is wrapped in one" in notes
        else serialized
    )
    assert _differs_only_in_nulls(serialized, documents)
    assert (serialized != documents) == ("Both null and absent" in notes)
    assert len(references.as_avro(result.dataset)) == len(documents)


def test_any_maps_to_protobuf_value_without_rounding_integers(tmp_path):
    values = [None, 1.5, "a", True, [1, {"k": None}], {}]
    data = import_documents(tmp_path, [{"a": value} for value in values]).dataset
    decoded = (struct_pb2.Value.FromString(output[2:]) for output in references.as_protobuf(data))
    assert list(map(json_format.MessageToDict, decoded)) == values
    with pytest.raises(UnrepresentableError, match="--as-text"):
        import_documents(tmp_path, [{"a": [2**60 + 1, "b"]}]).dataset.payload(
            format_name="protobuf"
        )


@pytest.mark.parametrize(
    ("library_id", "number", "is_unsupported"),
    [
        ("node/cbor-x", 2**60 + 1, True),
        ("node/cbor-x", 2**53, False),
        ("go/json", 2**60 + 1, False),
    ],
)
def test_no_library_is_blamed_for_what_its_worker_would_round(
    tmp_path, library_id, number, is_unsupported
):
    data = import_documents(tmp_path, [{"id": 2**60 + 1, "a": [{"k": [number]}, "b"]}]).dataset
    _, reason = payload_for(*harness.lookup(library_id), data, 1, "whole")
    assert ".a); --as-text" in reason if is_unsupported else reason is None


def test_a_proto_adds_nothing_to_the_json():
    data = imported("setting.json", schema=PAYLOADS / "setting.proto").dataset
    assert references.as_json(data) == ['{"textValue":"a"}']
    assert references.as_protobuf(data) == [b"\n\x01a"]


def test_a_user_proto_writes_and_reads_the_original_bytes(tmp_path):
    result = imported("order.jsonl", schema=ORDER)
    outputs = references.as_protobuf(result.dataset)
    assert len(outputs[0]) == 79 and outputs[1].hex() == SECOND_ORDER
    assert "without the quotes: total.cents." in "\n".join(result.notes)
    payload = result.dataset.payload(1, "each", "protobuf")
    output_checks.verify_user_schema(payload, outputs)
    renumbered = bytes.fromhex(SECOND_ORDER.replace("10c801", "1002"))
    with pytest.raises(LossyError, match="state: gave 200, got back 2 when read by your schema"):
        output_checks.verify_user_schema(payload, [outputs[0], renumbered])

    (folder := tmp_path / "folder").mkdir()
    for number, output in enumerate(outputs):
        (folder / f"{number}.bin").write_bytes(output)
    (tmp_path / "all.bin").write_bytes(
        b"".join(bytes([len(output)]) + output for output in outputs)
    )
    for path in (folder, tmp_path / "all.bin"):
        assert references.as_protobuf(imported(path, schema=ORDER).dataset) == outputs
    assert references.as_protobuf(imported(folder / "1.bin", schema=ORDER).dataset) == outputs[1:]
    with pytest.raises(UserError, match="have fields that Setting lacks"):
        imported(folder, schema=PAYLOADS / "setting.proto")


def test_a_proto_resolves_imports_and_supports_any(tmp_path):
    schema = tmp_path / "call.proto"
    schema.write_text(
        'syntax = "proto3"; import "google/api/annotations.proto"; import "shop/v1/money.proto";'
        'import "google/protobuf/any.proto"; message Call { google.protobuf.Any detail = 1; }'
    )
    call = {"detail": {"@type": "types/shop.v1.Money", "currency": "EUR"}}
    with pytest.raises(UserError, match=r"money\.proto.*--proto-path"):
        import_documents(tmp_path, [call], schema=schema)
    data = import_documents(
        tmp_path, [call], schema=schema, proto_path=[PAYLOADS / "protos"]
    ).dataset
    assert json.loads(references.as_json(data)[0]) == call
    assert references.as_protobuf(data) == [b"\n\x1c\n\x13types/shop.v1.Money\x12\x05\n\x03EUR"]


@needs_public_data
def test_opentelemetry_bytes_are_hex():
    trace = PUBLIC_DATA / "otlp" / "trace.json"
    schema = PUBLIC_DATA / "otlp" / "opentelemetry" / "proto" / "trace" / "v1" / "trace.proto"
    assert "give --hex-bytes" in "".join(imported(trace, schema=schema).notes)
    data = imported(trace, schema=schema, hex_bytes=True).dataset
    assert list(map(len, references.as_protobuf(data))) == [214]
    assert list(map(len, references.as_json(data))) == [577 - 4]  # Two numbers lose their quotes.


def stored_records(path):
    with path.open("rb") as file:
        return b"".join(block.bytes_.getvalue() for block in fastavro.block_reader(file))


def test_an_avro_file_reproduces_its_bytes():
    data = imported("payments.avro").dataset
    outputs = references.as_avro(data)
    assert list(map(len, outputs)) == [62, 57, 68]
    assert b"".join(outputs) == stored_records(PAYLOADS / "payments.avro")
    output_checks.verify_user_schema(data.payload(1, "each", "avro"), outputs)
    with pytest.raises(LossyError, match="bytes for your schema"):
        output_checks.verify_user_schema(
            data.payload(1, "each", "avro"), [output + b"\0" for output in outputs]
        )


@needs_public_data
def test_the_avro_projects_test_files(tmp_path):
    path = PUBLIC_DATA / "avro" / "with-union.avro"
    assert b"".join(references.as_avro(imported(path).dataset)) == stored_records(path)
    schema = json.loads((PUBLIC_DATA / "avro" / "interop.avsc").read_text())
    node = {"label": "a", "children": [{"label": "b", "children": []}]}
    scalars = [1, 2, "s", True, 1.5, 2.5, b"\xff", None]
    values = [*scalars, [1.0], {"k": {"label": "v"}}, [b"a"], "B", bytes(16), node]
    record = dict(zip((field["name"] for field in schema["fields"]), values, strict=True))
    with (path := tmp_path / "interop.avro").open("wb") as file:
        fastavro.writer(file, schema, [record])
    assert references.as_avro(imported(path).dataset) == [stored_records(path)]


SCHEMA_WITH_DEFAULT = {
    "type": "record",
    "name": "R",
    "fields": [{"name": "b", "type": "bytes", "default": "\xff\0"}],
}


@pytest.mark.parametrize(
    ("schema", "value", "datum"),
    [
        ({"type": "array", "items": "long"}, [1, 2], [1, 2]),
        (["int", "string"], {"string": "a"}, "a"),
        (["string", "null"], None, None),
        (SCHEMA_WITH_DEFAULT, {}, {"b": b"\xff\0"}),
    ],
)
def test_an_avsc_follows_the_specification(tmp_path, schema, value, datum):
    (tmp_path / "s.avsc").write_text(json.dumps(schema))
    fastavro.schemaless_writer(expected := io.BytesIO(), schema, datum)
    data = import_documents(tmp_path, [value], schema=tmp_path / "s.avsc").dataset
    assert references.as_avro(data) == [expected.getvalue()]
    output_checks.verify_user_schema(data.payload(1, "each", "avro"), [expected.getvalue()])


@pytest.mark.parametrize("seed", range(30))
def test_a_random_rich_schema_survives_rendering_and_parsing(seed):
    schema = fuzz.rich_dataset(seed).schema
    assert avsc.parse(avsc.render(schema)) == schema.rooted_at(schema.root)


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ('{"seen":"2024-05-01T10:00:00.12+00:00","at":"2024-05-01T12:00:00+02:00"}', ""),
        (
            '{"seen":"2024-05-01T12:00:00.12+02:00","at":"2024-05-01T12:00:00+02:00"}',
            "It writes another value for seen.",
        ),
        ('{"at":"2024-05-01T12:00:00+02:00"}', "It leaves out seen."),
        (
            '{"at":"2024-05-01T12:00:00+02:00","seen":"2024-05-01T10:00:00.12Z","$type":"R"}',
            "It adds $type.",
        ),
    ],
)
def test_a_different_json_document_is_detected(output, message):
    payload = imported("offset.json").dataset.payload(format_name="json")
    assert output_checks.json_mismatch("json", payload, [output.encode()]) == message
