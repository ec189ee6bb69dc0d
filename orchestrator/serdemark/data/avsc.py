"""Read and write an Avro schema, with serdemark's annotations."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any, Literal

from serdemark.data.schema import (
    IDENTIFIER,
    NULL,
    Alternative,
    Array,
    Decimal,
    Enum,
    Field,
    Fixed,
    Map,
    NullLast,
    Optional,
    Ref,
    Scalar,
    ScalarKind,
    Schema,
    Type,
    Union,
    is_nullable,
)
from serdemark.errors import UserError, unknown_name

_PLAIN: dict[str, ScalarKind] = {
    "boolean": "bool",
    "float": "float32",
    "double": "float64",
    "string": "string",
    "bytes": "bytes",
    "null": "null",
}
_LOGICAL: dict[tuple[str, str], ScalarKind] = {
    ("int", "date"): "date",
    ("bytes", "hex"): "hex",
    ("string", "any-json"): "any",
}
_MAX_DIGITS = 1000
_UNITS: dict[str, Literal["ms", "us"]] = {"timestamp-millis": "ms", "timestamp-micros": "us"}
_PROTO_NUMBERS = range(1, 2**29)
_PROTO_RESERVED = range(19_000, 20_000)

WRAPPER = "items"
"""The only field of the record that is put around a value which is no record."""


@dataclass(frozen=True)
class Parsed:
    """A schema, and what reading values for it takes.

    `defaults` and `aliases` are by the names of a record and of its field. `names` gives our name
    of each named type by its full Avro name. If the top level was no record, the schema
    `is_wrapped` in one.
    """

    schema: Schema
    defaults: dict[tuple[str, str], Any]
    aliases: dict[tuple[str, str], list[str]]
    names: dict[str, str]
    is_wrapped: bool


def parse(document: object) -> Schema:
    """Return the schema that a dataset's parsed `schema.avsc` describes."""
    parsed = parse_given(document)
    if parsed.is_wrapped:
        raise UserError("the top level must be a record. Wrap it in a record with one field.")
    return parsed.schema


def parse_given(document: object, root: str | None = None) -> Parsed:
    """Of a list of named types the last is the root, unless another record is named."""
    parser = _Parser()
    *_, top = (parser.type(node, "the top level", "") for node in definitions(document))
    if root is not None:
        found = parser.find(root, "")
        if not isinstance(found, Ref):
            raise unknown_name("record", root, parser.records)
        top = found
    name = top.name if isinstance(top, Ref) else identifier("Root", parser.taken)
    parser.records.setdefault(name, (Field(WRAPPER, WRAPPER, top, 1),))
    schema = Schema(name, parser.records).rooted_at(name)
    return Parsed(schema, parser.defaults, parser.aliases, parser.names, not isinstance(top, Ref))


def definitions(document: Any) -> list[Any]:
    """Return the types of a file that lists several named ones, or else its only type."""
    is_listing = isinstance(document, list) and all(
        isinstance(node, dict) and "name" in node for node in document
    )
    return document if is_listing and document else [document]


def branch_name(type_: Type) -> str:
    """Return the key under which Avro's JSON puts a value of this branch of a union."""
    match type_:
        case Ref(name) | Enum(name) | Fixed(name) | Decimal(fixed=Fixed(name)):
            return name
        case Decimal():
            return "bytes"
        case Scalar():
            spelled = _spell_scalar(type_)
            return str(spelled["type"] if isinstance(spelled, dict) else spelled)
    return type_.kind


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
            case NullLast(inner):
                return [spell(inner), "null"]
            case Optional(inner):
                return ["null", spell(inner)]
            case Union(branches):
                return list(map(spell, branches))
            case Decimal(precision, scale, fixed):
                stored = spell(fixed) if fixed else {"type": "bytes"}
                logical = {"logicalType": "decimal", "precision": precision, "scale": scale}
                return stored | logical if isinstance(stored, dict) else stored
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
        if isinstance(type_, Fixed):
            return {"type": "fixed", "name": type_.name, "size": type_.size}
        fields = [
            {"name": field.name}
            | ({"wireName": field.wire} if field.wire != field.name else {})
            | ({"protoNumber": field.number} if field.number != place else {})
            | ({"omitNull": True} if field.omit_null else {})
            | ({"oneof": field.oneof} if isinstance(field, Alternative) else {})
            | {"type": spell(field.type)}
            for place, field in enumerate(schema.records[type_.name], 1)
        ]
        return {"type": "record", "name": type_.name, "fields": fields}

    return spell(Ref(schema.root))


