"""The types and values of a message on the wire, so that libraries write the same bytes.

An enum is its number, a map with non-string keys is a list of entries, and a well-known type is the
message that defines it.
"""

import base64
from collections.abc import Sequence
from typing import Any

from google.protobuf import message_factory
from google.protobuf.descriptor import FieldDescriptor as Proto

from serdemark.data.importers.annotations import widen
from serdemark.data.importers.documents import Document
from serdemark.data.importers.notes import format_paths
from serdemark.data.importers.protobuf.descriptors import SCALARS, Names, is_map, to_field
from serdemark.data.importers.protobuf.traversal import item_field
from serdemark.data.importers.typed import Typed
from serdemark.data.schema import Array, Field, Map, Optional, Ref, Schema, Type
from serdemark.errors import UserError


def apply_schema(root: Any, messages: Sequence[Document], notes: list[str]) -> Typed:
    builder = _TypeBuilder()
    schema = Schema(builder.record(root).name, builder.records)
    documents = [message.map(_message_to_json) for message in messages]
    if builder.entry_lists:
        notes.append(
            "Maps whose keys are not strings, which Protobuf libraries hold here as lists of "
            f"entries with the same bytes: {format_paths(builder.entry_lists)}."
        )
    if builder.unpacked:
        notes.append(
            "Warning: Protobuf libraries pack these lists here, and your schema does not. Your "
            f"code reads that, but writes more bytes: {format_paths(builder.unpacked)}."
        )
    parse = message_factory.GetMessageClass(root).FromString
    schema = widen(schema, (document.value for document in documents))
    return Typed(
        schema, documents, format="protobuf", read=lambda data: _message_to_json(parse(data))
    )


def has_string_keys(field: Any) -> bool:
    return bool(field.message_type.fields_by_name["key"].type == Proto.TYPE_STRING)


class _TypeBuilder:
    def __init__(self) -> None:
        self.records: dict[str, tuple[Field, ...]] = {}
        self.entry_lists: list[str] = []
        self.unpacked: list[str] = []
        self._names = Names()

    def record(self, message: Any) -> Ref:
        is_new = message not in self._names
        name = self._names.of(message)
        if is_new:
            fields = (to_field(field, field.name, self._type(field)) for field in message.fields)
            self.records[name] = tuple(fields)
        return Ref(name)

    def _type(self, field: Any) -> Type:
        name = f"{field.containing_type.name}.{field.name}"
        if field.type == Proto.TYPE_GROUP:
            raise UserError(f"{name} is a group, which few libraries read. Make it a message.")
        if is_map(field) and has_string_keys(field):
            return Map(self._item_type(item_field(field)))
        item_type = self._item_type(field)
        if not field.is_repeated:
            # Key and value are both written.
            is_entry = field.containing_type.GetOptions().map_entry
            return Optional(item_type) if field.has_presence or is_entry else item_type
        if is_map(field):
            self.entry_lists.append(name)
        elif item_type.kind not in ("string", "bytes", "record") and not field.is_packed:
            self.unpacked.append(name)
        return Array(item_type)

    def _item_type(self, field: Any) -> Type:
        return self.record(field.message_type) if field.message_type else SCALARS[field.type]


def _message_to_json(message: Any) -> dict[str, Any]:
    if extension := next((field for field, _ in message.ListFields() if field.is_extension), None):
        raise UserError(f"{extension.full_name} is an extension. Make it a field of its message.")
    return {field.name: _field_to_json(message, field) for field in message.DESCRIPTOR.fields}


def _field_to_json(message: Any, field: Any) -> Any:
    value = getattr(message, field.name)
    if is_map(field):
        entries = {key: _item_to_json(item_field(field), value[key]) for key in sorted(value)}
        if has_string_keys(field):
            return entries
        return [{"key": key, "value": item} for key, item in entries.items()]
    if field.is_repeated:
        return [_item_to_json(field, item) for item in value]
    is_unset = field.has_presence and not message.HasField(field.name)
    return None if is_unset else _item_to_json(field, value)


def _item_to_json(field: Any, value: Any) -> Any:
    if field.message_type:
        return _message_to_json(value)
    return base64.b64encode(value).decode() if isinstance(value, bytes) else value
