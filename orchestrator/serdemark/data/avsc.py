"""Read and write an Avro schema, with serdemark's annotations."""

import re
import unicodedata
from typing import Any, Literal

from serdemark.data.schema import (
    IDENTIFIER,
    Array,
    Enum,
    Field,
    Map,
    Optional,
    Ref,
    Scalar,
    ScalarKind,
    Schema,
    Type,
)
from serdemark.errors import UserError, unknown

_PLAIN: dict[str, ScalarKind] = {
    "boolean": "bool",
    "float": "float32",
    "double": "float64",
    "string": "string",
    "bytes": "bytes",
}
_UNITS: dict[str, Literal["ms", "us"]] = {"timestamp-millis": "ms", "timestamp-micros": "us"}
_PROTO_NUMBERS = range(1, 2**29)
_PROTO_RESERVED = range(19_000, 20_000)

Defaults = dict[tuple[str, str], Any]
"""The default of each field that has one, by the names of its record and of itself."""


def parse(document: object) -> Schema:
    """Return the schema that a parsed `.avsc` file describes."""
    return parse_with_defaults(document)[0]


def parse_with_defaults(document: object, root: str | None = None) -> tuple[Schema, Defaults]:
    """Of a list of types the last is the root, unless another record is named."""
    parser = _Parser()
    nodes = document if isinstance(document, list) and document else [document]
    *_, last = (parser.type(node, "the top level") for node in nodes)
    if root is not None:
        last = Ref(root.rpartition(".")[2])
        if last.name not in parser.records:
            raise unknown("record", root, parser.records)
    if not isinstance(last, Ref):
        raise UserError("the top level must be a record. Wrap it in a record with one field.")
    return Schema(last.name, parser.records).rooted_at(last.name), parser.defaults


