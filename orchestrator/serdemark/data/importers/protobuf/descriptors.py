"""Helpers for Protobuf descriptors that the wire form and the JSON form share."""

from typing import Any

from google.protobuf.descriptor import FieldDescriptor as Proto

from serdemark.data.avsc import identifier
from serdemark.data.schema import Alternative, Field, Optional, Scalar, Type

SCALARS = {
    Proto.TYPE_BOOL: Scalar("bool"),
    Proto.TYPE_FLOAT: Scalar("float32"),
    Proto.TYPE_DOUBLE: Scalar("float64"),
    Proto.TYPE_STRING: Scalar("string"),
    Proto.TYPE_BYTES: Scalar("bytes"),
    Proto.TYPE_ENUM: Scalar("int32"),
    Proto.TYPE_INT32: Scalar("int32"),
    Proto.TYPE_SINT32: Scalar("int32", proto_kind="zigzag"),
    Proto.TYPE_SFIXED32: Scalar("int32", proto_kind="fixed"),
    Proto.TYPE_UINT32: Scalar("uint32"),
    Proto.TYPE_FIXED32: Scalar("uint32", proto_kind="fixed"),
    Proto.TYPE_INT64: Scalar("int64"),
    Proto.TYPE_SINT64: Scalar("int64", proto_kind="zigzag"),
    Proto.TYPE_SFIXED64: Scalar("int64", proto_kind="fixed"),
    Proto.TYPE_UINT64: Scalar("uint64", big=True),
    Proto.TYPE_FIXED64: Scalar("uint64", big=True, proto_kind="fixed"),
}


class Names:
    """Assigns each message and enum a unique name, even if two packages share one."""

    def __init__(self) -> None:
        self._by_full_name: dict[str, str] = {}
        self._used_names: set[str] = set()

    def __contains__(self, descriptor: Any) -> bool:
        return descriptor.full_name in self._by_full_name

    def of(self, descriptor: Any) -> str:
        if descriptor not in self:
            self._by_full_name[descriptor.full_name] = identifier(descriptor.name, self._used_names)
        return self._by_full_name[descriptor.full_name]


def is_map(field: Any) -> bool:
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


def to_field(field: Any, wire: str, type_: Type) -> Field:
    """Return a field with its number and oneof. An optional field is omitted when null."""
    oneof = field.containing_oneof
    if oneof and len(oneof.fields) > 1:
        return Alternative(field.name, wire, type_, field.number, True, oneof=oneof.name)
    return Field(field.name, wire, type_, field.number, isinstance(type_, Optional))
