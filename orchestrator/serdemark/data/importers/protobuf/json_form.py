"""A message's types as Protobuf's JSON mapping has them, fitted to how the documents spell them."""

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
from serdemark.data.importers.notes import listing
from serdemark.data.importers.protobuf import traversal
from serdemark.data.importers.protobuf.descriptors import SCALARS, Names, is_map, member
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


def typed(root: Any, documents: Sequence[Document], has_hex_bytes: bool, said: list[str]) -> Typed:
    if not traversal.is_record(root):
        raise UserError(f"{root.full_name} has no fields of its own in JSON. Leave out --schema.")
    types = _Types(has_hex_bytes)
    for document in documents:
        types.observe(root, document.value)
    schema = Schema(types.record(root).name, types.records)
    if types.like_hex:
        said.append(
            "Warning: these bytes were read as Base64, but look like hex: "
            f"{listing(types.like_hex)}. If they are, as OpenTelemetry's ids are, give --hex-bytes."
        )
    spelled = [
        one._replace(value=traversal.mapped(root, one.value, types.conformed, types.key_of))
        for one in documents
    ]
    return Typed(widen(schema, (one.value for one in spelled)), spelled)


@dataclass
class _Seen:
    """How the documents spell one field: its first key, its values, and whether any lacks it."""

    key: str | None = None
    items: list[Any] = field(default_factory=list)
    is_ever_absent: bool = False


class _Types:
    def __init__(self, has_hex_bytes: bool) -> None:
        self.records: dict[str, tuple[Field, ...]] = {}
        self.like_hex: list[str] = []
        self._has_hex_bytes = has_hex_bytes
        self._names = Names()
        self._seen: defaultdict[str, _Seen] = defaultdict(_Seen)
        self._item_types: dict[str, Type] = {}

    def observe(self, message: Any, node: dict[str, Any]) -> None:
        keys = {own.name: key for own, key in traversal.members(message, node)}
        for own in message.fields:
            seen, key = self._seen[own.full_name], keys.get(own.name)
            held = None if key is None else node[key]
            seen.key, seen.is_ever_absent = seen.key or key, seen.is_ever_absent or held is None
            inner = traversal.item_field(own).message_type
            for item in traversal.items(own, held):
                if traversal.is_record(inner):
                    self.observe(inner, item)
                else:
                    seen.items.append(item)

    def key_of(self, own: Any) -> str:
        return self._seen[own.full_name].key or str(own.json_name)

    def record(self, message: Any) -> Ref:
        is_new = message not in self._names
        name = self._names.of(message)
        if is_new:
            fields = (member(own, self.key_of(own), self._type(own)) for own in message.fields)
            self.records[name] = tuple(fields)
        return Ref(name)

    def conformed(self, own: Any, item: Any) -> Any:
        """Respell a value that Protobuf's parser has accepted."""
        match self._item_types[own.full_name].kind:
            case "int32" | "uint32" | "int64" | "uint64":
                return int(decimal.Decimal(item))
            case "float32" | "float64" if isinstance(item, str):
                return float(item)
            case "bytes":
                return base64.b64encode(base64.urlsafe_b64decode(item + "==")).decode()
        return item

    def _type(self, own: Any) -> Type:
        one = self._item_types[own.full_name] = self._single(own)
        type_ = Map(one) if is_map(own) else Array(one) if own.is_repeated else one
        is_optional = own.has_presence or self._seen[own.full_name].is_ever_absent
        return Optional(type_) if is_optional else type_

    def _single(self, own: Any) -> Type:
        items, held = (
            self._seen[own.full_name].items,
            traversal.scalar_field(traversal.item_field(own)),
        )
        if traversal.is_record(held.message_type):
            return self.record(held.message_type)
        if held.message_type:
            is_time = all(isinstance(item, str) and times.is_utc(item) for item in items)
            time = Scalar("timestamp") if is_time else _STRING
            return _WELL_KNOWN_TYPES.get(held.message_type.full_name, time)
        if held.enum_type and not (items and all(isinstance(item, int) for item in items)):
            symbols = tuple(symbol.name for symbol in held.enum_type.values)
            is_named = all(item in symbols for item in items)
            return Enum(self._names.of(held.enum_type), symbols) if is_named else ANY
        if SCALARS[held.type].kind == "bytes":
            if self._has_hex_bytes:
                return Scalar("hex")
            self.like_hex += [own.name] if items and all(map(_HEX_ID.fullmatch, items)) else []
        return SCALARS[held.type]
