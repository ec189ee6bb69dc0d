"""Spell a value as a JSON document, and find where another document departs from that."""

import base64
import decimal
from collections.abc import Iterator
from datetime import timedelta
from typing import Any, Literal, NamedTuple

from serdemark.data import times
from serdemark.data.schema import (
    Array,
    Decimal,
    Fixed,
    Map,
    Optional,
    Ref,
    Scalar,
    Schema,
    Type,
    Union,
)
from serdemark.data.values import EPOCH, TICK, LongNumber, Value, child, to_float32

Cause = Literal["extra key", "missing key", "other value"]


class Float32(float):
    """Any spelling that rounds to this 32-bit float stands for it."""


class Mismatch(NamedTuple):
    """A place where a document has something else than the value. `path` holds no index."""

    path: str
    cause: Cause
    expected: Any = None
    found: Any = None


def to_json(schema: Schema, type_: Type, value: Value) -> Any:
    """Return what a JSON library is expected to write for a value in its exact form."""
    match type_:
        case _ if value is None:
            return None
        case Optional(inner):
            return to_json(schema, inner, value)
        case Union(branches):
            return to_json(schema, branches[value.branch], value.value)
        case Array(inner):
            return [to_json(schema, inner, item) for item in value]
        case Map(inner):
            return {key: to_json(schema, inner, item) for key, item in value.items()}
        case Ref(name):
            return {
                field.wire: to_json(schema, field.type, value[field.wire])
                for field in schema.records[name]
                if not (field.omit_null and value[field.wire] is None)
            }
        case Fixed() | Scalar(kind="bytes"):
            return base64.b64encode(value).decode()
        case Decimal(scale=scale):
            return f"{decimal.Decimal(f'{value}e-{scale}'):f}"
        case Scalar(kind="timestamp", unit=unit):
            return (EPOCH + value * TICK[unit]).isoformat().replace("+00:00", "Z")
        case Scalar(kind="date"):
            return (EPOCH + timedelta(days=value)).date().isoformat()
        case Scalar(kind="float32"):
            return Float32(value)
    return value


def mismatches(expected: Any, found: Any, path: str = "") -> Iterator[Mismatch]:
    """Compare two documents. Key order and the spelling of a number or a UTC time do not count."""
    match expected, found:
        case dict(), dict():
            for key in expected | found:
                if key not in expected:
                    yield Mismatch(child(path, key), "extra key", found=found[key])
                elif key not in found:
                    yield Mismatch(child(path, key), "missing key", expected[key])
                else:
                    yield from mismatches(expected[key], found[key], child(path, key))
        case list(), list() if len(expected) == len(found):
            for own, other in zip(expected, found, strict=True):
                yield from mismatches(own, other, f"{path}[]")
        case _ if not _spells(expected, found):
            yield Mismatch(path, "other value", expected, found)


def _spells(expected: Any, found: Any) -> bool:
    match expected, found:
        case (bool(), _) | (_, bool()):
            return expected is found
        case float(), float() if expected != expected:  # NaN
            return found != found
        case Float32(), int() | float() if abs(found) < 2**128 - 2**103:
            return to_float32(found) == expected
        case float(), LongNumber(text=text):
            return found == expected and _is_faithful(expected, decimal.Decimal(text))
        case float(), int():
            return _is_faithful(expected, decimal.Decimal(found))
        case str(), str() if expected != found and times.is_utc(expected) and times.is_utc(found):
            return times.read(expected) == times.read(found)
    return bool(expected == found)


def _is_faithful(double: float, number: decimal.Decimal) -> bool:
    """Tell whether a number is a double's shortest spelling, or is right to its last digit."""
    digits = len(number.as_tuple().digits)
    return number in (decimal.Decimal(repr(double)), decimal.Decimal(f"{double:.{digits - 1}e}"))
