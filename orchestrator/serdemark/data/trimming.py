"""Cut from a payload the fields that use certain features."""

from collections.abc import Iterable

from serdemark.data.dataset import Payload
from serdemark.data.schema import Array, Map, Optional, Ref, Schema, Type
from serdemark.data.values import Value


def without(payload: Payload, features: Iterable[str]) -> Payload:
    whole, barred = payload.schema, set(features)
    records = {
        record: tuple(f for f in fields if not whole.field_features(record, f) & barred)
        for record, fields in whole.records.items()
    }
    schema = Schema(whole.root, records).rooted_at(whole.root)
    return Payload(schema, tuple(_trim(schema, Ref(schema.root), v) for v in payload.values))


def _trim(schema: Schema, type_: Type, value: Value) -> Value:
    match type_:
        case _ if value is None:
            return None
        case Ref(name):
            return {f.wire: _trim(schema, f.type, value[f.wire]) for f in schema.records[name]}
        case Optional(inner):
            return _trim(schema, inner, value)
        case Array(inner):
            return [_trim(schema, inner, item) for item in value]
        case Map(inner):
            return {key: _trim(schema, inner, item) for key, item in value.items()}
    return value
