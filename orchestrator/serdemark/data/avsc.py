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
    Case,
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

_PRIMITIVES: dict[str, ScalarKind] = {"boolean": "bool", "float": "float32", "double": "float64"}
_PRIMITIVES |= {"string": "string", "bytes": "bytes", "null": "null"}
_LOGICAL: dict[tuple[str, str], ScalarKind] = {
    ("int", "date"): "date",
    ("bytes", "hex"): "hex",
    ("string", "any-json"): "any",
}
_MAX_PRECISION = 1000
_TIME_UNITS: dict[str, Literal["ms", "us"]] = {"timestamp-millis": "ms", "timestamp-micros": "us"}
_PROTO_NUMBERS = range(1, 2**29)
_PROTO_RESERVED = range(19_000, 20_000)

WRAPPER = "items"
"""The only field of the record that wraps a top-level value of any other type."""


@dataclass(frozen=True)
class Parsed:
    """A schema, with the Avro metadata that is needed to read values for it.

    `defaults` is keyed by record name and field name. `names` maps the full Avro
    name of each named type to its name in `schema`. `is_wrapped` is set if the top-level type was
    not a record and has been wrapped in one.
    """

    schema: Schema
    defaults: dict[tuple[str, str], Any]
    names: dict[str, str]
    is_wrapped: bool


def parse(document: object) -> Schema:
    """Return the schema that a dataset's parsed `schema.avsc` describes."""
    parsed = parse_user_schema(document)
    if parsed.is_wrapped:
        raise UserError("the top level must be a record. Wrap it in a record with one field.")
    return parsed.schema


def parse_user_schema(document: object, root: str | None = None) -> Parsed:
    """Parse any Avro schema. In a list of named types, the default root is the last one."""
    parser = _Parser()
    *_, top = (parser.type(node, "the top level", "") for node in definitions(document))
    if root is not None:
        root_type = parser.find(root, "")
        if not isinstance(root_type, Ref):
            raise unknown_name("record", root, parser.records)
        top = root_type
    name = top.name if isinstance(top, Ref) else identifier("Root", parser.used_names)
    parser.records.setdefault(name, (Field(WRAPPER, WRAPPER, top, 1),))
    schema = Schema(name, parser.records).rooted_at(name)
    return Parsed(schema, parser.defaults, parser.names, not isinstance(top, Ref))


def definitions(document: Any) -> list[Any]:
    """Return the named types that a schema file lists, or else its only type."""
    nodes = document if isinstance(document, list) else []
    is_type_list = nodes and all(isinstance(node, dict) and "name" in node for node in nodes)
    return nodes if is_type_list else [document]


def branch_name(type_: Type) -> str:
    """Return the key that identifies this union branch in Avro's JSON encoding."""
    match type_:
        case Ref(name) | Enum(name) | Fixed(name) | Decimal(fixed=Fixed(name)):
            return name
        case Decimal():
            return "bytes"
        case Scalar():
            rendered = _render_scalar(type_)
            return str(rendered["type"] if isinstance(rendered, dict) else rendered)
    return type_.kind


def identifier(text: str, used_names: set[str]) -> str:
    """Return an unused Avro name that resembles `text`, and add it to `used_names`."""
    text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    stem = text if IDENTIFIER.fullmatch(text) else re.sub(r"\W+", "_", text).strip("_")
    name = stem = f"_{stem}" if stem[:1].isdigit() else stem or "field"
    suffix = 1
    while name in used_names:
        suffix += 1
        name = f"{stem}{suffix}"
    used_names.add(name)
    return name


def type_name(hint: str, used_names: set[str]) -> str:
    """Return an unused name in Pascal case that resembles `hint`, and add it to `used_names`."""
    parts = re.findall(r"[A-Za-z][A-Za-z0-9]*", hint)
    return identifier("".join(part[0].upper() + part[1:] for part in parts) or "Record", used_names)


def singular(noun: str) -> str:
    if noun.endswith("ies"):
        return noun[:-3] + "y"
    if noun.endswith(("sses", "uses", "xes", "ches", "shes")):
        return noun[:-2]
    return noun[:-1] if noun.endswith("s") and not noun.endswith(("ss", "us")) else noun


