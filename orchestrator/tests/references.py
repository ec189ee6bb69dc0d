"""Encode a payload with Protobuf's and Avro's own Python libraries, with no worker."""

import io
import json
import tempfile
from pathlib import Path

import fastavro
from google.protobuf import message_factory

from serdemark.builder import generate, manifest
from serdemark.builder.view import SchemaView
from serdemark.data.importers.protobuf.compiler import compile_root
from serdemark.data.json_mapping import to_json
from serdemark.data.schema import Ref


def as_json(dataset):
    payload = dataset.payload(1, dataset.usual_mode, "json")
    documents = (to_json(payload.schema, Ref(payload.schema.root), own) for own in payload.values)
    return [json.dumps(own, separators=(",", ":"), ensure_ascii=False) for own in documents]


def as_avro(dataset):
    payload = dataset.payload(1, dataset.usual_mode, "avro")
    view = SchemaView(payload.schema, [])
    schema, outputs = fastavro.parse_schema(view.avro()), []
    for value in payload.values:
        fastavro.schemaless_writer(output := io.BytesIO(), schema, _datum(view.root, value))
        outputs.append(output.getvalue())
    return outputs


def _datum(view, value):
    if value is None or not (view.inner or view.fields):
        return value
    if view.is_union:
        [chosen] = (field for field in view.fields if value[field.wire] is not None)
        return chosen.type.inner.avro_name, _datum(chosen.type, value[chosen.wire])
    if view.fields:
        return {field.avro: _datum(field.type, value[field.wire]) for field in view.fields}
    if view.kind == "map":
        return {key: _datum(view.inner, item) for key, item in value.items()}
    if view.kind == "array":
        return [_datum(view.inner, item) for item in value]
    return _datum(view.inner, value)


def as_protobuf(dataset):
    """It takes no timestamp and no enum, which the wire form of a user's schema never has."""
    payload = dataset.payload(1, dataset.usual_mode, "protobuf", has_unions=True)
    worker = manifest.load(generate.paths.WORKERS / "python")
    view = generate.view(worker, payload.schema)
    with tempfile.TemporaryDirectory() as folder:
        generate.lay_out(worker, payload.schema, [], {"other": None}, Path(folder))
        root = compile_root(Path(folder, "formats", "dataset.proto"), view.root.name, [])
    make = message_factory.GetMessageClass(root)
    return [make(**_arguments(view.root, value)).SerializeToString() for value in payload.values]


def _arguments(view, value):
    def inside(item):
        held = _arguments(view.inner, item)
        return {"value": held} if view.boxes_inner else held

    match view.kind:
        case _ if value is None:
            return None
        case "record":
            return {field.snake: _arguments(field.type, value[field.wire]) for field in view.fields}
        case "map":
            return {key: inside(item) for key, item in value.items()}
        case "array":
            return list(map(inside, value))
        case "optional":
            return inside(value)
    return value
