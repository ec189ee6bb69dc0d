"""Check JSON values against a schema, and bring them to one exact form.

In that form a record is a dict with every field, by its name on the wire; an enum is its
symbol; a timestamp counts its unit from 1970; and a float is rounded to its declared width.
"""

import base64
import json
import math
import struct
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from serdemark.data.schema import Array, Enum, Map, Optional, Ref, Scalar, Schema, Type
from serdemark.errors import UserError

Value = Any

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
TICK = {"ms": timedelta(milliseconds=1), "us": timedelta(microseconds=1)}
_RANGES = {
    "int32": range(-(2**31), 2**31),
    "uint32": range(2**32),
    "int64": range(-(2**63), 2**63),
    "uint64": range(2**64),
}


def from_json(schema: Schema, document: object) -> Value:
    """Return the exact form of one value of the root record."""
    return _convert(schema, Ref(schema.root), document, "")


def parse_double(text: str) -> float:
    """Read a JSON number, and refuse one such as 1e400, which would become infinity."""
    if math.isinf(number := float(text)):
        raise UserError(f"{text[:40]} is too large for a double. Correct it, or put it in quotes.")
    return number


def child(path: str, field: str) -> str:
    """Extend a path such as `Documents[3]` by a field."""
    return f"{path}.{field}" if path else field


def required_keys(schema: Schema, type_: Type, value: Value) -> Iterator[str]:
    """Yield the key of each field whose value is more than null, zero or empty."""
    match type_:
        case _ if not value:
            pass
        case Ref(name):
            for field in schema.records[name]:
                if value[field.wire]:
                    yield field.wire
                    yield from required_keys(schema, field.type, value[field.wire])
        case Optional(inner):
            yield from required_keys(schema, inner, value)
        case Array(inner) | Map(inner):
            for item in value.values() if isinstance(value, dict) else value:
                yield from required_keys(schema, inner, item)


def _convert(schema: Schema, type_: Type, node: object, path: str) -> Value:
    match type_, node:
        case Optional(inner), _:
            return None if node is None else _convert(schema, inner, node, path)
        case Array(inner), list(items):
            return [_convert(schema, inner, item, f"{path}[{i}]") for i, item in enumerate(items)]
        case Map(inner), dict(entries):
            return {
                _convert(schema, Scalar("string"), key, path): _convert(
                    schema, inner, item, f"{path}[{key!r}]"
                )
                for key, item in entries.items()
            }
        case Ref(name), dict(entries):
            fields = schema.records[name]
            if extra := entries.keys() - {field.wire for field in fields}:
                raise UserError(
                    f"{child(path, min(extra))} is not in record {name}. Add it to the schema."
                )
            return {
                field.wire: _convert(
                    schema, field.type, entries.get(field.wire), child(path, field.wire)
                )
                for field in fields
            }
        case Enum(symbols=symbols), str(symbol) if symbol in symbols:
            return symbol
        case Scalar() as scalar, _:
            try:
                return _scalar(scalar, node)
            except (ValueError, OverflowError):
                pass
    found = "null or absent" if node is None else json.dumps(node, default=repr)[:60]
    raise UserError(
        f"{path or 'the value'} is {found}, but the schema asks for "
        f"{_expected(type_)}. Correct the value or the schema."
    )


def _scalar(type_: Scalar, node: object) -> Value:
    match type_.kind, node:
        case "bool", bool():
            return node
        case _, bool():
            pass
        case kind, int(number) if number in _RANGES.get(kind, ()):
            if type_.big or abs(number) <= 2**53:
                return number
        case "float64", int(real) | float(real):
            return float(real)
        case "float32", int(real) | float(real):
            return struct.unpack("<f", struct.pack("<f", real))[0]
        case "string", str(text):
            text.encode()  # Raises on half of a surrogate pair.
            return text
        case "bytes", str(text):
            return base64.b64decode(text, validate=True)
        case "timestamp", str(text):
            instant = datetime.fromisoformat(text)
            if instant.tzinfo is not None:
                ticks, rest = divmod(instant - EPOCH, TICK[type_.unit])
                if not rest:
                    return ticks
    raise ValueError


def _expected(type_: Type) -> str:
    match type_:
        case Enum(symbols=symbols):
            return f"one of {', '.join(symbols)}"
        case Scalar(kind="timestamp", unit=unit):
            return f"an ISO 8601 time with a zone, in whole {unit}"
        case Scalar(kind="bytes"):
            return "Base64 text"
        case Scalar(kind="int64", big=False):
            return 'a long within ±2^53 (mark it "big" to go further)'
        case Scalar(kind="string"):
            return "a string of whole Unicode characters"
        case Scalar(kind=kind):
            return f"a {kind}"
        case Array():
            return "an array"
    return "an object"
