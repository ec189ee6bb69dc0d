"""Generate the Avro values that expose a reader's faults.

A union's value is a pair of its branch's name and the value, which is how fastavro selects one.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import Any

from serdemark.data.values import child
from serdemark.evolution.avro.schemas import (
    NAMED_TYPES,
    Node,
    branch_name,
    branches,
    resolution,
    source_field,
)

_EDGE_VALUES: dict[str, tuple[object, ...]] = {
    "boolean": (True, False),
    "int": (2**24 + 1, 2**31 - 1, -(2**31)),
    "long": (2**31, 2**53 + 1, 2**63 - 1, -(2**63)),
    "float": (3.4028234663852886e38, -math.inf),
    "double": (1.7976931348623157e308, -math.inf),
    "string": ("", "Zoë 🙂"),
    "bytes": (b"", b"\xff\xfe\x00"),
}
TICKS_PER_MILLISECOND = {"millis": 1, "micros": 1_000, "nanos": 1_000_000}
_MILLISECONDS = {
    "time": (45_296_789, 0, 86_399_999),
    "timestamp": (1_700_000_000_123, -1, 4_102_444_800_000),
}
"""Whole milliseconds, which every unit can hold. The first of each is an ordinary value."""


class NoValueError(Exception):
    """A type has no value, as with a record that must contain itself."""


class Generator:
    """Generates values that each test one field, with an ordinary value in every other."""

    def __init__(self) -> None:
        self._counter = count(1)
        self._visited: set[tuple[str, object]] = set()

    def values(
        self, writer: Node, reader: Node | None, path: str = ""
    ) -> Iterator[tuple[str, Any]]:
        """Yield the test values of a type, each with the path that it tests."""
        for branch in branches(writer):
            with suppress(NoValueError):
                for value_path, value in self._branch_values(
                    branch, reader and resolution(branch, reader), path
                ):
                    yield (
                        value_path,
                        (branch_name(branch), value) if writer["type"] == "union" else value,
                    )

    def _branch_values(
        self, writer: Node, reader: Node | None, path: str
    ) -> Iterator[tuple[str, Any]]:
        base = self._ordinary(writer)
        yield path, base
        if writer["type"] in NAMED_TYPES:
            pair = writer["name"], reader and reader["name"]
            if pair in self._visited:
                return
            self._visited.add(pair)
        match writer["type"]:
            case "record":
                sources = (
                    (source_field(writer, field), field)
                    for field in (reader["fields"] if reader else [])
                )
                read_types = {source["name"]: field["type"] for source, field in sources if source}
                for field in writer["fields"]:
                    name = field["name"]
                    for value_path, value in self.values(
                        field["type"], read_types.get(name), child(path, name)
                    ):
                        if value != base[name] and not _is_unchanged_primitive(
                            field["type"], read_types.get(name)
                        ):
                            yield value_path, base | {name: value}
            case "array":
                for value_path, item in self.values(
                    writer["items"], reader and reader["items"], f"{path}[]"
                ):
                    yield value_path, [item, item]
            case "map":
                for value_path, item in self.values(
                    writer["values"], reader and reader["values"], f"{path}{{}}"
                ):
                    yield value_path, {"key": item}
            case _:
                yield from ((path, value) for value in _edge_values(writer))

    def _ordinary(self, node: Node, parents: tuple[str, ...] = ()) -> Any:
        """Return a small value that differs from all the others."""
        match node["type"]:
            case "union":
                for branch in sorted(node["branches"], key=lambda branch: branch["type"] != "null"):
                    with suppress(NoValueError):
                        return branch_name(branch), self._ordinary(branch, parents)
                raise NoValueError
            case "record" if node["name"] in parents:
                raise NoValueError
            case "record":
                parents = (*parents, node["name"])
                return {
                    field["name"]: self._ordinary(field["type"], parents)
                    for field in node["fields"]
                }
            case "enum" if not node["symbols"]:
                raise NoValueError
        if node["type"] == "enum" or _logical_values(node):
            return _edge_values(node)[0]
        number = next(self._counter)
        by_type = {
            "null": None,
            "array": [],
            "map": {},
            "boolean": number % 2 == 1,
            "float": number + 0.5,
            "double": number + 0.1,
            "string": f"text {number}",
            "bytes": f"bytes {number}".encode(),
            "fixed": bytes([number % 255 + 1]) * node.get("size", 0),
        }
        return by_type.get(node["type"], 1_000 + number)


def _is_unchanged_primitive(writer: Node, reader: Node | None) -> bool:
    """Return whether varying a field would only add messages, which a wide record cannot afford."""
    return writer["type"] in _EDGE_VALUES and writer == reader


def _edge_values(node: Node) -> tuple[object, ...]:
    if node["type"] == "enum":
        return tuple(node["symbols"])
    return _logical_values(node) or _EDGE_VALUES.get(node["type"], ())


def _logical_values(node: Node) -> tuple[object, ...]:
    """Return valid underlying values of a logical type, or nothing for one that is not known."""
    kind, _, unit = str(node.get("logicalType")).removeprefix("local-").partition("-")
    match kind, node["type"]:
        case "time" | "timestamp", "int" | "long" if unit in TICKS_PER_MILLISECOND:
            ticks = (time * TICKS_PER_MILLISECOND[unit] for time in _MILLISECONDS[kind])
            return tuple(tick for tick in ticks if node["type"] == "long" or abs(tick) < 2**31)
        case "date", "int":
            return 19_675, -1, 47_482
        case "uuid", "string":
            return ("123e4567-e89b-42d3-a456-426614174000",)
        case "decimal", "bytes" | "fixed" if isinstance(node.get("precision"), int):
            largest = 10 ** min(node["precision"], 1_000) - 1
            numbers = min(1_200, largest), largest, -largest
            return tuple(
                number.to_bytes(node.get("size") or number.bit_length() // 8 + 1, signed=True)
                for number in numbers
            )
    return ()