def render(schema: Schema) -> Any:
    """Return the document that `parse` reads as this schema."""
    defined: set[str] = set()

    def render_type(type_: Type) -> Any:
        match type_:
            case NullLast(inner):
                return [render_type(inner), "null"]
            case Optional(inner):
                return ["null", render_type(inner)]
            case Union(branches):
                return list(map(render_type, branches))
            case Decimal(precision, scale, fixed):
                underlying = render_type(fixed) if fixed else {"type": "bytes"}
                logical = {"logicalType": "decimal", "precision": precision, "scale": scale}
                return underlying | logical if isinstance(underlying, dict) else underlying
            case Array(inner):
                return {"type": "array", "items": render_type(inner)}
            case Map(inner):
                return {"type": "map", "values": render_type(inner)}
            case Scalar():
                return _render_scalar(type_)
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
            | ({"protoNumber": field.number} if field.number != position else {})
            | ({"omitNull": True} if field.omit_null else {})
            | ({"oneof": field.oneof} if isinstance(field, Alternative) else {})
            | (_render_case(field) if isinstance(field, Case) else {})
            | {"type": render_type(field.type)}
            for position, field in enumerate(schema.records[type_.name], 1)
        ]
        return {"type": "record", "name": type_.name, "fields": fields}

    return render_type(Ref(schema.root))


def _render_case(case: Case) -> dict[str, str]:
    return {"tag": case.tag} | ({} if case.body is None else {"body": case.body})


def _render_scalar(scalar: Scalar) -> Any:
    if primitives := [name for name, kind in _PRIMITIVES.items() if kind == scalar.kind]:
        return primitives[0]
    for (underlying, logical), kind in _LOGICAL.items():
        if kind == scalar.kind:
            return {"type": underlying, "logicalType": logical}
    if scalar.kind == "timestamp":
        [logical] = (name for name, unit in _TIME_UNITS.items() if unit == scalar.unit)
        return {"type": "long", "logicalType": logical}
    name = "long" if scalar.kind.endswith("64") else "int"
    annotations = {
        "unsigned": scalar.kind.startswith("u"),
        "big": scalar.big and scalar.kind == "int64",
        "protoKind": scalar.proto_kind != "varint" and scalar.proto_kind,
    }
    enabled = {key: value for key, value in annotations.items() if value}
    return {"type": name, **enabled} if enabled else name


