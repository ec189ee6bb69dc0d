"""The plain form in which values cross the protocol: words in schema order."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from serdemark.data.schema import ANY, Array, Enum, Fixed, Map, Optional, Ref, Scalar, Schema, Type
from serdemark.data.values import Value

_FLOAT_FORMATS = {"float32": ">f", "float64": ">d"}
_STRING = Scalar("string")
_KINDS_OF_ANY: dict[type, tuple[str, Type]] = {
    bool: ("b", Scalar("bool")),
    int: ("i", Scalar("int64")),
    float: ("d", Scalar("float64")),
    str: ("s", _STRING),
    list: ("a", Array(ANY)),
    dict: ("o", Map(ANY)),
}
_TYPES_OF_ANY = dict(_KINDS_OF_ANY.values())


class TokenError(Exception):
    """The words do not spell values of the schema."""


@dataclass(frozen=True)
class Misfit:
    """What a worker found where the schema has something else."""

    description: str


def write(schema: Schema, values: Sequence[Value]) -> str:
    """Spell values of the root record."""
    root = Optional(Ref(schema.root))
    return " ".join(word for value in values for word in _words(schema, root, value))


def read(schema: Schema, text: str, count: int) -> list[Value]:
    """Return the `count` values of the root record that a text spells."""
    words = iter(text.split())
    try:
        values = [_value(schema, Ref(schema.root), words) for _ in range(count)]
    except (ValueError, struct.error, RecursionError) as error:
        raise TokenError(str(error)[:200]) from error
    if next(words, None) is not None:
        raise TokenError("words are left after the last value")
    return values


def _words(schema: Schema, type_: Type, value: Value) -> Iterator[str]:
    match type_:
        case Optional(inner):
            yield from ["null"] if value is None else _words(schema, inner, value)
        case Ref(name):
            yield "r"
            for field in schema.records[name]:
                yield from _words(schema, field.type, value[field.wire])
        case Array(inner):
            yield str(len(value))
            for item in value:
                yield from _words(schema, inner, item)
        case Map(inner):
            yield str(len(value))
            for key, item in value.items():
                yield from _words(schema, _STRING, key)
                yield from _words(schema, inner, item)
        case Enum(symbols=symbols):
            yield str(symbols.index(value))
        case Scalar(kind="any") if value is None:
            yield "null"
        case Scalar(kind="any"):
            letter, held = _KINDS_OF_ANY[type(value)]
            yield letter
            yield from _words(schema, held, value)
        case Fixed() | Scalar(kind="bytes"):
            yield "x" + value.hex()
        case Scalar(kind="string"):
            yield "x" + value.encode().hex()
        case Scalar(kind="float32" | "float64" as kind):
            yield struct.pack(_FLOAT_FORMATS[kind], value).hex()
        case Scalar():
            yield str(int(value))


def _value(schema: Schema, type_: Type, words: Iterator[str]) -> Value:
    word = next(words, None)
    if word is None:
        raise ValueError("the words end in the middle of a value")
    if word == "null":
        return None
    if word.startswith("!"):
        return Misfit(bytes.fromhex(word[1:]).decode(errors="replace"))
    match type_.inner if isinstance(type_, Optional) else type_:
        case Ref(name) if word == "r":
            return {field.wire: _value(schema, field.type, words) for field in schema.records[name]}
        case Array(inner):
            return [_value(schema, inner, words) for _ in range(int(word))]
        case Map(inner):
            return {
                _value(schema, _STRING, words): _value(schema, inner, words)
                for _ in range(int(word))
            }
        case Enum(symbols=symbols):
            known = int(word) in range(len(symbols))
            return symbols[int(word)] if known else Misfit(f"enum number {word}")
        case Scalar(kind="string") if word.startswith("x"):
            return bytes.fromhex(word[1:]).decode(errors="surrogateescape")
        case Scalar(kind="any") if word in _TYPES_OF_ANY:
            return _value(schema, _TYPES_OF_ANY[word], words)
        case Fixed() | Scalar(kind="bytes") if word.startswith("x"):
            return bytes.fromhex(word[1:])
        case Scalar(kind="float32" | "float64" as kind):
            return struct.unpack(_FLOAT_FORMATS[kind], bytes.fromhex(word.zfill(_digits(kind))))[0]
        case Scalar(kind="bool") if word in ("0", "1"):
            return word == "1"
        case Scalar(kind="int32" | "uint32" | "int64" | "uint64" | "timestamp"):
            return int(word)
    raise ValueError(f"{word[:40]!r} does not spell {type_}")


def _digits(kind: str) -> int:
    return 2 * struct.calcsize(_FLOAT_FORMATS[kind])
