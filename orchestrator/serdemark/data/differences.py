"""Find where a round trip changed a value."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass

from serdemark.data.avsc import branch_name
from serdemark.data.schema import ANY, Array, Map, Optional, Ref, Scalar, Schema, Type, Union
from serdemark.data.tokens import UnexpectedValue
from serdemark.data.values import EPOCH, TICK, UnionValue, Value, child
from serdemark.text import quantity

_KINDS = {
    type(None): "null",
    bool: "a boolean",
    int: "a number",
    float: "a number",
    str: "a string",
    bytes: "bytes",
    list: "a list",
    dict: "an object",
    UnionValue: "a union's branch",
}


@dataclass(frozen=True)
class Difference:
    """One changed value: its path, its field in the schema, and both sides as text."""

    path: str
    field: str
    expected: str
    got: str
    is_rounded_time: bool = False
    """Whether a timestamp only lost its microseconds."""
    kinds: tuple[str, str] | None = None
    """Both sides without their values, if `expected` or `got` shows one."""

    def __str__(self) -> str:
        return f"{self.path or 'the value'}: gave {self.expected}, got back {self.got}"


def differences(schema: Schema, original: Value, returned: Value) -> Iterator[Difference]:
    """Yield every change between two values of the root record, in schema order."""

    def walk(type_: Type, old: Value, new: Value, path: str, field: str) -> Iterator[Difference]:
        match type_, old, new:
            case Optional(inner), _, _:
                yield from walk(inner, old, new, path, field)
            case Scalar(kind="any"), list() | dict(), _ if type(old) is type(new):
                collection = Array(ANY) if isinstance(old, list) else Map(ANY)
                yield from walk(collection, old, new, path, field)
            case Ref(name), dict(), dict():
                for member in schema.records[name]:
                    key, field = member.wire, f"{name}.{member.wire}"
                    yield from walk(member.type, old[key], new[key], child(path, key), field)
            case Union(branches), UnionValue(), UnionValue() if old.branch == new.branch:
                yield from walk(branches[old.branch], old.value, new.value, path, field)
            case Array(inner), list(), list() if len(old) == len(new):
                for index, pair in enumerate(zip(old, new, strict=True)):
                    yield from walk(inner, pair[0], pair[1], f"{path}[{index}]", field)
            case Map(inner), dict(), dict():
                for key in {**old, **new}:
                    entry_path = f"{path}[{show(Scalar('string'), key)}]"
                    if key in old and key in new:
                        yield from walk(inner, old[key], new[key], entry_path, field)
                    elif key in old:
                        yield Difference(
                            entry_path,
                            field,
                            show(inner, old[key]),
                            "no such key",
                            kinds=("an entry", "no such key"),
                        )
                    else:
                        yield Difference(
                            entry_path,
                            field,
                            "no such key",
                            show(inner, new[key]),
                            kinds=("no such key", "an entry"),
                        )
            case Scalar(kind="timestamp", unit="us"), int(), int() if old != new:
                is_rounded = new % 1_000 == 0 and abs(new - old) < 1_000
                kinds = (
                    "a time",
                    "that time without its microseconds" if is_rounded else "another time",
                )
                yield Difference(path, field, show(type_, old), show(type_, new), is_rounded, kinds)
            case _ if not is_same(old, new):
                yield Difference(
                    path, field, show(type_, old), show(type_, new), kinds=_kinds(old, new)
                )

    return walk(Ref(schema.root), original, returned, "", schema.root)


def _kinds(old: Value, new: Value) -> tuple[str, str]:
    before, after = (_KINDS.get(type(value), "a value of another type") for value in (old, new))
    return before, "another one" if before == after else after


def is_same(old: Value, new: Value) -> bool:
    if isinstance(old, float) and isinstance(new, float):
        return old.hex() == new.hex() or (math.isnan(old) and math.isnan(new))
    if isinstance(old, float) and type(new) is int and 2**53 < abs(new) < 10**308:
        return old == float(new)  # JavaScript pads a large double's shortest digits with zeros.
    return bool(old == new) and isinstance(old, bool) == isinstance(new, bool)


def show(type_: Type, value: Value) -> str:
    match type_, value:
        case _, UnexpectedValue(description):
            text = description
        case Union(branches), UnionValue(branch, branch_value):
            text = f"{branch_name(branches[branch])} {show(branches[branch], branch_value)}"
        case Optional(inner), _:
            return show(inner, value)
        case Array() | Map() | Scalar(kind="any"), list() | dict():
            text = quantity(len(value), "item")
        case Ref(name), dict():
            text = f"a {name}"
        case _, bytes():
            text = f"bytes {value.hex()}" if value else "no bytes"
        case Scalar(kind="timestamp", unit=unit), int():
            try:
                text = (EPOCH + value * TICK[unit]).isoformat().replace("+00:00", "Z")
            except OverflowError:
                text = f"{value} {unit} from 1970"
        case _:
            text = json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()
    return truncate(text, 80)


def truncate(text: str, max_length: int = 50) -> str:
    return text if len(text) <= max_length else text[: max_length - 1] + "…"
