"""Add the annotations that a user's values require to the user's schema."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from serdemark.data.avsc import branch_name
from serdemark.data.schema import (
    Array,
    Field,
    Map,
    Optional,
    Ref,
    Scalar,
    Schema,
    Type,
    Union,
    is_nullable,
)

_FieldId = tuple[str, str]


def widen(schema: Schema, values: Iterable[Any]) -> Schema:
    """Return the schema with the annotations that the values require.

    A long beyond 2^53 becomes `big`, and a timestamp gets microseconds if any value has them. A
    field that is more often absent than null is omitted when it has no value.
    """
    absent_minus_null: Counter[tuple[str, str]] = Counter()

    def overflows(type_: Type, node: Any, field_id: _FieldId) -> Iterator[_FieldId]:
        match type_, node:
            case Optional(inner), _:
                yield from overflows(inner, node, field_id)
            case (Array(inner), list()) | (Map(inner), dict()):
                for item in node.values() if isinstance(node, dict) else node:
                    yield from overflows(inner, item, field_id)
            case Ref(name), dict():
                for field in schema.records[name]:
                    if node.get(field.wire) is None:
                        absent_minus_null[name, field.wire] += -1 if field.wire in node else 1
                    yield from overflows(field.type, node.get(field.wire), (name, field.wire))
            case Union(branches), dict():
                for branch in branches:
                    yield from overflows(branch, node.get(branch_name(branch)), field_id)
            case Scalar(kind="int64"), int() if abs(node) > 2**53:
                yield field_id
            case Scalar(kind="timestamp"), str() if _has_micros(node):
                yield field_id

    too_narrow = set[_FieldId]()
    for value in values:
        too_narrow.update(overflows(Ref(schema.root), value, ("", "")))

    def widened(record: str, field: Field) -> Field:
        is_omitted = absent_minus_null[record, field.wire] > 0 and is_nullable(field.type)
        type_ = _wider(field.type) if (record, field.wire) in too_narrow else field.type
        return replace(field, type=type_, omit_null=field.omit_null or is_omitted)

    return schema.map_fields(widened)


def _has_micros(text: str) -> bool:
    try:
        return datetime.fromisoformat(text).microsecond % 1000 != 0
    except ValueError:
        return False


def _wider(type_: Type) -> Type:
    match type_:
        case Array() | Map() | Optional():
            return replace(type_, inner=_wider(type_.inner))
        case Scalar(kind="timestamp"):
            return replace(type_, unit="us")
        case Union(branches):
            return Union(tuple(map(_wider, branches)))
        case Scalar(kind="int64"):
            return replace(type_, big=True)
    return type_
