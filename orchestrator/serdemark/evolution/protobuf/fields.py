"""Match and describe the fields of two versions of a Protobuf message."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from google.protobuf import descriptor_pb2
from google.protobuf.descriptor import FieldDescriptor as Proto

from serdemark.data.importers.protobuf.descriptors import is_map
from serdemark.data.values import child
from serdemark.evolution.verdicts import format_value

Descriptor = Any
"""The descriptor of a message, a field or an enum. Each Protobuf backend has its own classes."""

INTEGER_RANGES = {
    Proto.CPPTYPE_INT32: range(-(2**31), 2**31),
    Proto.CPPTYPE_UINT32: range(2**32),
    Proto.CPPTYPE_INT64: range(-(2**63), 2**63),
    Proto.CPPTYPE_UINT64: range(2**64),
}


class MessagePair(NamedTuple):
    path: str
    writer: Descriptor
    reader: Descriptor


@lru_cache(maxsize=4096)
def fields_of(message: Descriptor) -> dict[int, Descriptor]:
    """Return a message's fields and extensions, by number."""
    extensions = message.file.pool.FindAllExtensions(message)
    return {field.number: field for field in (*message.fields, *extensions)}


@lru_cache(maxsize=4096)
def counterparts(writer: Descriptor, reader: Descriptor) -> dict[int, Descriptor]:
    """Map the number of each of the writer's fields to the reader's field that means the same.

    That is the field of the same name, or else the one of the same number if its name is new.
    """
    written, read = fields_of(writer), fields_of(reader)
    read_by_name = {field.name: field for field in read.values()}
    written_names = {field.name for field in written.values()}
    matches = {}
    for number, field in written.items():
        if field.name in read_by_name:
            matches[number] = read_by_name[field.name]
        elif number in read and read[number].name not in written_names:
            matches[number] = read[number]
    return matches


def message_pairs(writer: Descriptor, reader: Descriptor) -> Iterator[MessagePair]:
    """Yield each pair of corresponding messages once, at its shortest path."""
    pending, visited = [MessagePair("", writer, reader)], {(writer, reader)}
    for pair in pending:
        yield pair
        for field, match in matched_fields(pair):
            types = field.message_type, match.message_type
            if all(types) and types not in visited:
                visited.add(types)
                pending.append(MessagePair(item_path(pair.path, field), *types))


def matched_fields(pair: MessagePair) -> Iterator[tuple[Descriptor, Descriptor]]:
    for number, match in counterparts(pair.writer, pair.reader).items():
        yield fields_of(pair.writer)[number], match


def item_path(path: str, field: Descriptor) -> str:
    return child(path, field.name) + ("[]" if field.is_repeated else "")


def oneof_of(field: Descriptor) -> str | None:
    """Return the name of a field's oneof, other than the one that `optional` is compiled to."""
    oneof = field.containing_oneof
    is_synthetic = (
        oneof and len(oneof.fields) == 1 and oneof.name.lstrip("X_") == field.name.lstrip("X_")
    )
    return oneof.name if oneof and not is_synthetic else None


def syntax_of(descriptor: Descriptor) -> str:
    return (
        descriptor_pb2.FileDescriptorProto.FromString(descriptor.file.serialized_pb).syntax
        or "proto2"
    )


def type_name(field: Descriptor) -> str:
    if is_map(field):
        return f"map<{', '.join(map(type_name, field.message_type.fields))}>"
    if named_type := field.message_type or field.enum_type:
        return f"{'group ' * (field.type == Proto.TYPE_GROUP)}{named_type.name}"
    return descriptor_pb2.FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()


def declaration(field: Descriptor) -> str:
    """Return a field's label, type, default and oneof, much as a `.proto` file has them."""
    oneof = oneof_of(field)
    is_optional = field.has_presence and not (oneof or field.message_type)
    label = "required " if field.is_required else "optional " if is_optional else ""
    label = "repeated " if field.is_repeated and not is_map(field) else label
    default = f" [default = {format_item(field, field.default_value)}]" * field.has_default_value
    return f"{label}{type_name(field)}{default}" + (f" in oneof {oneof}" if oneof else "")


def format_item(field: Descriptor, item: object) -> str:
    """Describe one value of a field, and name it if it is an enum's."""
    if field.enum_type and (symbol := field.enum_type.values_by_number.get(item)):
        return f"{symbol.name} ({item})"
    if field.enum_type:
        return f"the unknown number {item}"
    return f"a {type_name(field)} message" if field.message_type else format_value(item)
