"""Mark in a user's own schema what its values turn out to need."""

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


def widen(schema: Schema, values: Iterable[Any]) -> Schema:
    """A long that passes 2^53 becomes `big`, and a timestamp gets microseconds if it has any.

    A field that is absent more often than it is null is left out when it has no value.
    """
    lead_of_absent: Counter[tuple[str, str]] = Counter()

    def needs(type_: Type, node: Any, place: tuple[str, str]) -> Iterator[tuple[str, str]]:
        match type_, node:
            case Optional(inner), _:
                yield from needs(inner, node, place)
            case (Array(inner), list()) | (Map(inner), dict()):
                for item in node.values() if isinstance(node, dict) else node:
                    yield from needs(inner, item, place)
            case Ref(name), dict():
                for field in schema.records[name]:
                    if node.get(field.wire) is None:
                        lead_of_absent[name, field.wire] += -1 if field.wire in node else 1
                    yield from needs(field.type, node.get(field.wire), (name, field.wire))
            case Union(branches), dict():
                for branch in branches:
                    yield from needs(branch, node.get(branch_name(branch)), place)
            case Scalar(kind="int64"), int() if abs(node) > 2**53:
                yield place
            case Scalar(kind="timestamp"), str() if _has_micros(node):
                yield place

    wanted = {place for value in values for place in needs(Ref(schema.root), value, ("", ""))}

    def widened(record: str, field: Field) -> Field:
        is_left_out = lead_of_absent[record, field.wire] > 0 and is_nullable(field.type)
        type_ = _wider(field.type) if (record, field.wire) in wanted else field.type
        return replace(field, type=type_, omit_null=field.omit_null or is_left_out)

    records = {name: tuple(widened(name, f) for f in own) for name, own in schema.records.items()}
    return Schema(schema.root, records)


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
