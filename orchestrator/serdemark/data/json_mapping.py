"""Convert a value to a JSON document, and find where another document differs from it."""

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
from serdemark.data.values import EPOCH, TICK, HighPrecisionFloat, Value, child, to_float32

Cause = Literal["extra key", "missing key", "other value"]


class Float32(float):
    """A 32-bit float, which equals any JSON number that rounds to it."""


class Mismatch(NamedTuple):
    """A difference between two documents. `path` has no array indices."""

    path: str
    cause: Cause
    expected: Any = None
    actual: Any = None


def to_json(schema: Schema, type_: Type, value: Value) -> Any:
    """Return what a JSON library is expected to write for a value in canonical form."""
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


def mismatches(expected: Any, actual: Any, path: str = "") -> Iterator[Mismatch]:
    """Compare two documents, ignoring key order and the notation of numbers and UTC times."""
    match expected, actual:
        case dict(), dict():
            for key in expected | actual:
                if key not in expected:
                    yield Mismatch(child(path, key), "extra key", actual=actual[key])
                elif key not in actual:
                    yield Mismatch(child(path, key), "missing key", expected[key])
                else:
                    yield from mismatches(expected[key], actual[key], child(path, key))
        case list(), list() if len(expected) == len(actual):
            for expected_item, actual_item in zip(expected, actual, strict=True):
                yield from mismatches(expected_item, actual_item, f"{path}[]")
        case _ if not _is_equivalent(expected, actual):
            yield Mismatch(path, "other value", expected, actual)


def _is_equivalent(expected: Any, actual: Any) -> bool:
    match expected, actual:
        case (bool(), _) | (_, bool()):
            return expected is actual
        case float(), float() if expected != expected:  # NaN
            return actual != actual
        case Float32(), int() | float() if abs(actual) < 2**128 - 2**103:
            return to_float32(actual) == expected
        case float(), HighPrecisionFloat(text=text):
            return actual == expected and _represents(expected, decimal.Decimal(text))
        case float(), int():
            return _represents(expected, decimal.Decimal(actual))
        case str(), str() if expected != actual and times.is_utc(expected) and times.is_utc(actual):
            return times.read(expected) == times.read(actual)
    return bool(expected == actual)


def _represents(double: float, number: decimal.Decimal) -> bool:
    """Whether a number is a double's shortest representation, or correct to its last digit."""
    digits = len(number.as_tuple().digits)
    return number in (decimal.Decimal(repr(double)), decimal.Decimal(f"{double:.{digits - 1}e}"))
