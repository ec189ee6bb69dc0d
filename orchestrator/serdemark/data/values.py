"""Validate JSON values against a schema, and convert them to a canonical form.

In that form a record is a dict of all its fields, keyed by wire name; an enum is its symbol; a
timestamp counts its unit since 1970, and a date counts days; a decimal is its unscaled integer; a
float is rounded to its declared width; and a union's value is a `UnionValue` or None.
"""

import base64
import json
import math
import re
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from fractions import Fraction
from typing import Any, NamedTuple

from serdemark.data.avsc import branch_name
from serdemark.data.schema import (
    NULL,
    Alternative,
    Array,
    Decimal,
    Enum,
    Fixed,
    Map,
    Optional,
    Ref,
    Scalar,
    Schema,
    Type,
    Union,
)
from serdemark.errors import UserError

Value = Any

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
TICK = {"ms": timedelta(milliseconds=1), "us": timedelta(microseconds=1)}
_INTEGER_RANGES = {
    "int32": range(-(2**31), 2**31),
    "uint32": range(2**32),
    "int64": range(-(2**63), 2**63),
    "uint64": range(2**64),
}
_DATE_RANGE = range((date.min - EPOCH.date()).days, (date.max - EPOCH.date()).days + 1)
_DECIMAL = re.compile(r"-?\d+(\.\d+)?([eE][-+]?\d{1,3})?", re.ASCII)
_HEX = re.compile(r"([0-9a-fA-F]{2})*")


class UnionValue(NamedTuple):
    """The value of a union, and the index of its branch."""

    branch: int
    value: Value


class HighPrecisionFloat(float):
    """A JSON number with more digits than a double always preserves, and its source text."""

    text: str


def from_json(schema: Schema, document: object) -> Value:
    """Return the canonical form of one value of the root record."""
    return _convert(schema, Ref(schema.root), document, "")


def conforms(schema: Schema, type_: Type, node: object) -> bool:
    with suppress(UserError):
        _convert(schema, type_, node, "")
        return True
    return False


def parse_double(text: str) -> float:
    """Parse a JSON number, rejecting one that overflows (1e400) or underflows a double."""
    if math.isinf(number := float(text)):
        raise UserError(f"{text[:40]} is too large for a double. Correct it, or put it in quotes.")
    if not number and text.lower().partition("e")[0].strip("-0."):
        raise UserError(f"{text[:40]} is too small for a double. Correct it, or put it in quotes.")
    if len(text) <= sys.float_info.dig:
        return number
    precise = HighPrecisionFloat(number)
    precise.text = text
    return precise


def to_float32(number: float) -> float:
    return float(struct.unpack("<f", struct.pack("<f", number))[0])


def child(path: str, field: str) -> str:
    """Extend a path such as `Documents[3]` by a field."""
    return f"{path}.{field}" if path else field


def required_keys(schema: Schema, type_: Type, value: Value) -> Iterator[str]:
    """Yield the key of each field whose value is not null, zero or empty."""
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


def rounded_by_double(schema: Schema, type_: Type, value: Value, field: str = "") -> Iterator[str]:
    """Yield the field of each integer inside an `any` value that a double would round."""
    match type_, value:
        case Scalar(kind="any"), int() if float(value) != value:
            yield field
        case Ref(name), dict():
            for member in schema.records[name]:
                field = f"{name}.{member.wire}"
                yield from rounded_by_double(schema, member.type, value[member.wire], field)
        case Optional(inner), _:
            yield from rounded_by_double(schema, inner, value, field)
        case ((Array(inner) | Map(inner) | (Scalar(kind="any") as inner)), (list() | dict())):
            for item in value.values() if isinstance(value, dict) else value:
                yield from rounded_by_double(schema, inner, item, field)


def _convert(schema: Schema, type_: Type, node: object, path: str) -> Value:
    match type_, node:
        case Optional(inner), _:
            return None if node is None else _convert(schema, inner, node, path)
        case Array(inner), list(items):
            indexed = enumerate(items)
            return [_convert(schema, inner, item, f"{path}[{index}]") for index, item in indexed]
        case Map(inner), dict(entries):
            keys = (_convert(schema, Scalar("string"), key, path) for key in entries)
            return {key: _convert(schema, inner, entries[key], f"{path}[{key!r}]") for key in keys}
        case Ref(name), dict(entries):
            fields = schema.records[name]
            if unknown := entries.keys() - {field.wire for field in fields}:
                extra_path = child(path, min(unknown))
                raise UserError(f"{extra_path} is not in record {name}. Add it to the schema.")
            present = (field for field in fields if entries.get(field.wire) is not None)
            oneofs = [field.oneof for field in present if isinstance(field, Alternative)]
            if len(set(oneofs)) < len(oneofs):
                raise UserError(f"{path or 'the value'} has two fields of one oneof. Remove one.")
            return {
                field.wire: _convert(
                    schema, field.type, entries.get(field.wire), child(path, field.wire)
                )
                for field in fields
            }
        case Union(branches), None if NULL in branches:
            return None
        case Union(branches), _:
            for index, item in _branch_candidates(branches, node):
                with suppress(UserError):
                    return UnionValue(index, _convert(schema, branches[index], item, path))
        case Enum(symbols=symbols), str(symbol) if symbol in symbols:
            return symbol
        case Fixed(size=size), str():
            if len(data := _convert(schema, Scalar("bytes"), node, path)) == size:
                return data
        case Decimal(), str() | int() | float():
            with suppress(ValueError):
                return _unscaled(type_, node)
        case Scalar(), _:
            try:
                return _convert_scalar(type_, node)
            except (ValueError, OverflowError):
                pass
    actual = "null or absent" if node is None else json.dumps(node, default=repr)[:60]
    raise UserError(
        f"{path or 'the value'} is {actual}, but the schema requires "
        f"{_describe_type(type_)}. Correct the value or the schema."
    )


