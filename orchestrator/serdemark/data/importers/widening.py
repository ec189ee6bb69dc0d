"""Mark in a user's own schema what its values turn out to need."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from serdemark.data.schema import Array, Map, Optional, Ref, Scalar, Schema, Type


def widen(schema: Schema, values: Iterable[Any]) -> Schema:
    """A long that passes 2^53 becomes `big`, and a timestamp gets microseconds if it has any."""

    def needs(type_: Type, node: Any, place: tuple[str, str]) -> Iterator[tuple[str, str]]:
        match type_, node:
            case Optional(inner), _:
                yield from needs(inner, node, place)
            case (Array(inner), list()) | (Map(inner), dict()):
                for item in node.values() if isinstance(node, dict) else node:
                    yield from needs(inner, item, place)
            case Ref(name), dict():
                for field in schema.records[name]:
                    yield from needs(field.type, node.get(field.wire), (name, field.wire))
            case Scalar(kind="int64"), int() if abs(node) > 2**53:
                yield place
            case Scalar(kind="timestamp"), str() if _has_micros(node):
                yield place

    wanted = {place for value in values for place in needs(Ref(schema.root), value, ("", ""))}
    records = {
        name: tuple(
            replace(field, type=_wider(field.type)) if (name, field.wire) in wanted else field
            for field in fields
        )
        for name, fields in schema.records.items()
    }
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
        case Scalar():
            return replace(type_, big=True)
    return type_
