"""Remove the fields that use certain schema features from a payload."""

from collections.abc import Iterable

from serdemark.data.dataset import Payload
from serdemark.data.schema import Array, Map, Optional, Ref, Schema, Type
from serdemark.data.values import Value


def without(payload: Payload, features: Iterable[str]) -> Payload:
    original, excluded = payload.schema, set(features)
    records = {
        record: tuple(
            field for field in fields if not original.field_features(record, field) & excluded
        )
        for record, fields in original.records.items()
    }
    schema = Schema(original.root, records).rooted_at(original.root)
    return Payload(
        schema, tuple(_trim(schema, Ref(schema.root), value) for value in payload.values)
    )


def _trim(schema: Schema, type_: Type, value: Value) -> Value:
    match type_:
        case _ if value is None:
            return None
        case Ref(name):
            return {
                field.wire: _trim(schema, field.type, value[field.wire])
                for field in schema.records[name]
            }
        case Optional(inner):
            return _trim(schema, inner, value)
        case Array(inner):
            return [_trim(schema, inner, item) for item in value]
        case Map(inner):
            return {key: _trim(schema, inner, item) for key, item in value.items()}
    return value
