"""Compare what a Protobuf writer wrote with what a reader of another schema has."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from google.protobuf.descriptor import FieldDescriptor as Proto
from google.protobuf.message import DecodeError

from serdemark.data.importers.protobuf.descriptors import is_map
from serdemark.data.values import child
from serdemark.evolution.protobuf import trees
from serdemark.evolution.protobuf.fields import (
    INTEGER_RANGES,
    Descriptor,
    counterparts,
    fields_of,
    format_item,
    item_path,
    oneof_of,
    type_name,
)
from serdemark.evolution.protobuf.trees import KEY, Tree
from serdemark.evolution.verdicts import Finding, misread
from serdemark.text import quantity


def compare(
    writer: Descriptor, sent: Tree, reader: Descriptor, read: Tree, path: str = ""
) -> Iterator[Finding]:
    """Yield each way in which a reader's message means something other than the writer's."""
    fields, matches = fields_of(writer), counterparts(writer, reader)
    sources = {match.number: number for number, match in matches.items()}
    for number, match in matches.items():
        # An empty message stands for every other in which a field is absent on both sides.
        is_set = number in sent or match.number in read
        if is_set or all(fields[other].is_required for other in sent):
            yield from _compare_field(
                fields[number], sent.get(number), match, read.get(match.number), path
            )
    for number in read.keys() - sources.keys():
        field, source = fields_of(reader)[number], fields.get(number)
        if number in sent and source:
            detail = f"{source.name} is read as {field.name}, which now has its number, {number}."
            yield Finding("silently wrong", child(path, source.name), detail)
    for number in sent.keys() - matches.keys():
        oneof = oneof_of(fields[number])
        if oneof in reader.oneofs_by_name:
            detail = f"The reader does not know this case, and sees the oneof {oneof} as unset."
            yield Finding("silently wrong", child(path, fields[number].name), detail)


def _compare_field(
    field: Descriptor, sent: Any, match: Descriptor, read: Any, path: str
) -> Iterator[Finding]:
    field_path = child(path, field.name)
    if not any(side.is_repeated or side.message_type for side in (field, match)):
        yield from _compare_scalar_field(field, sent, match, read, field_path)
        return
    sent_items, read_items = _items(field, sent), _items(match, read)
    is_entry = any(side.containing_type.GetOptions().map_entry for side in (field, match))
    if is_entry and field.message_type and match.message_type:  # An entry always has a value.
        sent_items, read_items = sent_items or [{}], read_items or [{}]
    if sent_items and not (read_items or match.is_repeated or match.has_presence):
        read_items = [match.default_value]  # Without presence, a zero value is not stored.
    if len(sent_items) != len(read_items):
        yield _count_finding(field, sent_items, match, read_items, field_path)
        return
    if field.message_type and match.message_type and (is_map(field) or is_map(match)):
        sent_items, read_items = (
            sorted(items, key=_entry_order) for items in (sent_items, read_items)
        )
    for sent_item, read_item in zip(sent_items, read_items, strict=True):
        yield from _compare_item(field, sent_item, match, read_item, item_path(path, field))


def _items(field: Descriptor, value: Any) -> list[Any]:
    return [] if value is None else value if field.is_repeated else [value]


def _entry_order(entry: Tree) -> str:
    key = entry.get(KEY) or ""
    return key.decode(errors="replace") if isinstance(key, bytes) else str(key)


def _count_finding(
    field: Descriptor, sent: list[Any], match: Descriptor, read: list[Any], path: str
) -> Finding:
    if is_map(match) and field.message_type and len(set(map(_entry_order, sent))) == len(read) > 0:
        detail = "If a key repeats, the map keeps only its last entry. Otherwise it is safe."
    elif not read:
        detail = f"It is written, but the reader's {match.name} is empty{_cause(field, match)}."
    else:
        counts = f"{quantity(len(sent), 'value')}, and the reader has {len(read)}"
        detail = f"The writer has {counts}{_cause(field, match)}."
    return Finding("silently wrong", path, detail)


def _compare_scalar_field(
    field: Descriptor, sent: Any, match: Descriptor, read: Any, path: str
) -> Iterator[Finding]:
    """Compare effective values, since an absent field has its default."""
    sent_item = field.default_value if sent is None else sent
    read_item = match.default_value if read is None else read
    if sent is None and read is None:
        is_case = oneof_of(field) or oneof_of(match)
        if (sent_item or read_item or field.enum_type) and not (
            is_case or _is_same(field, sent_item, match, read_item)
        ):
            written, seen = format_item(field, sent_item), format_item(match, read_item)
            detail = f"When it is absent, the writer means {written}, and the reader sees {seen}."
            yield Finding("silently wrong", path, detail)
    else:
        yield from _compare_item(field, sent_item, match, read_item, path)


def _compare_item(
    field: Descriptor, sent: Any, match: Descriptor, read: Any, path: str
) -> Iterator[Finding]:
    if field.message_type and match.message_type:
        yield from compare(field.message_type, sent, match.message_type, read, path)
    elif not _is_same(field, sent, match, read):
        cause = _cause(field, match)
        if match.type == Proto.TYPE_STRING and isinstance(read, bytes):
            yield misread(path, format_item(field, sent), "a string that is not valid UTF-8")
            return
        limits = INTEGER_RANGES.get(match.cpp_type)
        if limits and type(sent) is int and sent not in limits:
            cause = cause or f", since {type_name(match)} holds {limits[0]} to {limits[-1]}"
        elif (
            match.enum_type
            and match.enum_type.is_closed
            and sent not in match.enum_type.values_by_number
        ):
            cause = cause or ", since a closed enum drops a number that it does not know"
        elif field.type != match.type:
            cause = cause or f", since {type_name(field)} is decoded as {type_name(match)}"
        yield misread(path, format_item(field, sent), format_item(match, read), cause)


def _cause(field: Descriptor, match: Descriptor) -> str:
    """Explain a loss that does not depend on the value, if there is one."""
    if field.number != match.number:
        return f", since the writer's number is {field.number} and the reader's is {match.number}"
    if oneof_of(match) and field.type == match.type and not field.enum_type:
        return f", since the reader's oneof {oneof_of(match)} keeps only one of its fields"
    return ""


def _is_same(field: Descriptor, sent: Any, match: Descriptor, read: Any) -> bool:
    if field.message_type or match.message_type:  # A message and its bytes are interchangeable.
        with suppress(DecodeError):
            if match.type == Proto.TYPE_BYTES:
                return bool(trees.to_tree(trees.parse(field.message_type, read)) == sent)
        return False
    if match.type == Proto.TYPE_STRING and isinstance(read, bytes):
        return False
    if (
        field.enum_type
        and match.enum_type
        and _means_another_symbol(field.enum_type, match.enum_type, sent)
    ):
        return False
    sent, read = (item.encode() if isinstance(item, str) else item for item in (sent, read))
    return bool(sent == read) or all(
        isinstance(item, float) and math.isnan(item) for item in (sent, read)
    )


def _means_another_symbol(writer: Descriptor, reader: Descriptor, number: int) -> bool:
    """Return whether the reader takes a number for another symbol, and not a renamed one."""
    written, read = (
        {symbol.name for symbol in enum.values if symbol.number == number}
        for enum in (writer, reader)
    )
    has_moved = any(name in reader.values_by_name for name in written)
    is_taken = any(name in writer.values_by_name for name in read)
    return written.isdisjoint(read) and (has_moved or is_taken)
