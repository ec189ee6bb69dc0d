"""Encode a payload with the reference Python libraries for JSON, Avro and Protobuf."""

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
    payload = dataset.payload(1, dataset.default_mode, "json")
    documents = (
        to_json(payload.schema, Ref(payload.schema.root), value) for value in payload.values
    )
    return [
        json.dumps(document, separators=(",", ":"), ensure_ascii=False) for document in documents
    ]


def as_avro(dataset):
    payload = dataset.payload(1, dataset.default_mode, "avro")
    view = SchemaView(payload.schema, [])
    schema, outputs = fastavro.parse_schema(view.avro()), []
    for value in payload.values:
        fastavro.schemaless_writer(output := io.BytesIO(), schema, _avro_datum(view.root, value))
        outputs.append(output.getvalue())
    return outputs


def _avro_datum(view, value):
    if value is None or not (view.inner or view.fields):
        return value
    if view.is_union:
        [branch] = (field for field in view.fields if value[field.wire] is not None)
        return branch.type.inner.avro_name, _avro_datum(branch.type, value[branch.wire])
    if view.fields:
        return {field.avro: _avro_datum(field.type, value[field.wire]) for field in view.fields}
    if view.kind == "map":
        return {key: _avro_datum(view.inner, item) for key, item in value.items()}
    if view.kind == "array":
        return [_avro_datum(view.inner, item) for item in value]
    return _avro_datum(view.inner, value)


def as_protobuf(dataset):
    """Encode with Protobuf. Timestamps and enums, which no wire form has, are unsupported."""
    payload = dataset.payload(1, dataset.default_mode, "protobuf", has_unions=True)
    worker = manifest.load(generate.paths.WORKERS / "python")
    view = generate.view(worker, payload.schema)
    with tempfile.TemporaryDirectory() as folder:
        generate.write_sources(worker, payload.schema, [], {"other": None}, Path(folder))
        root = compile_root(Path(folder, "formats", "dataset.proto"), view.root.name, [])
    message_class = message_factory.GetMessageClass(root)
    return [
        message_class(**_protobuf_arguments(view.root, value)).SerializeToString()
        for value in payload.values
    ]


def _protobuf_arguments(view, value):
    def convert_inner(item):
        converted = _protobuf_arguments(view.inner, item)
        return {"value": converted} if view.boxes_inner else converted

    match view.kind:
        case _ if value is None:
            return None
        case "record":
            return {
                field.snake: _protobuf_arguments(field.type, value[field.wire])
                for field in view.fields
            }
        case "map":
            return {key: convert_inner(item) for key, item in value.items()}
        case "array":
            return list(map(convert_inner, value))
        case "optional":
            return convert_inner(value)
    return value
