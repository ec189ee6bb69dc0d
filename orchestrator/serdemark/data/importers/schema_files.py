"""Read a schema file in JSON or YAML, or a schema registry's reply, and tell what kind it is."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from serdemark.data.avsc import full_name
from serdemark.data.importers import documents, files
from serdemark.errors import UserError, about_file

_YAML_SUFFIXES = (".yaml", ".yml")
_JSON_SCHEMA_KEYS = {
    *("$schema", "openapi", "swagger", "$ref", "$defs", "definitions", "components"),
    *("properties", "additionalProperties", "allOf", "anyOf", "oneOf", "enum"),
}
_AVRO_PRIMITIVES = ("null", "boolean", "int", "long", "float", "double", "bytes", "string")


class _YamlLoader(yaml.CSafeLoader):
    """Reads scalars as JSON does, which OpenAPI requires: `NO` and `2024-05-01` are strings."""


_YamlLoader.yaml_implicit_resolvers = {}
for _tag, _pattern in {
    "null": "~|null|Null|NULL|",
    "bool": "true|True|TRUE|false|False|FALSE",
    "int": "-?(0|[1-9][0-9]*)",
    "float": r"-?(0|[1-9][0-9]*)(\.[0-9]*)?([eE][-+]?[0-9]+)?",
    "merge": "<<",
}.items():
    _YamlLoader.add_implicit_resolver(
        f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), None
    )


def read(path: Path) -> Any:
    """Return the schema in a file, as JSON values."""
    with about_file(path):
        text = files.decode(files.read_bytes(path), None, []).open().read()
        is_yaml = path.suffix.lower() in _YAML_SUFFIXES
        document = _parse_yaml(text) if is_yaml else next(documents.read(text)).value
        match document:
            case {"schema": str(), "schemaType": "PROTOBUF"}:
                raise UserError("it is a registry's reply. Save its schema as a .proto file.")
            case {"schema": str(schema_text)} if "type" not in document and schema_text.strip():
                return next(documents.read(schema_text)).value
        return document


def _parse_yaml(text: str) -> Any:
    try:
        return json.loads(json.dumps(yaml.load(text, _YamlLoader)))  # Makes every key a string.
    except (yaml.YAMLError, TypeError, ValueError) as error:
        cause = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise UserError(f"{cause}. Fix the YAML.") from error


def is_json_schema(document: Any) -> bool:
    """Whether a schema is JSON Schema or OpenAPI, rather than Avro."""
    if not isinstance(document, dict) or document.get("type") in ("record", "fixed", "map"):
        return False
    if document.get("type") in ("object", "integer", "number"):
        return True
    return not _JSON_SCHEMA_KEYS.isdisjoint(document) or is_json_schema(document.get("items"))


def holds_json_schema(path: Path) -> bool:
    """Whether a file that could also be data is JSON Schema or OpenAPI."""
    if path.suffix.lower() != ".json":
        return path.suffix.lower() in _YAML_SUFFIXES
    with suppress(UserError):
        match read(path):
            case {"$schema": str(dialect)}:
                return "json-schema.org" in dialect
            case {"openapi": str()} | {"swagger": str()} | {"$defs": dict()}:
                return True
            case {"$ref": str(), "definitions": dict()} | {
                "type": "array",
                "items": {"type": str()},
            }:
                return True
            case {"type": "object", "properties": dict(properties)}:
                return all(isinstance(schema, dict | bool) for schema in properties.values())
    return False


def read_avro(path: Path) -> Any:
    """Return an Avro schema, with each type from a file beside it defined where first used."""
    defined: set[str] = set()

    def inline(node: Any, namespace: str) -> Any:
        if isinstance(node, list):
            return [inline(branch, namespace) for branch in node]
        if isinstance(node, str):
            name = full_name(node, namespace)
            is_known = node in _AVRO_PRIMITIVES or not defined.isdisjoint({name, node})
            definition = None if is_known else _find_definition(path.parent, name)
            return inline({"namespace": ""} | definition, "") if definition else node
        if not isinstance(node, dict):
            return node
        if node.get("type") in ("record", "error", "enum", "fixed"):
            defined.add(name := _declared_name(node, namespace))
            if not isinstance(fields := node.get("fields"), list):
                return node
            inner_namespace = name.rpartition(".")[0]
            return node | {"fields": [inline(field, inner_namespace) for field in fields]}
        key = {"array": "items", "map": "values"}.get(str(node.get("type")), "type")
        return node | {key: inline(node[key], namespace)} if key in node else node

    return inline(read(path), "")


def _find_definition(folder: Path, name: str) -> dict[str, Any] | None:
    definitions: dict[Path, dict[str, Any]] = {}
    for path in sorted(folder.glob("*.avsc")):
        with suppress(UserError):  # An unrelated file may be broken.
            document = read(path)
            for node in document if isinstance(document, list) else [document]:
                if isinstance(node, dict) and _declared_name(node, "") == name:
                    definitions[path] = node
    first = next(iter(definitions.values()), None)
    if any(node != first for node in definitions.values()):
        names = " and ".join(path.name for path in definitions)
        raise UserError(f"{names} define {name} differently. Keep one of them in this folder.")
    return first


def _declared_name(node: dict[str, Any], namespace: str) -> str:
    return full_name(str(node.get("name", "")), str(node.get("namespace", namespace) or ""))
