"""Traverse a document in Protobuf's JSON mapping together with its descriptor."""

from collections.abc import Callable, Iterator
from typing import Any

from serdemark.data.importers.protobuf.descriptors import is_map

WELL_KNOWN = "google.protobuf."
_WRAPPED = ("Double", "Float", "Int64", "UInt64", "Int32", "UInt32", "Bool", "String", "Bytes")
WRAPPERS = {f"{WELL_KNOWN}{name}Value" for name in _WRAPPED}
_SPECIAL_JSON_TYPES = WRAPPERS | {
    WELL_KNOWN + name
    for name in ("Timestamp", "Duration", "FieldMask", "Any", "Struct", "Value", "ListValue")
}


def is_record(message: Any) -> bool:
    """Whether a type is a message that JSON encodes as an object of its fields."""
    return message is not None and message.full_name not in _SPECIAL_JSON_TYPES


def item_field(field: Any) -> Any:
    """Return the field that describes each item: a map's `value`, or else the field itself."""
    return field.message_type.fields_by_name["value"] if is_map(field) else field


def scalar_field(field: Any) -> Any:
    """Return the field inside a wrapper such as `StringValue`, or else the field itself."""
    is_wrapper = field.message_type and field.message_type.full_name in WRAPPERS
    return field.message_type.fields_by_name["value"] if is_wrapper else field


def members(message: Any, node: dict[str, Any]) -> Iterator[tuple[Any, str]]:
    """Yield each field that is present in an object, with its key."""
    fields = {key: field for field in message.fields for key in (field.name, field.json_name)}
    return ((fields[key], key) for key in node if key in fields)


def items(field: Any, value: Any) -> list[Any]:
    """Return the non-null items of a field's value."""
    values = (value or []) if field.is_repeated else [value]
    values = value.values() if is_map(field) and value else values
    return [item for item in values if item is not None]


def map_leaves(
    message: Any,
    node: Any,
    convert: Callable[[Any, Any], Any],
    key_of: Callable[[Any], str] | None = None,
) -> Any:
    """Return the document with `convert(field, value)` applied to each non-record value.

    Values that do not match the descriptor are left for Protobuf's parser to report.
    """
    if not isinstance(node, dict):
        return node

    def map_item(field: Any, item: Any) -> Any:
        if is_record(item_type := item_field(field).message_type):
            return map_leaves(item_type, item, convert, key_of)
        return None if item is None else convert(field, item)

    def map_field(field: Any, value: Any) -> Any:
        if is_map(field) and isinstance(value, dict):
            return {key: map_item(field, item) for key, item in value.items()}
        if field.is_repeated and isinstance(value, list):
            return [map_item(field, item) for item in value]
        return value if field.is_repeated else map_item(field, value)

    fields_by_key = {key: field for field, key in members(message, node)}
    return {
        key_of(fields_by_key[key]) if key_of and key in fields_by_key else key: (
            map_field(fields_by_key[key], value) if key in fields_by_key else value
        )
        for key, value in node.items()
    }
