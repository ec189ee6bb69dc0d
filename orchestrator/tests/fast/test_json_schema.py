"""JSON Schema and OpenAPI: as `--schema`, in `source`, and in `evolve`."""

import json
from datetime import datetime
from typing import Annotated, Literal

import fastavro
import pydantic
import pytest

from serdemark.builder import schema_export
from serdemark.data import dataset
from serdemark.data.importers.importer import import_file
from serdemark.data.importers.protobuf.compiler import compile_root
from serdemark.data.schema import ANY, Array, Enum, Map, Optional, Ref, Scalar
from serdemark.errors import UserError
from serdemark.evolution import execution
from serdemark.spec import ImportOptions, RunSpec

STRING, INTEGER = {"type": "string"}, {"type": "integer"}
SPRINGDOC = """
openapi: 3.0.1
components:
  schemas:
    Owner:
      type: object
      required: [id, country, pets]
      properties:
        id: {type: integer, format: int32, readOnly: true}
        country: {type: string, enum: [NO, SE]}
        friend: {nullable: true, allOf: [{$ref: '#/components/schemas/Owner'}]}
        favourite: {$ref: '#/components/schemas/Pet'}
        pets:
          type: array
          items:
            oneOf: [{$ref: '#/components/schemas/Cat'}, {$ref: '#/components/schemas/Dog'}]
    Pet:
      type: object
      required: [kind]
      discriminator: {propertyName: kind}
      properties: {kind: {type: string}, name: {type: string}}
    Cat:
      allOf: [{$ref: '#/components/schemas/Pet'}, {properties: {lives: {type: integer}}}]
    Dog:
      allOf: [{$ref: '#/components/schemas/Pet'}, {properties: {barks: {type: boolean}}}]
"""


class Card(pydantic.BaseModel):
    method: Literal["card"]
    digits: str


class Transfer(pydantic.BaseModel):
    method: Literal["bank-transfer"]
    iban: str | None = None


class Invoice(pydantic.BaseModel):
    state: Literal["OPEN", "PAID"]
    size: Literal["x-small", "large"]
    due: datetime
    payment: Annotated[Card | Transfer, pydantic.Field(discriminator="method")]
    totals: dict[str, float]
    code: int | str
    parent: "Invoice | None" = None


INVOICE = {
    "state": "PAID",
    "size": "large",
    "due": "2024-05-01T10:00:00Z",
    "payment": {"method": "card", "digits": "4242"},
    "totals": {"EUR": 1.5},
    "code": 7,
}


