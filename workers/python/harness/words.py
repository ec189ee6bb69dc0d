"""Read the protocol's words into plain values, and spell plain values as words.

A record is a dict with the names on the wire, an enum its symbol, and a timestamp a datetime.
"""

import struct
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from model.shapes import LETTERS, ROOT, SHAPES

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICKS = {"ms": timedelta(milliseconds=1), "us": timedelta(microseconds=1)}
_FLOATS = {"float32": struct.Struct(">f"), "float64": struct.Struct(">d")}


def read(text: str, count: int) -> list[Any]:
    words = iter(text.split())
    return [_read(ROOT, next(words), words) for _ in range(count)]


def spell(values: Iterable[Any]) -> str:
    words: list[str] = []
    for value in values:
        _spell(ROOT, value, words)
    return " ".join(words)


def _read(name: str, word: str, words: Iterator[str]) -> Any:
    kind, detail = SHAPES[name]
    match kind:
        case _ if word == "null":
            return None
        case "optional":
            return _read(detail, word, words)
        case "any":
            return _read(word, next(words), words)
        case "record":
            fields = ((key, _read(own, next(words), words), omit) for key, own, omit in detail)
            return {key: value for key, value, omit in fields if not (omit and value is None)}
        case "array":
            return [_read(detail, next(words), words) for _ in range(int(word))]
        case "map":
            return {
                bytes.fromhex(next(words)[1:]).decode(): _read(detail, next(words), words)
                for _ in range(int(word))
            }
        case "enum":
            return detail[int(word)]
        case "string":
            return bytes.fromhex(word[1:]).decode()
        case "bytes":
            return bytes.fromhex(word[1:])
        case "bool":
            return word == "1"
        case "timestamp":
            return _EPOCH + int(word) * _TICKS[detail]
        case "float32" | "float64":
            return _FLOATS[kind].unpack(bytes.fromhex(word))[0]
    return int(word)


def _spell(name: str, value: Any, words: list[str]) -> None:
    kind, detail = SHAPES[name]
    match kind, value:
        case _, None:
            words.append("null")
        case "optional", _:
            _spell(detail, value, words)
        case "any", _ if type(value) in LETTERS:
            words.append(LETTERS[type(value)])
            _spell(words[-1], value, words)
        case "record", dict():
            words.append("r")
            for key, own, _ in detail:
                _spell(own, value.get(key), words)
        case "array", list():
            words.append(str(len(value)))
            for item in value:
                _spell(detail, item, words)
        case "map", dict():
            words.append(str(len(value)))
            for key, item in value.items():
                words.append(_scalar("string", None, key))
                _spell(detail, item, words)
        case _:
            words.append(_scalar(kind, detail, value))


def _scalar(kind: str, detail: Any, value: Any) -> str:
    match kind, value:
        case "string", str():
            return "x" + value.encode(errors="surrogatepass").hex()
        case "bytes", bytes() | bytearray() | memoryview():
            return "x" + value.hex()
        case "enum", str() if value in detail:
            return str(detail.index(value))
        case ("bool", bool()) | ("int32" | "uint32" | "int64" | "uint64", int()):
            return str(int(value))
        # Other languages write 2.0 as 2, and in Python an int stands for the float that it equals.
        case "float32" | "float64", float() | int() if _is_real(value):
            return _FLOATS[kind].pack(value).hex()
        case "timestamp", datetime() if value.tzinfo and not (value - _EPOCH) % _TICKS[detail]:
            return str((value - _EPOCH) // _TICKS[detail])
    return "!" + ascii(value)[:100].encode().hex()


def _is_real(number: float) -> bool:
    return isinstance(number, float) or (type(number) is int and float(number) == number)
