"""The types of a message in Protobuf's JSON mapping, adapted to the user's documents."""

import base64
import decimal
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from serdemark.data import times
from serdemark.data.importers.annotations import widen
from serdemark.data.importers.documents import Document
from serdemark.data.importers.notes import format_paths
from serdemark.data.importers.protobuf import traversal
from serdemark.data.importers.protobuf.descriptors import SCALARS, Names, is_map, schema_field
from serdemark.data.importers.protobuf.traversal import WELL_KNOWN
from serdemark.data.importers.typed import Typed
from serdemark.data.schema import ANY, Array, Enum, Field, Map, Optional, Ref, Scalar, Schema, Type
from serdemark.errors import UserError

_STRING = Scalar("string")
_WELL_KNOWN_TYPES: dict[str, Type] = {
    f"{WELL_KNOWN}Duration": _STRING,
    f"{WELL_KNOWN}FieldMask": _STRING,
    f"{WELL_KNOWN}Any": Map(ANY),
    f"{WELL_KNOWN}Struct": Map(ANY),
    f"{WELL_KNOWN}Value": ANY,
    f"{WELL_KNOWN}ListValue": Array(ANY),
}
_HEX_ID = re.compile(r"([0-9a-fA-F]{2}){8,}")


def apply_schema(
    root: Any, documents: Sequence[Document], has_hex_bytes: bool, notes: list[str]
) -> Typed:
    if not traversal.is_record(root):
        raise UserError(f"{root.full_name} has no fields of its own in JSON. Leave out --schema.")
    builder = _TypeBuilder(has_hex_bytes)
    for document in documents:
        builder.observe(root, document.value)
    schema = Schema(builder.record(root).name, builder.records)
    if builder.hex_like_fields:
        notes.append(
            "Warning: these bytes were read as Base64, but look like hex: "
            f"{format_paths(builder.hex_like_fields)}. If they are, as OpenTelemetry's ids are, "
            "give --hex-bytes."
        )
    normalized = [
        document._replace(
            value=traversal.map_leaves(root, document.value, builder.normalize, builder.key_of)
        )
        for document in documents
    ]
    return Typed(widen(schema, (document.value for document in normalized)), normalized)


@dataclass
class _FieldUsage:
    """How the documents use one field: its first key, its values, and whether any lacks it."""

    key: str | None = None
    items: list[Any] = field(default_factory=list)
    is_ever_absent: bool = False


class _TypeBuilder:
    def __init__(self, has_hex_bytes: bool) -> None:
        self.records: dict[str, tuple[Field, ...]] = {}
        self.hex_like_fields: list[str] = []
        self._has_hex_bytes = has_hex_bytes
        self._names = Names()
        self._usage: defaultdict[str, _FieldUsage] = defaultdict(_FieldUsage)
        self._item_types: dict[str, Type] = {}

    def observe(self, message: Any, node: dict[str, Any]) -> None:
        keys = {descriptor.name: key for descriptor, key in traversal.members(message, node)}
        for descriptor in message.fields:
            usage, key = self._usage[descriptor.full_name], keys.get(descriptor.name)
            value = None if key is None else node[key]
            usage.key, usage.is_ever_absent = (
                usage.key or key,
                usage.is_ever_absent or value is None,
            )
            inner = traversal.item_field(descriptor).message_type
            for item in traversal.items(descriptor, value):
                if traversal.is_record(inner):
                    self.observe(inner, item)
                else:
                    usage.items.append(item)

    def key_of(self, descriptor: Any) -> str:
        return self._usage[descriptor.full_name].key or str(descriptor.json_name)

    def record(self, message: Any) -> Ref:
        is_new = message not in self._names
        name = self._names.of(message)
        if is_new:
            fields = (
                schema_field(descriptor, self.key_of(descriptor), self._type(descriptor))
                for descriptor in message.fields
            )
            self.records[name] = tuple(fields)
        return Ref(name)

    def normalize(self, descriptor: Any, item: Any) -> Any:
        """Convert a value that Protobuf's parser has accepted to the form of `values.jsonl`."""
        match self._item_types[descriptor.full_name].kind:
            case "int32" | "uint32" | "int64" | "uint64":
                return int(decimal.Decimal(item))
            case "float32" | "float64" if isinstance(item, str):
                return float(item)
            case "bytes":
                return base64.b64encode(base64.urlsafe_b64decode(item + "==")).decode()
        return item

    def _type(self, descriptor: Any) -> Type:
        item_type = self._item_types[descriptor.full_name] = self._item_type(descriptor)
        type_ = (
            Map(item_type)
            if is_map(descriptor)
            else Array(item_type)
            if descriptor.is_repeated
            else item_type
        )
        is_optional = descriptor.has_presence or self._usage[descriptor.full_name].is_ever_absent
        return Optional(type_) if is_optional else type_

    def _item_type(self, descriptor: Any) -> Type:
        items = self._usage[descriptor.full_name].items
        leaf = traversal.scalar_field(traversal.item_field(descriptor))
        if traversal.is_record(leaf.message_type):
            return self.record(leaf.message_type)
        if leaf.message_type:
            is_time = all(isinstance(item, str) and times.is_utc(item) for item in items)
            fallback = Scalar("timestamp") if is_time else _STRING
            return _WELL_KNOWN_TYPES.get(leaf.message_type.full_name, fallback)
        if leaf.enum_type and not (items and all(isinstance(item, int) for item in items)):
            symbols = tuple(symbol.name for symbol in leaf.enum_type.values)
            is_named = all(item in symbols for item in items)
            return Enum(self._names.of(leaf.enum_type), symbols) if is_named else ANY
        if SCALARS[leaf.type].kind == "bytes":
            if self._has_hex_bytes:
                return Scalar("hex")
            self.hex_like_fields += (
                [descriptor.name] if items and all(map(_HEX_ID.fullmatch, items)) else []
            )
        return SCALARS[leaf.type]