def record(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def write(path, schema):
    path.write_text(schema if isinstance(schema, str) else json.dumps(schema))
    return path


@pytest.fixture
def read(tmp_path):
    def read(schema, *messages, **options):
        path = write(tmp_path / ("api.yaml" if isinstance(schema, str) else "item.json"), schema)
        data = write(tmp_path / "in.jsonl", "\n".join(map(json.dumps, messages)))
        return import_file(data, ImportOptions(schema=path, **options))

    return read


def types(schema, name):
    return {field.wire: field.type for field in schema.records[name]}


def test_a_pydantic_model_keeps_its_names_and_types(read, tmp_path):
    result = read(Invoice.model_json_schema(), INVOICE, INVOICE | {"parent": INVOICE})
    assert types(result.dataset.schema, "Invoice") == {
        "state": Enum("State", ("OPEN", "PAID")),
        "size": Scalar("string"),
        "due": Scalar("timestamp"),
        "payment": Ref("Payment"),
        "totals": Map(Scalar("float64")),
        "code": ANY,
        "parent": Optional(Ref("Invoice")),
    }
    notes = "\n".join(result.notes)
    assert "any JSON value: code." in notes and "carried as strings: size." in notes
    assert "JSON libraries" not in notes
    dataset.save(result.dataset, tmp_path / "saved")
    assert dataset.load(tmp_path / "saved").digest == result.dataset.digest
    proto, avsc = schema_export.write(result.dataset, "billing.v1", tmp_path)
    invoice = compile_root(proto, "billing.v1.Invoice", [])
    assert invoice.fields_by_name["state"].enum_type.values[1].name == "STATE_PAID"
    assert invoice.fields_by_name["code"].message_type.full_name == "google.protobuf.Value"
    [methods] = invoice.fields_by_name["payment"].message_type.oneofs
    assert {field.message_type.name for field in methods.fields} == {"Card", "Transfer"}
    assert fastavro.parse_schema(json.loads(avsc.read_text()))["name"] == "billing.v1.Invoice"


def test_springdocs_subtypes_are_a_union(read):
    cat, dog = {"kind": "Cat", "lives": 9}, {"kind": "Dog", "name": "Rex", "barks": True}
    owner = {"country": "NO", "friend": None, "favourite": dog, "pets": [cat, dog]}
    result = read(SPRINGDOC, owner, root="Owner")
    fields = types(result.dataset.schema, "Owner")
    assert fields["id"] == Optional(Scalar("int32")) and fields["friend"] == Optional(Ref("Owner"))
    assert fields["country"] == Enum("Country", ("NO", "SE"))
    [value] = result.dataset.form_for("protobuf").values
    assert value["pets"][0]["Cat"]["lives"] == 9 and value["favourite"]["Dog"]["barks"]
    with pytest.raises(UserError, match=r"line 1: pets\[0\].lives: 'nine' is not of type"):
        read(SPRINGDOC, owner | {"pets": [cat | {"lives": "nine"}]}, root="Owner")
    with pytest.raises(UserError, match="--root: Owner, Pet, Cat, Dog"):
        read(SPRINGDOC, owner)


def test_zods_spelling_of_unions_optionals_and_recursion(read):
    shapes = [record(["op", key], op=STRING | {"const": key}, **{key: INTEGER}) for key in "xy"]
    node = record(
        ["action", "labels"],
        action={"anyOf": [shape | {"additionalProperties": False} for shape in shapes]},
        note={"anyOf": [{"not": {}}, {"type": ["string", "null"]}]},
        labels={"type": "object", "propertyNames": STRING, "additionalProperties": STRING},
        children={"type": "array", "items": {"$ref": "#/definitions/Step"}},
    )
    draft = "http://json-schema.org/draft-07/schema#"
    schema = {"$schema": draft, "$ref": "#/definitions/Step", "definitions": {"Step": node}}
    result = read(schema, {"action": {"op": "y", "y": 1}, "labels": {}})
    assert types(result.dataset.schema, "Step") == {
        "action": Ref("Action"),
        "note": Optional(Scalar("string")),
        "labels": Map(Scalar("string")),
        "children": Optional(Array(Ref("Step"))),
    }
    assert result.dataset.form_for("avro").schema.records.keys() == {"Step", "Action", "X", "Y"}


def test_references_lead_to_local_files_only(read, tmp_path):
    address = "https://example.com/schemas/tag.json"
    write(tmp_path / "tag.json", {"$id": address, **record(text={"type": ["string", "null"]})})
    schema = record(
        "ab", a={"$ref": "tag.json"}, b={"type": "array", "items": {"$ref": "tag.json"}}
    )
    result = read(schema, {"a": {}, "b": [{"text": None}]})
    assert types(result.dataset.schema, "Item") == {"a": Ref("Tag"), "b": Array(Ref("Tag"))}
    assert "Tag" in read(record(a={"$ref": address}), {}).dataset.schema.records
    with pytest.raises(UserError, match="remote references are never fetched"):
        read(record(a={"$ref": "https://example.com/other.json"}), {})


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        (record(a={"$ref": "#/$defs/A"}), "leads nowhere"),
        (record(a={"type": "text"}), "not a valid schema"),
        (record(a={"type": "string", "pattern": "("}), "cannot be used"),
        (record(a=5), "not a valid schema"),
        ("openapi: [", "Fix the YAML"),
        (record("a", a=STRING), "line 1: the top level: 'a' is a required property"),
    ],
)
def test_a_bad_schema_or_message_is_reported(read, schema, message):
    with pytest.raises(UserError, match=message):
        read(schema, {})


