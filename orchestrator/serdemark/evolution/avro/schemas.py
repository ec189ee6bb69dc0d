"""An Avro schema as the user wrote it, and the specification's rules for matching two types."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import fastavro

from serdemark.data import avsc
from serdemark.data.importers import schema_files
from serdemark.errors import UserError, about_file, unknown_name

Node = dict[str, Any]
"""A type. Primitives and unions are dicts too, and a named type is its definition."""

NAMED_TYPES = ("record", "enum", "fixed")
_PROMOTIONS = {
    "int": ("long", "float", "double"),
    "long": ("float", "double"),
    "float": ("double",),
    "string": ("bytes",),
    "bytes": ("string",),
}
_EXACT_FIRST = ("int", "long", "float", "bytes")


@dataclass(frozen=True, eq=False)
class AvroSchema:
    """`document` is the JSON for libraries, and `root` the same type with references resolved."""

    document: Any
    root: Node


def load(path: Path, root: str | None) -> AvroSchema:
    with about_file(path):
        document = schema_files.read_avro(path)
        definitions: dict[str, Any] = {}
        try:
            parsed = fastavro.parse_schema(document, definitions)
        except Exception as error:  # fastavro raises errors of many unrelated types
            raise UserError(f"this is not a valid Avro schema ({error}). Fix it.") from error
        named: dict[str, Node] = {}
        top = _resolve(parsed, definitions, named)
        if root is not None:
            matches = [node for name, node in named.items() if f".{name}".endswith(f".{root}")]
            if not matches:
                raise unknown_name("record", root, named)
            return AvroSchema(render(matches[0]), matches[0])
        if len(avsc.definitions(document)) > 1:  # The last type may be the root, and use the rest.
            last, used = top["branches"][-1], set[str]()
            rendered = render(last, used)
            if used == named.keys():
                return AvroSchema(rendered, last)
        return AvroSchema(document, top)


def _resolve(schema: Any, definitions: dict[str, Any], named: dict[str, Node]) -> Node:
    if isinstance(schema, list):
        return {
            "type": "union",
            "branches": [_resolve(item, definitions, named) for item in schema],
        }
    if isinstance(schema, str):
        is_reference = schema in definitions
        return (
            _resolve(definitions[schema], definitions, named) if is_reference else {"type": schema}
        )
    node = {key: value for key, value in schema.items() if not key.startswith("__")}
    node["type"] = "record" if node["type"] == "error" else node["type"]
    if node["type"] in NAMED_TYPES and named.setdefault(node["name"], node) is not node:
        return named[node["name"]]
    for key in {"array": ["items"], "map": ["values"]}.get(node["type"], []):
        node[key] = _resolve(node[key], definitions, named)
    if node["type"] == "record":
        fields = node.get("fields", [])
        node["fields"] = [
            field | {"type": _resolve(field["type"], definitions, named)} for field in fields
        ]
    return node


def render(node: Node, defined: set[str] | None = None, *, with_logical_types: bool = True) -> Any:
    """Return a type as a self-contained schema, and add the names that it defines to `defined`."""
    names = set() if defined is None else defined

    def to_json(node: Node) -> Any:
        if node["type"] == "union":
            return list(map(to_json, node["branches"]))
        if node["type"] in NAMED_TYPES and node["name"] in names:
            return node["name"]
        if node["type"] in _PROMOTIONS and not with_logical_types:
            return node["type"]
        schema = {key: node[key] for key in node if with_logical_types or key != "logicalType"}
        if node["type"] in NAMED_TYPES:
            names.add(node["name"])
            schema["namespace"] = node["name"].rpartition(".")[0]
        for key in {"array": ["items"], "map": ["values"]}.get(node["type"], []):
            schema[key] = to_json(node[key])
        if node["type"] == "record":
            schema["fields"] = [
                field | {"type": to_json(field["type"])} for field in node["fields"]
            ]
        return schema if len(schema) > 1 else schema["type"]

    return to_json(node)


def with_exact_matches_first(schema: Any) -> Any:
    """Reorder each union of a rendered schema, so that a type precedes those it is promoted to.

    fastavro reads into the first branch that matches, where Apache's libraries prefer an exact one.
    """
    match schema:
        case list():
            promotable = [name for name in _EXACT_FIRST if name in schema]
            others = (
                with_exact_matches_first(branch) for branch in schema if branch not in promotable
            )
            return [*promotable, *others]
        case {"fields": fields}:
            fields = [field | {"type": with_exact_matches_first(field["type"])} for field in fields]
            return schema | {"fields": fields}
        case dict():
            return schema | {
                key: with_exact_matches_first(schema[key])
                for key in ("items", "values")
                if key in schema
            }
    return schema


def branch_name(node: Node) -> str:
    return str(node["name"] if node["type"] in NAMED_TYPES else node["type"])


def short_name(node: Node) -> str:
    return branch_name(node).rpartition(".")[2]


def type_text(node: Node) -> str:
    """Describe a type in one line."""
    match node:
        case {"type": "union", "branches": branches}:
            return f"[{', '.join(map(type_text, branches))}]"
        case {"type": "array", "items": inner} | {"type": "map", "values": inner}:
            return f"{node['type']} of {type_text(inner)}"
        case {"logicalType": "decimal"}:
            return f"decimal({node.get('precision')}, {node.get('scale', 0)}) as {short_name(node)}"
        case {"logicalType": logical_type}:
            return f"{logical_type} as {short_name(node)}"
        case {"type": "fixed"}:
            return f"{short_name(node)} of {node['size']} bytes"
    return short_name(node)


def matches(writer: Node, reader: Node) -> bool:
    """Return whether two types other than unions match at their outermost level."""
    if writer["type"] != reader["type"]:
        return reader["type"] in _PROMOTIONS.get(writer["type"], ())
    if writer["type"] not in NAMED_TYPES:
        return True
    namespace = reader["name"].rpartition(".")[0]
    aliases = [
        alias if "." in alias else f"{namespace}.{alias}" for alias in reader.get("aliases", [])
    ]
    is_alias = writer["name"] in (alias.lstrip(".") for alias in aliases)
    return (is_alias or short_name(writer) == short_name(reader)) and writer.get(
        "size"
    ) == reader.get("size")


def resolution(writer: Node, reader: Node) -> Node | None:
    """Return the reader's branch for a writer's type: the same type, or else a promotion."""
    candidates = [branch for branch in branches(reader) if matches(writer, branch)]
    candidates.sort(
        key=lambda branch: (
            branch["type"] != writer["type"],
            branch_name(branch) != branch_name(writer),
        )
    )
    return next(iter(candidates), None)


def branches(node: Node) -> list[Node]:
    return list(node["branches"]) if node["type"] == "union" else [node]


def source_field(writer: Node, field: Node) -> Node | None:
    """Return the writer's field that a reader's field is read from, by name or alias."""
    by_name = {source["name"]: source for source in writer["fields"]}
    return next(filter(None, map(by_name.get, [field["name"], *field.get("aliases", [])])), None)