def _spell_scalar(scalar: Scalar) -> Any:
    if plain := [name for name, kind in _PLAIN.items() if kind == scalar.kind]:
        return plain[0]
    for (stored, logical), kind in _LOGICAL.items():
        if kind == scalar.kind:
            return {"type": stored, "logicalType": logical}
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
    """`space` is the namespace of the type that a node stands in."""

    def __init__(self) -> None:
        self.records: dict[str, tuple[Field, ...]] = {}
        self.defaults: dict[tuple[str, str], Any] = {}
        self.aliases: dict[tuple[str, str], list[str]] = {}
        self.names: dict[str, str] = {}
        self.taken: set[str] = set()
        self._named: dict[str, Type] = {}

    def type(self, node: Any, where: str, space: str) -> Type:
        match node:
            case [_, *_]:
                return self._union(node, where, space)
            case str():
                return self.type({"type": node}, where, space)
            case {"type": list(branches)}:
                return self.type(branches, where, space)
            case {"type": "record" | "error", "fields": list()}:
                return self._record(node, where, space)
            case {"type": "enum", "symbols": [_, *_]}:
                return self._enum(node, where, space)
            case {"type": "fixed", "size": int(size)} if size >= 0:
                fixed = Fixed(self._new_name(node, where, space), size)
                return self._named.setdefault(fixed.name, _decimal(node, fixed) or fixed)
            case {"type": "array", "items": items}:
                return Array(self.type(items, where, space))
            case {"type": "map", "values": values}:
                return Map(self.type(values, where, space))
            case {"type": str(name), "logicalType": str(logical)} if (name, logical) in _LOGICAL:
                return Scalar(_LOGICAL[name, logical])
            case {"type": "bytes"} if decimal := _decimal(node, None):
                return decimal
            case {"type": "int" | "long"}:
                return _integer(node, where)
            case {"type": str(name)} if name in _PLAIN:
                return Scalar(_PLAIN[name])
            case {"type": str(name)} if found := self.find(name, space):
                return found
        raise UserError(
            f"{where}: {str(node)[:80]} is not a supported type. Use {', '.join(_PLAIN)}, int, "
            "long, a record with fields, an enum with symbols, an array with items, a map with "
            "values, a fixed with a size, a union, or the name of an earlier type."
        )

    def find(self, name: str, space: str) -> Type | None:
        """Look a type up by its full name, or else by the last part of that alone."""
        own = self.names.get(_full_name(name, space)) or self.names.get(name)
        return self._named.get(own or name.rpartition(".")[2])

    def _union(self, nodes: list[Any], where: str, space: str) -> Type:
        branches = tuple(self.type(node, where, space) for node in nodes)
        is_nested = any(isinstance(node, list) for node in nodes)
        if is_nested or len(set(map(branch_name, branches))) < len(branches):
            raise UserError(f"{where}: give a union each type once, and no union as a branch.")
        if len(branches) != 2 or NULL not in branches:
            return Union(branches)
        return Optional(branches[1]) if branches[0] == NULL else NullLast(branches[0])

    def _new_name(self, node: dict[str, Any], where: str, space: str) -> str:
        full = _full_name(str(node.get("name", "")), str(node.get("namespace", space) or ""))
        short = full.rpartition(".")[2]
        if not IDENTIFIER.fullmatch(short) or full in self.names:
            raise UserError(f"{where}: give the {node['type']} an identifier of its own as name.")
        return self.names.setdefault(full, identifier(short, self.taken))

    def _enum(self, node: dict[str, Any], where: str, space: str) -> Enum:
        name = self._new_name(node, where, space)
        symbols = tuple(map(str, node["symbols"]))
        if len(set(symbols)) < len(symbols) or not all(map(IDENTIFIER.fullmatch, symbols)):
            raise UserError(f"enum {name}: make its symbols distinct identifiers.")
        enum = self._named[name] = Enum(name, symbols)
        return enum

    def _record(self, node: dict[str, Any], where: str, space: str) -> Ref:
        name = self._new_name(node, where, space)
        ref = self._named[name] = Ref(name)
        inner_space = next(reversed(self.names)).rpartition(".")[0]
        fields = tuple(
            self._field(field, name, place, inner_space)
            for place, field in enumerate(node["fields"], 1)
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

    def _field(self, node: object, record: str, place: int, space: str) -> Field:
        if not isinstance(node, dict) or not isinstance(node.get("name"), str):
            raise UserError(f"record {record}: give field {place} a name and a type.")
        where = f"{record}.{node['name']}"
        type_ = self.type(node.get("type"), where, space)
        number = node.get("protoNumber", place)
        if type(number) is not int or number not in _PROTO_NUMBERS or number in _PROTO_RESERVED:
            raise UserError(f"{where}: protoNumber must be 1 to 2^29-1, and not 19000 to 19999.")
        if "default" in node:
            self.defaults[record, node["name"]] = node["default"]
        if isinstance(node.get("aliases"), list):
            self.aliases[record, node["name"]] = list(map(str, node["aliases"]))
        wire = str(node.get("wireName", node["name"]))
        if "oneof" not in node:
            omit_null = bool(node.get("omitNull")) and is_nullable(type_)
            return Field(node["name"], wire, type_, number, omit_null)
        if not isinstance(type_, Optional):
            raise UserError(f'{where}: a field of a oneof is optional. Write ["null", TYPE].')
        return Alternative(node["name"], wire, type_, number, True, oneof=str(node["oneof"]))


def _full_name(name: str, space: str) -> str:
    return name if "." in name or not space else f"{space}.{name}"


def _decimal(node: dict[str, Any], fixed: Fixed | None) -> Decimal | None:
    """As Avro's specification says, a decimal that makes no sense is just its bytes."""
    match node.get("logicalType"), node.get("precision"), node.get("scale", 0):
        case "decimal", int(precision), int(scale) if 0 <= scale <= precision <= _MAX_DIGITS:
            return Decimal(precision, scale, fixed)
    return None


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
