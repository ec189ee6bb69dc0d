"""Generate the Protobuf messages that expose a reader's faults."""

import math
from collections.abc import Iterator
from itertools import combinations, count
from typing import Any

from google.protobuf.descriptor import FieldDescriptor as Proto

from serdemark.data.values import child
from serdemark.errors import UserError
from serdemark.evolution.protobuf.fields import (
    INTEGER_RANGES,
    Descriptor,
    counterparts,
    fields_of,
    item_path,
    oneof_of,
)
from serdemark.evolution.protobuf.trees import KEY, Tree

_INTEGER_EDGES = (2**31, 2**32, -1, 0)
_FLOAT32_MAX = 3.4028234663852886e38
_EDGE_VALUES: dict[int, tuple[object, ...]] = {
    Proto.TYPE_BOOL: (False,),
    Proto.TYPE_FLOAT: (0.0, _FLOAT32_MAX, -math.inf),
    Proto.TYPE_DOUBLE: (0.0, 1.7976931348623157e308, -math.inf),
    Proto.TYPE_STRING: ("", "Zoë 🙂"),
    Proto.TYPE_BYTES: (b"", b"\xff\xfe\x00"),
}


class Generator:
    """Generates messages that each test one field, with only the required fields beside it.

    Every ordinary value is distinct, so that a confusion of two fields is visible.
    """

    def __init__(self) -> None:
        self._counter = count(1)
        self._visited: set[tuple[Descriptor, Descriptor]] = set()

    def messages(
        self, writer: Descriptor, reader: Descriptor, path: str = ""
    ) -> Iterator[tuple[str, Tree]]:
        """Yield the test values of one pair of messages, each with the path that it tests."""
        if (writer, reader) in self._visited:
            return
        self._visited.add((writer, reader))
        fields, matches = fields_of(writer), counterparts(writer, reader)
        base = self._minimal(writer)
        yield path, base
        for number, field in fields.items():
            for field_path, value in self._values(field, matches.get(number), path):
                yield field_path, base | {number: value}
        yield path, self._full(writer)
        for first, second in combinations(
            filter(lambda number: oneof_of(matches[number]), matches), 2
        ):
            # The reader keeps only one of these, but the writer may be able to set both.
            oneofs = oneof_of(fields[first]), oneof_of(fields[second])
            can_set_both = oneofs[0] is None or oneofs[0] != oneofs[1]
            if can_set_both and oneof_of(matches[first]) == oneof_of(matches[second]):
                both = {number: self._ordinary(fields[number]) for number in (first, second)}
                yield child(path, fields[first].name), base | both

    def _values(
        self, field: Descriptor, match: Descriptor | None, path: str
    ) -> Iterator[tuple[str, Any]]:
        field_path = child(path, field.name)
        yield field_path, self._ordinary(field)
        if field.message_type:
            nested: list[tuple[str, Any]] = [(field_path, self._full(field.message_type))]
            if match and match.message_type:
                nested += self.messages(
                    field.message_type, match.message_type, item_path(path, field)
                )
        else:
            nested = [(field_path, item) for item in _edge_values(field)]
        for nested_path, item in nested:
            yield nested_path, [item] if field.is_repeated else item
        if field.is_repeated:
            items = [
                self._full(field.message_type) if field.message_type else self._item(field)
                for _ in range(2)
            ]
            yield field_path, items
            if field.message_type and KEY in items[0]:  # The reader may take these as a map.
                yield field_path, [items[0], items[1] | {KEY: items[0][KEY]}]

    def _minimal(self, message: Descriptor, parents: tuple[Descriptor, ...] = ()) -> Tree:
        if message in parents:
            raise UserError(
                f"{message.name} requires itself, so it has no value. Make that optional."
            )
        required = (field for field in fields_of(message).values() if field.is_required)
        return {field.number: self._item(field, (*parents, message)) for field in required}

    def _full(self, message: Descriptor) -> Tree:
        """Return a message with every field set. Of a oneof, the last field takes effect."""
        return {number: self._ordinary(field) for number, field in fields_of(message).items()}

    def _ordinary(self, field: Descriptor) -> Any:
        return [self._item(field)] if field.is_repeated else self._item(field)

    def _item(self, field: Descriptor, parents: tuple[Descriptor, ...] = ()) -> Any:
        if field.message_type:
            return self._minimal(field.message_type, parents)
        if field.enum_type:
            return field.enum_type.values[-1].number
        number = next(self._counter)
        by_type = {
            Proto.TYPE_BOOL: True,
            Proto.TYPE_FLOAT: number + 0.5,
            Proto.TYPE_DOUBLE: number + 0.1,
            Proto.TYPE_STRING: f"text {number}",
            Proto.TYPE_BYTES: f"bytes {number}".encode(),
        }
        return by_type.get(field.type, 1_000 + number)


def _edge_values(field: Descriptor) -> tuple[object, ...]:
    if field.enum_type:
        return tuple(symbol.number for symbol in field.enum_type.values)
    if limits := INTEGER_RANGES.get(field.cpp_type):
        return *(edge for edge in _INTEGER_EDGES if edge in limits), limits[-1], limits[0]
    return _EDGE_VALUES[field.type]