def identifier(text: str, taken: set[str]) -> str:
    """Return an Avro name that resembles a text, and add it to those that are taken."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    stem = plain if IDENTIFIER.fullmatch(plain) else re.sub(r"\W+", "_", plain).strip("_")
    name = stem = f"_{stem}" if stem[:1].isdigit() else stem or "field"
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}{number}"
    taken.add(name)
    return name


def render(schema: Schema) -> Any:
    """Return the document that `parse` reads as this schema."""
    defined: set[str] = set()

    def spell(type_: Type) -> Any:
        match type_:
            case Optional(inner):
                return ["null", spell(inner)]
            case Array(inner):
                return {"type": "array", "items": spell(inner)}
            case Map(inner):
                return {"type": "map", "values": spell(inner)}
            case Scalar():
                return _spell_scalar(type_)
        if type_.name in defined:
            return type_.name
        defined.add(type_.name)
        if isinstance(type_, Enum):
            return {"type": "enum", "name": type_.name, "symbols": list(type_.symbols)}
        fields = [
            {"name": field.name}
            | ({"wireName": field.wire} if field.wire != field.name else {})
            | ({"protoNumber": field.number} if field.number != place else {})
            | ({"omitNull": True} if field.omit_null else {})
            | {"type": spell(field.type)}
            for place, field in enumerate(schema.records[type_.name], 1)
        ]
        return {"type": "record", "name": type_.name, "fields": fields}

    return spell(Ref(schema.root))


def _spell_scalar(scalar: Scalar) -> Any:
    if plain := [name for name, kind in _PLAIN.items() if kind == scalar.kind]:
        return plain[0]
    if scalar.kind == "timestamp":
        [logical] = (name for name, unit in _UNITS.items() if unit == scalar.unit)
        return {"type": "long", "logicalType": logical}
    name = "long" if scalar.kind.endswith("64") else "int"
    annotations = {
        "unsigned": scalar.kind.startswith("u"),
        "big": scalar.big and scalar.kind == "int64",
        "protoKind": scalar.proto_kind != "varint" and scalar.proto_kind,
    }
    used = {key: value for key, value in annotations.items() if value}
    return {"type": name, **used} if used else name


class _Parser:
    def __init__(self) -> None:
        self.records: dict[str, tuple[Field, ...]] = {}
        self.defaults: Defaults = {}
        self._named: dict[str, Type] = {}

    def type(self, node: Any, where: str) -> Type:
        match node:
            case ["null", inner] | [inner, "null"] if not isinstance(inner, list):
                return Optional(self.type(inner, where))
            case list():
                raise UserError(f'{where}: the only union supported is ["null", TYPE].')
            case "null":
                return Optional(Scalar("string"))
            case str():
                return self.type({"type": node}, where)
            case {"type": "record", "fields": [_, *_]}:
                return self._record(node, where)
            case {"type": "enum", "symbols": [_, *_]}:
                return self._enum(node, where)
            case {"type": "fixed"}:
                return self._named.setdefault(self._new_name(node, where), Scalar("bytes"))
            case {"type": "array", "items": items}:
                return Array(self.type(items, where))
            case {"type": "map", "values": values}:
                return Map(self.type(values, where))
            case {"type": "int" | "long"}:
                return _integer(node, where)
            case {"type": str(name)} if name in _PLAIN:
                return Scalar(_PLAIN[name])
            case {"type": str(name)} if name.rpartition(".")[2] in self._named:
                return self._named[name.rpartition(".")[2]]
        raise UserError(
            f"{where}: {str(node)[:80]} is not a supported type. Use {', '.join(_PLAIN)}, int, "
            "long, a record with fields, an enum with symbols, an array with items, a map with "
            "values, or the name of an earlier record or enum."
        )

    def _new_name(self, node: dict[str, Any], where: str) -> str:
        name = str(node.get("name", "")).rpartition(".")[2]
        if not IDENTIFIER.fullmatch(name) or name in self._named:
            raise UserError(f"{where}: give the {node['type']} an identifier of its own as name.")
        return name

    def _enum(self, node: dict[str, Any], where: str) -> Enum:
        name = self._new_name(node, where)
        symbols = tuple(map(str, node["symbols"]))
        if len(set(symbols)) < len(symbols) or not all(map(IDENTIFIER.fullmatch, symbols)):
            raise UserError(f"enum {name}: make its symbols distinct identifiers.")
        enum = self._named[name] = Enum(name, symbols)
        return enum

    def _record(self, node: dict[str, Any], where: str) -> Ref:
        name = self._new_name(node, where)
        ref = self._named[name] = Ref(name)
        fields = tuple(
            self._field(field, name, place) for place, field in enumerate(node["fields"], 1)
        )
        for label, keys in (
            ("name", [field.name for field in fields]),
            ("wireName", [field.wire for field in fields]),
            ("protoNumber", [str(field.number) for field in fields]),
        ):
            if len(set(keys)) < len(keys):
                twice = next(key for key in keys if keys.count(key) > 1)
                raise UserError(f"record {name}: two fields have the {label} {twice}. Change one.")
        self.records[name] = fields
        return ref

    def _field(self, node: object, record: str, place: int) -> Field:
        if not isinstance(node, dict) or not isinstance(node.get("name"), str):
            raise UserError(f"record {record}: give field {place} a name and a type.")
        where = f"{record}.{node['name']}"
        type_ = self.type(node.get("type"), where)
        number = node.get("protoNumber", place)
        if type(number) is not int or number not in _PROTO_NUMBERS or number in _PROTO_RESERVED:
            raise UserError(f"{where}: protoNumber must be 1 to 2^29-1, and not 19000 to 19999.")
        if "default" in node:
            self.defaults[record, node["name"]] = node["default"]
        omit_null = bool(node.get("omitNull")) and isinstance(type_, Optional)
        return Field(
            node["name"], str(node.get("wireName", node["name"])), type_, number, omit_null
        )


def _integer(node: dict[str, Any], where: str) -> Scalar:
    is_long = node["type"] == "long"
    if is_long and str(node.get("logicalType")) in _UNITS:
        return Scalar("timestamp", unit=_UNITS[node["logicalType"]])
    proto_kind = node.get("protoKind", "varint")
    unsigned = bool(node.get("unsigned"))
    allowed = ("varint", "fixed") if unsigned else ("varint", "zigzag", "fixed")
    if proto_kind not in allowed:
        raise UserError(f"{where}: protoKind must be one of {', '.join(allowed)}.")
    if is_long:
        big = unsigned or bool(node.get("big"))
        return Scalar("uint64" if unsigned else "int64", big=big, proto_kind=proto_kind)
    return Scalar("uint32" if unsigned else "int32", proto_kind=proto_kind)
