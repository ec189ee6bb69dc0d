"""Read an Avro schema, with serdemark's annotations."""

from typing import Any, Literal

from serdemark.datasets.schema import (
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
from serdemark.errors import UserError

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


def parse(document: object) -> Schema:
    """Return the schema that a parsed `.avsc` file describes."""
    parser = _Parser()
    root = parser.type(document, "the top level")
    if not isinstance(root, Ref):
        raise UserError("the top level must be a record. Wrap it in a record with one field.")
    return Schema(root.name, parser.records)


class _Parser:
    def __init__(self) -> None:
        self.records: dict[str, tuple[Field, ...]] = {}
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