def test_what_the_schema_tolerates_is_carried_unchanged(read):
    message = {"at": "2024-05-01T10:00:00+02:00", "extra": [1]}
    result = read(record(at=STRING | {"format": "date-time"}), message)
    assert result.dataset.values == (message,)
    assert "Not in the schema, so carried as any JSON value: extra." in result.notes
    with pytest.raises(UserError, match="keys that look like data"):
        read(record(a=STRING), {"ann@example.org": 1})


def test_a_pattern_may_use_javascripts_syntax(read):
    schema = record(a=STRING | {"pattern": r"^(?<word>\p{L}+)$"})
    assert read(schema, {"a": "Zoë"}).dataset.values == ({"a": "Zoë"},)
    with pytest.raises(UserError, match="line 2: a: '1' does not match"):
        read(schema, {}, {"a": "1"})


def tagged(*tags):
    return {"oneOf": [record(["kind"], kind={"const": tag}) for tag in tags]}


def nullable(schema):
    return {"anyOf": [schema, {"type": "null"}]}


CLOSED = {"additionalProperties": False}


@pytest.mark.parametrize(
    ("old", "new", "new_reads_old", "old_reads_new"),
    [
        (record(), record(), "safe", "safe"),
        (record(a=STRING), record(a=STRING, b=INTEGER), "safe", "safe"),
        (record(a=STRING) | CLOSED, record(a=STRING, b=INTEGER) | CLOSED, "safe", "error"),
        (record(a=STRING), record("a", a=STRING), "error", "safe"),
        (INTEGER, {"type": "number"}, "safe", "error"),
        (STRING, nullable(STRING), "safe", "error"),
        (nullable(record(a=INTEGER)), nullable(record(a=STRING)), "error", "error"),
        ({"enum": ["A", "B"]}, {"enum": ["A", "B", "C"]}, "safe", "error"),
        (STRING, {"enum": ["A"]}, "error", "safe"),
        (INTEGER | {"maximum": 9}, INTEGER | {"exclusiveMaximum": 9}, "error", "safe"),
        (INTEGER | {"maximum": 9}, INTEGER | {"exclusiveMaximum": 10}, "safe", "safe"),
        (STRING, STRING | {"maxLength": 500}, "error", "safe"),
        ({"type": "array"}, {"type": "array", "maxItems": 3}, "error", "safe"),
        ({"type": "array"}, {"type": "array", "uniqueItems": True}, "error", "safe"),
        (STRING | {"pattern": "^A{2}$"}, STRING | {"pattern": "^A{2,3}$"}, "not tried", "error"),
        (INTEGER | {"format": "int32"}, INTEGER | {"format": "int64"}, "safe", "not tried"),
        (STRING, STRING | {"not": {"const": "admin"}}, "not tried", "safe"),
        (tagged("a", "b"), tagged("a", "b", "c"), "safe", "error"),
        (INTEGER, {"oneOf": [INTEGER, {"const": 77}]}, "not tried", "safe"),
        ({"additionalProperties": INTEGER}, {"additionalProperties": STRING}, "error", "error"),
        (record(a={"default": 1}), record(a={"default": 2}), "silently wrong", "silently wrong"),
    ],
)
def test_the_reference_verdict(tmp_path, old, new, new_reads_old, old_reads_new):
    paths = [
        write(
            tmp_path / name, record(["code", "x"], code=STRING | {"pattern": "^\\d{3}$"}, x=schema)
        )
        for name, schema in (("old.json", old), ("new.json", new))
    ]
    assert verdicts(*paths) == [old_reads_new, new_reads_old]


def test_a_change_inside_a_subtype_is_found(tmp_path):
    changed = SPRINGDOC.replace("lives: {type: integer}", "lives: {type: number}")
    paths = write(tmp_path / "old.yaml", SPRINGDOC), write(tmp_path / "new.yaml", changed)
    assert verdicts(*paths, root="Owner") == ["error", "safe"]
    assert verdicts(*paths, root="Pet") == ["error", "safe"]


def verdicts(old, new, **options):
    only_reference = execution.EvolveOptions(reference_only=True)
    evolution = execution.evolve(old, new, RunSpec(**options), only_reference, print)
    return [rollout.verdict for rollout in evolution.rollouts]
