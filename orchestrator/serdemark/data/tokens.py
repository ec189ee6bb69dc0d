"""The protocol's encoding of values: space-separated tokens in schema order."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from serdemark.data.schema import ANY, Array, Enum, Fixed, Map, Optional, Ref, Scalar, Schema, Type
from serdemark.data.values import Value

_FLOAT_FORMATS = {"float32": ">f", "float64": ">d"}
_STRING = Scalar("string")
_ANY_TAGS: dict[type, tuple[str, Type]] = {
    bool: ("b", Scalar("bool")),
    int: ("i", Scalar("int64")),
    float: ("d", Scalar("float64")),
    str: ("s", _STRING),
    list: ("a", Array(ANY)),
    dict: ("o", Map(ANY)),
}
_ANY_TYPES_BY_TAG = dict(_ANY_TAGS.values())


class TokenError(Exception):
    """The tokens are not a valid encoding of the schema's values."""


@dataclass(frozen=True)
class UnexpectedValue:
    """A decoded value that does not have the type in the schema, as the worker describes it."""

    description: str


def encode(schema: Schema, values: Sequence[Value]) -> str:
    """Encode values of the root record."""
    root = Optional(Ref(schema.root))
    return " ".join(token for value in values for token in _encode(schema, root, value))


def decode(schema: Schema, text: str, count: int) -> list[Value]:
    """Decode exactly `count` values of the root record."""
    tokens = iter(text.split())
    try:
        values = [_decode(schema, Ref(schema.root), tokens) for _ in range(count)]
    except (ValueError, struct.error, RecursionError) as error:
        raise TokenError(str(error)[:200]) from error
    if next(tokens, None) is not None:
        raise TokenError("tokens are left after the last value")
    return values


def _encode(schema: Schema, type_: Type, value: Value) -> Iterator[str]:
    match type_:
        case Optional(inner):
            yield from ["null"] if value is None else _encode(schema, inner, value)
        case Ref(name):
            yield "r"
            for field in schema.records[name]:
                yield from _encode(schema, field.type, value[field.wire])
        case Array(inner):
            yield str(len(value))
            for item in value:
                yield from _encode(schema, inner, item)
        case Map(inner):
            yield str(len(value))
            for key, item in value.items():
                yield from _encode(schema, _STRING, key)
                yield from _encode(schema, inner, item)
        case Enum(symbols=symbols):
            yield str(symbols.index(value))
        case Scalar(kind="any") if value is None:
            yield "null"
        case Scalar(kind="any"):
            tag, actual_type = _ANY_TAGS[type(value)]
            yield tag
            yield from _encode(schema, actual_type, value)
        case Fixed() | Scalar(kind="bytes"):
            yield "x" + value.hex()
        case Scalar(kind="string"):
            yield "x" + value.encode().hex()
        case Scalar(kind="float32" | "float64" as kind):
            yield struct.pack(_FLOAT_FORMATS[kind], value).hex()
        case Scalar():
            yield str(int(value))


def _decode(schema: Schema, type_: Type, tokens: Iterator[str]) -> Value:
    token = next(tokens, None)
    if token is None:
        raise ValueError("the tokens end in the middle of a value")
    if token == "null":
        return None
    if token.startswith("!"):
        return UnexpectedValue(bytes.fromhex(token[1:]).decode(errors="replace"))
    match type_.inner if isinstance(type_, Optional) else type_:
        case Ref(name) if token == "r":
            fields = schema.records[name]
            return {field.wire: _decode(schema, field.type, tokens) for field in fields}
        case Array(inner):
            return [_decode(schema, inner, tokens) for _ in range(int(token))]
        case Map(inner):
            keys = (_decode(schema, _STRING, tokens) for _ in range(int(token)))
            return {key: _decode(schema, inner, tokens) for key in keys}
        case Enum(symbols=symbols):
            is_in_range = int(token) in range(len(symbols))
            return symbols[int(token)] if is_in_range else UnexpectedValue(f"enum number {token}")
        case Scalar(kind="string") if token.startswith("x"):
            return bytes.fromhex(token[1:]).decode(errors="surrogateescape")
        case Scalar(kind="any") if token in _ANY_TYPES_BY_TAG:
            return _decode(schema, _ANY_TYPES_BY_TAG[token], tokens)
        case Fixed() | Scalar(kind="bytes") if token.startswith("x"):
            return bytes.fromhex(token[1:])
        case Scalar(kind="float32" | "float64" as kind):
            digits = token.zfill(2 * struct.calcsize(_FLOAT_FORMATS[kind]))
            return struct.unpack(_FLOAT_FORMATS[kind], bytes.fromhex(digits))[0]
        case Scalar(kind="bool") if token in ("0", "1"):
            return token == "1"
        case Scalar(kind="int32" | "uint32" | "int64" | "uint64" | "timestamp"):
            return int(token)
    raise ValueError(f"{token[:40]!r} is not a valid token for {type_}")
