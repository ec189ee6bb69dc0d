"""A message's types and values as they are on the wire, so that libraries write the same bytes.

An enum is its number, a map whose keys are no strings is its list of entries, and a well-known
type is the message that defines it.
"""

import base64
from collections.abc import Sequence
from typing import Any

from google.protobuf import message_factory
from google.protobuf.descriptor import FieldDescriptor as Proto

from serdemark.data.importers.annotations import widen
from serdemark.data.importers.documents import Document
from serdemark.data.importers.notes import listing
from serdemark.data.importers.protobuf.descriptors import SCALARS, Names, is_map, map_value, member
from serdemark.data.importers.typed import Typed
from serdemark.data.schema import Array, Field, Map, Optional, Ref, Schema, Type
from serdemark.errors import UserError


def typed(root: Any, messages: Sequence[Document], said: list[str]) -> Typed:
    types = _Types()
    schema = Schema(types.record(root).name, types.records)
    spelled = [one._replace(value=_spelled(one.value)) for one in messages]
    if types.entry_lists:
        said.append(
            "Maps whose keys are not strings, which Protobuf libraries hold here as lists of "
            f"entries with the same bytes: {listing(types.entry_lists)}."
        )
    if types.unpacked:
        said.append(
            "Warning: Protobuf libraries pack these lists here, and your schema does not. Your "
            f"code reads that, but writes more bytes: {listing(types.unpacked)}."
        )
    parse = message_factory.GetMessageClass(root).FromString
    return Typed(
        widen(schema, (one.value for one in spelled)),
        spelled,
        format="protobuf",
        read=lambda data: _spelled(parse(data)),
    )


def schema_of(root: Any) -> tuple[Schema, dict[tuple[str, str], dict[int, str]]]:
    """Also return the symbols of each field that is an enum, by its record and its name."""
    types = _Types()
    return Schema(types.record(root).name, types.records), types.enums


def _has_string_keys(field: Any) -> bool:
    return bool(field.message_type.fields_by_name["key"].type == Proto.TYPE_STRING)


class _Types:
    def __init__(self) -> None:
        self.records: dict[str, tuple[Field, ...]] = {}
        self.entry_lists: list[str] = []
        self.unpacked: list[str] = []
        self.enums: dict[tuple[str, str], dict[int, str]] = {}
        self._names = Names()

    def record(self, message: Any) -> Ref:
        is_new = message not in self._names
        name = self._names.of(message)
        if is_new:
            self.records[name] = tuple(member(f, f.name, self._type(f)) for f in message.fields)
            for field in message.fields:
                if enum := (map_value(field) if is_map(field) else field).enum_type:
                    self.enums[name, field.name] = {own.number: own.name for own in enum.values}
        return Ref(name)

    def _type(self, field: Any) -> Type:
        place = f"{field.containing_type.name}.{field.name}"
        if field.type == Proto.TYPE_GROUP:
            raise UserError(f"{place} is a group, which few libraries read. Make it a message.")
        if is_map(field) and _has_string_keys(field):
            return Map(self._single(map_value(field)))
        one = self._single(field)
        if not field.is_repeated:
            is_entry = field.containing_type.GetOptions().map_entry  # Both halves are written.
            return Optional(one) if field.has_presence or is_entry else one
        if is_map(field):
            self.entry_lists.append(place)
        elif one.kind not in ("string", "bytes", "record") and not field.is_packed:
            self.unpacked.append(place)
        return Array(one)

    def _single(self, field: Any) -> Type:
        return self.record(field.message_type) if field.message_type else SCALARS[field.type]


def _spelled(message: Any) -> dict[str, Any]:
    if extension := next((f for f, _ in message.ListFields() if f.is_extension), None):
        raise UserError(f"{extension.full_name} is an extension. Make it a field of its message.")
    return {field.name: _field(message, field) for field in message.DESCRIPTOR.fields}


def _field(message: Any, field: Any) -> Any:
    held = getattr(message, field.name)
    if is_map(field):
        entries = {key: _single(map_value(field), held[key]) for key in sorted(held)}
        if _has_string_keys(field):
            return entries
        return [{"key": key, "value": value} for key, value in entries.items()]
    if field.is_repeated:
        return [_single(field, item) for item in held]
    is_unset = field.has_presence and not message.HasField(field.name)
    return None if is_unset else _single(field, held)


def _single(field: Any, held: Any) -> Any:
    if field.message_type:
        return _spelled(held)
    return base64.b64encode(held).decode() if isinstance(held, bytes) else held
