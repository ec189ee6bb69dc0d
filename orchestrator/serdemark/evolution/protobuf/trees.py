"""Protobuf messages as plain trees, which can be compared across schemas.

A tree maps the number of each field that is set to its value. A message is a tree, a repeated field
is a list, and a map is a list of entries, as on the wire.
"""

from typing import Any

from google.protobuf import message_factory

from serdemark.data.importers.protobuf.descriptors import is_map
from serdemark.evolution.protobuf.fields import Descriptor, fields_of

Tree = dict[int, Any]
KEY, VALUE = 1, 2
"""The field numbers in a map's entry."""


def encode(descriptor: Descriptor, tree: Tree) -> bytes:
    message = message_factory.GetMessageClass(descriptor)()
    _fill(message, tree)
    data: bytes = message.SerializePartialToString(deterministic=True)
    return data


def parse(descriptor: Descriptor, data: bytes) -> Any:
    return message_factory.GetMessageClass(descriptor).FromString(data)


def to_tree(message: Any) -> Tree:
    return {field.number: _field_to_tree(field, value) for field, value in message.ListFields()}


def _field_to_tree(field: Descriptor, value: Any) -> Any:
    if is_map(field):
        value_field = field.message_type.fields_by_number[VALUE]
        return [{KEY: key, VALUE: _field_to_tree(value_field, value[key])} for key in value]
    if field.message_type:
        return list(map(to_tree, value)) if field.is_repeated else to_tree(value)
    return list(value) if field.is_repeated else value


def _fill(message: Any, tree: Tree) -> None:
    for number, value in tree.items():
        field = fields_of(message.DESCRIPTOR)[number]
        if field.is_repeated or field.message_type:
            container = (
                message.Extensions[field] if field.is_extension else getattr(message, field.name)
            )
            _fill_container(container, field, value)
        elif field.is_extension:
            message.Extensions[field] = value
        else:
            setattr(message, field.name, value)


def _fill_container(container: Any, field: Descriptor, value: Any) -> None:
    if is_map(field):
        key_field, value_field = field.message_type.fields
        for entry in value:
            key = entry.get(KEY, key_field.default_value)
            if value_field.message_type:
                _fill(container[key], entry.get(VALUE, {}))
            else:
                container[key] = entry.get(VALUE, value_field.default_value)
    elif not field.message_type:
        container.extend(value)
    elif field.is_repeated:
        for item in value:
            _fill(container.add(), item)
    else:
        container.SetInParent()
        _fill(container, value)
