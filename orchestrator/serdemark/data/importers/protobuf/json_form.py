"""The types of a message in Protobuf's JSON mapping, adapted to the user's documents."""

import base64
import decimal
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from serdemark.data import times
from serdemark.data.importers.annotations import widen
from serdemark.data.importers.documents import Document
from serdemark.data.importers.notes import format_paths
from serdemark.data.importers.protobuf import traversal
from serdemark.data.importers.protobuf.descriptors import SCALARS, Names, is_map, to_field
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
    root: Any, documents: Sequence[Document], hex_bytes: bool, notes: list[str]
) -> Typed:
    if not traversal.is_record(root):
        raise UserError(f"{root.full_name} has no fields of its own in JSON. Leave out --schema.")
    builder = _TypeBuilder(hex_bytes)
    for document in documents:
        builder.observe(root, document.value)
    schema = Schema(builder.record(root).name, builder.records)
    if builder.hex_like_fields:
        notes.append(
            "Warning: these bytes were read as Base64, but look like hex: "
            f"{format_paths(builder.hex_like_fields)}. If they are, as OpenTelemetry's ids are, "
            "give --hex-bytes."
        )
    normalize = partial(
        traversal.map_leaves, root, convert=builder.normalize, key_of=builder.key_of
    )
    normalized = [document.map(normalize) for document in documents]
    return Typed(widen(schema, (document.value for document in normalized)), normalized)


@dataclass
class _FieldUsage:
    """How the documents use one field: its first key, its values, and whether any lacks it."""

    items: list[Any]
    key: str | None = None
    is_ever_absent: bool = False


class _TypeBuilder:
    def __init__(self, hex_bytes: bool) -> None:
        self.records: dict[str, tuple[Field, ...]] = {}
        self.hex_like_fields: list[str] = []
        self._hex_bytes = hex_bytes
        self._names = Names()
        self._usage: defaultdict[str, _FieldUsage] = defaultdict(lambda: _FieldUsage([]))
        self._item_types: dict[str, Type] = {}

    def observe(self, message: Any, node: dict[str, Any]) -> None:
        keys = {field.name: key for field, key in traversal.members(message, node)}
        for field in message.fields:
            usage, key = self._usage[field.full_name], keys.get(field.name)
            value = None if key is None else node[key]
            usage.key = usage.key or key
            usage.is_ever_absent |= value is None
            inner = traversal.item_field(field).message_type
            for item in traversal.items(field, value):
                if traversal.is_record(inner):
                    self.observe(inner, item)
                else:
                    usage.items.append(item)

    def key_of(self, field: Any) -> str:
        return self._usage[field.full_name].key or str(field.json_name)

    def record(self, message: Any) -> Ref:
        is_new = message not in self._names
        name = self._names.of(message)
        if is_new:
            self.records[name] = tuple(map(self._field, message.fields))
        return Ref(name)

    def normalize(self, field: Any, item: Any) -> Any:
        """Convert a value that Protobuf's parser has accepted to the form of `values.jsonl`."""
        match self._item_types[field.full_name].kind:
            case "int32" | "uint32" | "int64" | "uint64":
                return int(decimal.Decimal(item))
            case "float32" | "float64" if isinstance(item, str):
                return float(item)
            case "bytes":
                return base64.b64encode(base64.urlsafe_b64decode(item + "==")).decode()
        return item

    def _field(self, field: Any) -> Field:
        type_ = self._item_types[field.full_name] = self._item_type(field)
        if field.is_repeated:
            type_ = Map(type_) if is_map(field) else Array(type_)
        is_optional = field.has_presence or self._usage[field.full_name].is_ever_absent
        return to_field(field, self.key_of(field), Optional(type_) if is_optional else type_)

    def _item_type(self, field: Any) -> Type:
        items = self._usage[field.full_name].items
        leaf = traversal.scalar_field(traversal.item_field(field))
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
            if self._hex_bytes:
                return Scalar("hex")
            if items and all(map(_HEX_ID.fullmatch, items)):
                self.hex_like_fields.append(field.name)
        return SCALARS[leaf.type]