def _branch_candidates(branches: tuple[Type, ...], node: object) -> Iterator[tuple[int, object]]:
    """Yield the branch that a value names, as in `{"long": 5}`, and then every branch."""
    for index, branch in enumerate(branches):
        if isinstance(node, dict) and node.keys() == {branch_name(branch)}:
            yield index, node[branch_name(branch)]
    for index in range(len(branches)):
        yield index, node


def _unscaled(type_: Decimal, node: str | float) -> int:
    """Parse a decimal from a number, a quoted number, or Avro's bytes in Base64."""
    text = node.text if isinstance(node, HighPrecisionFloat) else str(node)
    if isinstance(node, str) and not _DECIMAL.fullmatch(text):
        number = Fraction(int.from_bytes(base64.b64decode(text, validate=True), signed=True))
    else:
        number = Fraction(text) * 10**type_.scale
    is_too_long = type_.fixed and number.numerator.bit_length() >= 8 * type_.fixed.size
    if number.denominator != 1 or abs(number) >= 10**type_.precision or is_too_long:
        raise ValueError
    return number.numerator


def canonical_any(node: object) -> Value:
    """Return the canonical form of any JSON value. An integer beyond int64 becomes a double."""
    match node:
        case list():
            return list(map(canonical_any, node))
        case dict():
            return {canonical_any(key): canonical_any(item) for key, item in node.items()}
        case str():
            node.encode()  # Raises on a lone surrogate.
        case float() | int() if isinstance(node, float) or node not in _INTEGER_RANGES["int64"]:
            return float(node)
    return node


def _convert_scalar(type_: Scalar, node: object) -> Value:
    match type_.kind, node:
        case "any", _:
            return canonical_any(node)
        case "null", None:
            return None
        case "bool", bool():
            return node
        case _, bool():
            pass
        case kind, int(number) if number in _INTEGER_RANGES.get(kind, ()):
            if type_.big or abs(number) <= 2**53:
                return number
        case "float64", int(real) | float(real):
            return float(real)
        case "float32", int(real) | float(real):
            return to_float32(real)
        case "date", int(days) if days in _DATE_RANGE:
            return days
        case "date", str(text):
            return (date.fromisoformat(text) - EPOCH.date()).days
        case "hex", str(text) if _HEX.fullmatch(text):
            return text
        case "string", str(text):
            text.encode()  # Raises on a lone surrogate.
            return text
        case "bytes", str(text):
            return base64.b64decode(text, validate=True)
        case "timestamp", str(text):
            instant = datetime.fromisoformat(text)
            if instant.tzinfo is not None:
                ticks, remainder = divmod(instant - EPOCH, TICK[type_.unit])
                if not remainder:
                    return ticks
    raise ValueError


def _describe_type(type_: Type) -> str:
    match type_:
        case Enum(symbols=symbols):
            return f"one of {', '.join(symbols)}"
        case Scalar(kind="timestamp", unit=unit):
            return f"an ISO 8601 time with a zone, in whole {unit}"
        case Fixed(size=size):
            return f"{size} bytes as Base64 text"
        case Decimal(precision, scale):
            return f"a decimal of at most {precision} digits, {scale} of them after the point"
        case Union(branches):
            return f"one of {', '.join(map(branch_name, branches))}"
        case Scalar(kind="int64", big=False):
            return 'a long within ±2^53 (mark it "big" to go further)'
    descriptions = {
        "bytes": "Base64 text",
        "hex": "pairs of hex digits",
        "any": "whole Unicode characters, and numbers within a double's range",
        "string": "a string of whole Unicode characters",
        "array": "an array",
    }
    fallback = f"a {type_.kind}" if isinstance(type_, Scalar) else "an object"
    return descriptions.get(type_.kind, fallback)
