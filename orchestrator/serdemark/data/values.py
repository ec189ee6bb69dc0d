"""Check JSON values against a schema, and bring them to one exact form.

In that form a record is a dict with every field, by its name on the wire; an enum is its
symbol; a timestamp counts its unit from 1970, and a date its days; a decimal is an integer without
its point; a float is rounded to its declared width; and a union's value is `Chosen`, or None.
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
_RANGES = {
    "int32": range(-(2**31), 2**31),
    "uint32": range(2**32),
    "int64": range(-(2**63), 2**63),
    "uint64": range(2**64),
}
_DAYS = range((date.min - EPOCH.date()).days, (date.max - EPOCH.date()).days + 1)
_DECIMAL = re.compile(r"-?\d+(\.\d+)?([eE][-+]?\d{1,3})?", re.ASCII)
_HEX = re.compile(r"([0-9a-fA-F]{2})*")


class Chosen(NamedTuple):
    """The value of a union, and the index of its branch."""

    branch: int
    value: Value


class LongNumber(float):
    """A number of a JSON text that has more digits than a double is sure to keep."""

    text: str


def from_json(schema: Schema, document: object) -> Value:
    """Return the exact form of one value of the root record."""
    return _convert(schema, Ref(schema.root), document, "")


def fits(schema: Schema, type_: Type, node: object) -> bool:
    with suppress(UserError):
        _convert(schema, type_, node, "")
        return True
    return False


def parse_double(text: str) -> float:
    """Read a JSON number, and refuse one such as 1e400, which would become infinity."""
    if math.isinf(number := float(text)):
        raise UserError(f"{text[:40]} is too large for a double. Correct it, or put it in quotes.")
    if not number and text.lower().partition("e")[0].strip("-0."):
        raise UserError(f"{text[:40]} is too small for a double. Correct it, or put it in quotes.")
    if len(text) <= sys.float_info.dig:
        return number
    long_number = LongNumber(number)
    long_number.text = text
    return long_number


def to_float32(number: float) -> float:
    return float(struct.unpack("<f", struct.pack("<f", number))[0])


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


def rounded_by_double(schema: Schema, type_: Type, value: Value, field: str = "") -> Iterator[str]:
    """Yield the field of each integer in any JSON value that a double would round."""
    match type_, value:
        case Scalar(kind="any"), int() if float(value) != value:
            yield field
        case Ref(name), dict():
            for own in schema.records[name]:
                yield from rounded_by_double(
                    schema, own.type, value[own.wire], f"{name}.{own.wire}"
                )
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
            oneofs = [
                field.oneof
                for field in fields
                if isinstance(field, Alternative) and entries.get(field.wire) is not None
            ]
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
            for index, item in _readings(branches, node):
                with suppress(UserError):
                    return Chosen(index, _convert(schema, branches[index], item, path))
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
                return _scalar(type_, node)
            except (ValueError, OverflowError):
                pass
    found = "null or absent" if node is None else json.dumps(node, default=repr)[:60]
    raise UserError(
        f"{path or 'the value'} is {found}, but the schema asks for "
        f"{_expected(type_)}. Correct the value or the schema."
    )


def _readings(branches: tuple[Type, ...], node: object) -> Iterator[tuple[int, object]]:
    """Yield the branch that a value names, as in `{"long": 5}`, then every branch as a guess."""
    for index, branch in enumerate(branches):
        if isinstance(node, dict) and node.keys() == {branch_name(branch)}:
            yield index, node[branch_name(branch)]
    for index in range(len(branches)):
        yield index, node


def _unscaled(type_: Decimal, node: str | float) -> int:
    """Take a decimal as a number, as a number in quotes, or as Avro's bytes in Base64."""
    text = node.text if isinstance(node, LongNumber) else str(node)
    if isinstance(node, str) and not _DECIMAL.fullmatch(text):
        number = Fraction(int.from_bytes(base64.b64decode(text, validate=True), signed=True))
    else:
        number = Fraction(text) * 10**type_.scale
    is_too_long = type_.fixed and number.numerator.bit_length() >= 8 * type_.fixed.size
    if number.denominator != 1 or abs(number) >= 10**type_.precision or is_too_long:
        raise ValueError
    return number.numerator


def exact_any(node: object) -> Value:
    """Return the exact form of any JSON value. An integer past 64 signed bits becomes a double."""
    match node:
        case list():
            return list(map(exact_any, node))
        case dict():
            return {exact_any(key): exact_any(item) for key, item in node.items()}
        case str():
            node.encode()  # Raises on half of a surrogate pair.
        case float() | int() if isinstance(node, float) or node not in _RANGES["int64"]:
            return float(node)
    return node


def _scalar(type_: Scalar, node: object) -> Value:
    match type_.kind, node:
        case "any", _:
            return exact_any(node)
        case "null", None:
            return None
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
            return to_float32(real)
        case "date", int(days) if days in _DAYS:
            return days
        case "date", str(text):
            return (date.fromisoformat(text) - EPOCH.date()).days
        case "hex", str(text) if _HEX.fullmatch(text):
            return text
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
        case Scalar(kind="hex"):
            return "pairs of hex digits"
        case Scalar(kind="any"):
            return "whole Unicode characters, and numbers within a double's range"
        case Fixed(size=size):
            return f"{size} bytes as Base64 text"
        case Decimal(precision, scale):
            return f"a decimal of at most {precision} digits, {scale} of them after the point"
        case Union(branches):
            return f"one of {', '.join(map(branch_name, branches))}"
        case Scalar(kind="int64", big=False):
            return 'a long within ±2^53 (mark it "big" to go further)'
        case Scalar(kind="string"):
            return "a string of whole Unicode characters"
        case Scalar(kind=kind):
            return f"a {kind}"
        case Array():
            return "an array"
    return "an object"
