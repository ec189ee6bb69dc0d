"""Go through a document in Protobuf's JSON form, beside its descriptor."""

from collections.abc import Callable, Iterator
from typing import Any

from serdemark.data.importers.protobuf.descriptors import is_map, map_value

WELL_KNOWN = "google.protobuf."
WRAPPERS = {
    f"{WELL_KNOWN}{name}Value"
    for name in ("Double", "Float", "Int64", "UInt64", "Int32", "UInt32", "Bool", "String", "Bytes")
}
_SPELLED_APART = WRAPPERS | {
    WELL_KNOWN + name
    for name in ("Timestamp", "Duration", "FieldMask", "Any", "Struct", "Value", "ListValue")
}


def is_record(message: Any) -> bool:
    """Tell whether a type is a message that JSON spells as an object of its fields."""
    return message is not None and message.full_name not in _SPELLED_APART


def item_field(field: Any) -> Any:
    """Return the field that types each single value: a map's `value`, or else itself."""
    return map_value(field) if is_map(field) else field


def scalar_field(field: Any) -> Any:
    """Return the field inside a wrapper such as `StringValue`, or else the field itself."""
    is_wrapper = field.message_type and field.message_type.full_name in WRAPPERS
    return field.message_type.fields_by_name["value"] if is_wrapper else field


def members(message: Any, node: dict[str, Any]) -> Iterator[tuple[Any, str]]:
    """Yield each field that an object has, with its key there."""
    fields = {key: own for own in message.fields for key in (own.name, own.json_name)}
    return ((fields[key], key) for key in node if key in fields)


def items(field: Any, held: Any) -> list[Any]:
    """Return the single values of a field, without nulls."""
    every = held.values() if is_map(field) and held else held or [] if field.is_repeated else [held]
    return [item for item in every if item is not None]


def mapped(
    message: Any,
    node: Any,
    leaf: Callable[[Any, Any], Any],
    key_of: Callable[[Any], str] | None = None,
) -> Any:
    """Return a document with `leaf(field, value)` for each value that is no record.

    What does not fit the descriptor is left as it is, for Protobuf's parser to name.
    """
    if not isinstance(node, dict):
        return node

    def single(field: Any, item: Any) -> Any:
        own = item_field(field)
        if is_record(own.message_type):
            return mapped(own.message_type, item, leaf, key_of)
        return None if item is None else leaf(field, item)

    def whole(field: Any, held: Any) -> Any:
        if is_map(field) and isinstance(held, dict):
            return {key: single(field, item) for key, item in held.items()}
        if field.is_repeated and isinstance(held, list):
            return [single(field, item) for item in held]
        return held if field.is_repeated else single(field, held)

    known = {key: field for field, key in members(message, node)}
    return {
        key_of(known[key]) if key_of and key in known else key: (
            whole(known[key], held) if key in known else held
        )
        for key, held in node.items()
    }