class _Parser:
    """Converts Avro schema nodes to types. `namespace` is that of the enclosing type."""

    def __init__(self) -> None:
        self.records: dict[str, tuple[Field, ...]] = {}
        self.defaults: dict[tuple[str, str], Any] = {}
        self.names: dict[str, str] = {}
        self.used_names: set[str] = set()
        self._named_types: dict[str, Type] = {}

    def type(self, node: Any, location: str, namespace: str) -> Type:
        match node:
            case [_, *_]:
                return self._union(node, location, namespace)
            case str():
                return self.type({"type": node}, location, namespace)
            case {"type": list(branches)}:
                return self.type(branches, location, namespace)
            case {"type": "record" | "error", "fields": list()}:
                return self._record(node, location, namespace)
            case {"type": "enum", "symbols": [_, *_]}:
                return self._enum(node, location, namespace)
            case {"type": "fixed", "size": int(size)} if size >= 0:
                fixed = Fixed(self._new_name(node, location, namespace), size)
                return self._named_types.setdefault(fixed.name, _decimal(node, fixed) or fixed)
            case {"type": "array", "items": items}:
                return Array(self.type(items, location, namespace))
            case {"type": "map", "values": values}:
                return Map(self.type(values, location, namespace))
            case {"type": str(name), "logicalType": str(logical)} if (name, logical) in _LOGICAL:
                return Scalar(_LOGICAL[name, logical])
            case {"type": "bytes"} if decimal := _decimal(node, None):
                return decimal
            case {"type": "int" | "long"}:
                return _integer(node, location)
            case {"type": str(name)} if name in _PRIMITIVES:
                return Scalar(_PRIMITIVES[name])
            case {"type": str(name)} if named_type := self.find(name, namespace):
                return named_type
        raise UserError(
            f"{location}: {str(node)[:80]} is not a supported type. Use {', '.join(_PRIMITIVES)}, "
            "int, long, a record with fields, an enum with symbols, an array with items, a map "
            "with values, a fixed with a size, a union, or the name of an earlier type."
        )

    def find(self, name: str, namespace: str) -> Type | None:
        """Look up a type by its full name, or else by its unqualified name."""
        short_name = self.names.get(full_name(name, namespace)) or self.names.get(name)
        return self._named_types.get(short_name or name.rpartition(".")[2])

    def _union(self, nodes: list[Any], location: str, namespace: str) -> Type:
        branches = tuple(self.type(node, location, namespace) for node in nodes)
        is_nested = any(isinstance(node, list) for node in nodes)
        if is_nested or len(set(map(branch_name, branches))) < len(branches):
            raise UserError(f"{location}: give a union each type once, and no union as a branch.")
        if len(branches) != 2 or NULL not in branches:
            return Union(branches)
        return Optional(branches[1]) if branches[0] == NULL else NullLast(branches[0])

    def _new_name(self, node: dict[str, Any], location: str, namespace: str) -> str:
        namespace = str(node.get("namespace", namespace) or "")
        name = full_name(str(node.get("name", "")), namespace)
        short_name = name.rpartition(".")[2]
        if not IDENTIFIER.fullmatch(short_name) or name in self.names:
            raise UserError(f"{location}: name the {node['type']} with a unique identifier.")
        return self.names.setdefault(name, identifier(short_name, self.used_names))

    def _enum(self, node: dict[str, Any], location: str, namespace: str) -> Enum:
        name = self._new_name(node, location, namespace)
        symbols = tuple(map(str, node["symbols"]))
        if len(set(symbols)) < len(symbols) or not all(map(IDENTIFIER.fullmatch, symbols)):
            raise UserError(f"enum {name}: make its symbols distinct identifiers.")
        enum = self._named_types[name] = Enum(name, symbols)
        return enum

    def _record(self, node: dict[str, Any], location: str, namespace: str) -> Ref:
        name = self._new_name(node, location, namespace)
        ref = self._named_types[name] = Ref(name)
        inner_namespace = next(reversed(self.names)).rpartition(".")[0]
        fields = tuple(
            self._field(field, name, position, inner_namespace)
            for position, field in enumerate(node["fields"], 1)
        )
        for label, keys in (
            ("name", [field.name for field in fields]),
            ("wireName", [field.wire for field in fields]),
            ("protoNumber", [str(field.number) for field in fields]),
        ):
            if len(set(keys)) < len(keys):
                key = next(key for key in keys if keys.count(key) > 1)
                raise UserError(f"record {name}: two fields have the {label} {key}. Change one.")
        self.records[name] = fields
        return ref

    def _field(self, node: object, record: str, position: int, namespace: str) -> Field:
        if not isinstance(node, dict) or not isinstance(node.get("name"), str):
            raise UserError(f"record {record}: give field {position} a name and a type.")
        location = f"{record}.{node['name']}"
        type_ = self.type(node.get("type"), location, namespace)
        number = node.get("protoNumber", position)
        if type(number) is not int or number not in _PROTO_NUMBERS or number in _PROTO_RESERVED:
            raise UserError(f"{location}: protoNumber must be 1 to 2^29-1, and not 19000 to 19999.")
        if "default" in node:
            self.defaults[record, node["name"]] = node["default"]
        wire = str(node.get("wireName", node["name"]))
        if "oneof" not in node:
            omit_null = bool(node.get("omitNull")) and is_nullable(type_)
            return Field(node["name"], wire, type_, number, omit_null)
        if not isinstance(type_, Optional):
            raise UserError(f'{location}: a field of a oneof is optional. Write ["null", TYPE].')
        name, oneof = node["name"], str(node["oneof"])
        if "tag" not in node:
            return Alternative(name, wire, type_, number, True, oneof=oneof)
        body = str(node["body"]) if "body" in node else None
        if body is None and not isinstance(type_.inner, Ref):
            raise UserError(f'{location}: a field with a tag is a record, unless it has a "body".')
        return Case(name, wire, type_, number, True, oneof=oneof, tag=str(node["tag"]), body=body)


def full_name(name: str, namespace: str) -> str:
    return name if "." in name or not namespace else f"{namespace}.{name}"


def _decimal(node: dict[str, Any], fixed: Fixed | None) -> Decimal | None:
    """Parse a decimal type. An invalid one is ignored, as Avro's specification requires."""
    match node.get("logicalType"), node.get("precision"), node.get("scale", 0):
        case "decimal", int(precision), int(scale) if 0 <= scale <= precision <= _MAX_PRECISION:
            return Decimal(precision, scale, fixed)
    return None


def _integer(node: dict[str, Any], location: str) -> Scalar:
    is_long = node["type"] == "long"
    if is_long and str(node.get("logicalType")) in _TIME_UNITS:
        return Scalar("timestamp", unit=_TIME_UNITS[node["logicalType"]])
    proto_kind = node.get("protoKind", "varint")
    unsigned = bool(node.get("unsigned"))
    allowed = ("varint", "fixed") if unsigned else ("varint", "zigzag", "fixed")
    if proto_kind not in allowed:
        raise UserError(f"{location}: protoKind must be one of {', '.join(allowed)}.")
    if is_long:
        big = unsigned or bool(node.get("big"))
        return Scalar("uint64" if unsigned else "int64", big=big, proto_kind=proto_kind)
    return Scalar("uint32" if unsigned else "int32", proto_kind=proto_kind)
