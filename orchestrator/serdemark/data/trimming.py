"""Remove the fields that use certain schema features from a payload."""

from collections.abc import Iterable

from serdemark.data.dataset import Payload
from serdemark.data.schema import Array, Field, Map, Optional, Ref, Schema, Type
from serdemark.data.values import Value


def without_features(payload: Payload, features: Iterable[str]) -> Payload:
    original, excluded = payload.schema, set(features)
    records: dict[str, tuple[Field, ...]] = dict.fromkeys(original.records, ())
    for record, field in original.fields():
        if excluded.isdisjoint(original.field_features(record, field)):
            records[record] += (field,)
    schema, root = Schema(original.root, records).rooted_at(original.root), Ref(original.root)
    return Payload(schema, tuple(_trim(schema, root, value) for value in payload.values))


def _trim(schema: Schema, type_: Type, value: Value) -> Value:
    match type_:
        case _ if value is None:
            return None
        case Ref(name):
            fields = schema.records[name]
            return {field.wire: _trim(schema, field.type, value[field.wire]) for field in fields}
        case Optional(inner):
            return _trim(schema, inner, value)
        case Array(inner):
            return [_trim(schema, inner, item) for item in value]
        case Map(inner):
            return {key: _trim(schema, inner, item) for key, item in value.items()}
    return value
