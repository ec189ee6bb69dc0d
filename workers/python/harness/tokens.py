"""Convert between protocol tokens and plain values.

A record is a dict keyed by wire names, an enum is its symbol, and a timestamp is a datetime.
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
    tokens = iter(text.split())
    return [_read(ROOT, next(tokens), tokens) for _ in range(count)]


def write(values: Iterable[Any]) -> str:
    tokens: list[str] = []
    for value in values:
        _write(ROOT, value, tokens)
    return " ".join(tokens)


def _read(name: str, token: str, tokens: Iterator[str]) -> Any:
    kind, detail = SHAPES[name]
    match kind:
        case _ if token == "null":
            return None
        case "optional":
            return _read(detail, token, tokens)
        case "any":
            return _read(token, next(tokens), tokens)
        case "record":
            fields = (
                (key, _read(shape, next(tokens), tokens), omit) for key, shape, omit in detail
            )
            return {key: value for key, value, omit in fields if not (omit and value is None)}
        case "array":
            return [_read(detail, next(tokens), tokens) for _ in range(int(token))]
        case "map":
            return {
                bytes.fromhex(next(tokens)[1:]).decode(): _read(detail, next(tokens), tokens)
                for _ in range(int(token))
            }
        case "enum":
            return detail[int(token)]
        case "string":
            return bytes.fromhex(token[1:]).decode()
        case "bytes":
            return bytes.fromhex(token[1:])
        case "bool":
            return token == "1"
        case "timestamp":
            return _EPOCH + int(token) * _TICKS[detail]
        case "float32" | "float64":
            return _FLOATS[kind].unpack(bytes.fromhex(token))[0]
    return int(token)


def _write(name: str, value: Any, tokens: list[str]) -> None:
    kind, detail = SHAPES[name]
    match kind, value:
        case _, None:
            tokens.append("null")
        case "optional", _:
            _write(detail, value, tokens)
        case "any", _ if type(value) in LETTERS:
            tokens.append(LETTERS[type(value)])
            _write(tokens[-1], value, tokens)
        case "record", dict():
            tokens.append("r")
            for key, shape, _ in detail:
                _write(shape, value.get(key), tokens)
        case "array", list():
            tokens.append(str(len(value)))
            for item in value:
                _write(detail, item, tokens)
        case "map", dict():
            tokens.append(str(len(value)))
            for key, item in value.items():
                tokens.append(_scalar("string", None, key))
                _write(detail, item, tokens)
        case _:
            tokens.append(_scalar(kind, detail, value))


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
        # Other languages write 2.0 as 2, so accept an int that equals a float exactly.
        case "float32" | "float64", float() | int() if _is_exact_float(value):
            return _FLOATS[kind].pack(value).hex()
        case "timestamp", datetime() if value.tzinfo and not (value - _EPOCH) % _TICKS[detail]:
            return str((value - _EPOCH) // _TICKS[detail])
    return "!" + ascii(value)[:100].encode().hex()


def _is_exact_float(number: float) -> bool:
    return isinstance(number, float) or (type(number) is int and float(number) == number)
