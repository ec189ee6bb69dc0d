"""Load a JSON Schema or an OpenAPI document, with the local files that it refers to."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import jsonschema
import referencing.exceptions
import referencing.jsonschema
import regex
from jsonschema.exceptions import best_match
from referencing import Registry, Resource

from serdemark.data.differences import truncate
from serdemark.data.importers import schema_files
from serdemark.data.importers.json_schema.model import (
    NAMED_SUBSCHEMAS,
    SUBSCHEMA_KEYWORDS,
    JsonSchema,
    Node,
    subschemas,
)
from serdemark.errors import UserError, unknown_name

_SECTIONS = (("components", "schemas"), ("$defs",), ("definitions",))
_SHAPE_KEYWORDS = {"type", "properties", "items", "$ref", "allOf", "anyOf", "oneOf", "enum"}
_MAX_LISTED = 20


def load(path: Path, root: str | None) -> JsonSchema:
    """Return the schema that `root` names, or else the document's only one."""
    document = schema_files.read(path)
    if not isinstance(document, dict):
        raise UserError("it is not a JSON Schema, which is an object. Give one.")
    dialect = _dialect(document)
    specification = referencing.jsonschema.specification_with(
        dialect.ID_OF(dialect.META_SCHEMA) or ""
    )
    uri, resource = path.resolve().as_uri(), specification.create_resource(document)

    @cache
    def retrieve(uri: str) -> Resource[Any]:
        return specification.create_resource(_read_local(uri, path))

    registry: Registry[Any] = Registry(retrieve=retrieve)  # type: ignore[call-arg]
    resolver = registry.with_resource(uri, resource).resolver(uri)
    components = dict(_components(document))
    root_node = {"$ref": _root_reference(document, components, root)}
    schema = JsonSchema(root_node, dialect)
    pending = [(root_node, resolver)]
    for node, resolver in pending:
        if id(node) in schema.resolvers:
            continue
        _check(node, dialect)
        node.pop("$schema", None)  # The validator would switch to a class without OpenAPI's rules.
        schema.nodes.append(node)
        schema.resolvers[id(node)] = resolver
        pending += [
            (inner, resolver.in_subresource(specification.create_resource(inner)))
            for inner in subschemas(node)
        ]
        if isinstance(reference := node.get("$ref"), str):
            resolved = _look_up(resolver, reference)
            schema.targets[id(node)] = resolved.contents
            if isinstance(resolved.contents, dict):
                schema.names.setdefault(id(resolved.contents), _name(reference))
                pending.append((resolved.contents, resolved.resolver))
        if subtypes := dict(_subtypes(node, components)):
            schema.subtypes[id(node)] = subtypes
            pending += [(subtype, resolver) for subtype in subtypes.values()]
    return schema


def _dialect(document: Node) -> Any:
    """Return the validator for a document. OpenAPI before 3.1 is closest to draft 4."""
    if "swagger" in document or str(document.get("openapi")).startswith("3.0"):
        return jsonschema.Draft4Validator
    default = jsonschema.Draft7Validator if "definitions" in document else None
    uri = re.sub(r"^https(?=.*/draft-)", "http", str(document.get("$schema")))
    return jsonschema.validators.validator_for(
        {"$schema": uri}, default or jsonschema.Draft202012Validator
    )


def _components(document: Node) -> Iterator[tuple[str, tuple[str, Any]]]:
    """Yield the name of each named schema, with a reference to it and the schema itself."""
    for keys in _SECTIONS:
        section: Any = document
        for key in keys:
            section = section.get(key) if isinstance(section, dict) else None
        for name, node in section.items() if isinstance(section, dict) else ():
            escaped = quote(name.replace("~", "~0").replace("/", "~1"))
            yield name, ("/".join(("#", *keys, escaped)), node)


def _root_reference(
    document: Node, components: dict[str, tuple[str, Any]], root: str | None
) -> str:
    if root in components:
        return components[root][0]
    if root is not None and root.startswith("#"):
        return root
    is_schema = not components or not _SHAPE_KEYWORDS.isdisjoint(document)
    is_schema &= document.keys().isdisjoint({"openapi", "swagger"})
    if is_schema and root in (None, document.get("title")):
        return "#"
    if root is not None and components:
        raise unknown_name("component", root, components, "it")
    if len(components) == 1:
        return next(iter(components.values()))[0]
    if not components:
        raise UserError("it has no components. Give --root a JSON Pointer, as in '#/a/b', or none.")
    names = ", ".join(list(components)[:_MAX_LISTED]) + ", …" * (len(components) > _MAX_LISTED)
    raise UserError(f"choose the messages' component with --root: {names}.")


def _read_local(uri: str, root_path: Path) -> Any:
    """Read a file, or for any other address the file beside the root that has it as its `$id`."""
    address = urlsplit(uri)
    if address.scheme == "file":
        return schema_files.read(Path(unquote(address.path)))
    segments = unquote(address.path).strip("/").split("/")
    for start in range(len(segments)):
        for suffix in ("", ".json", ".schema.json"):
            if (path := root_path.parent / ("/".join(segments[start:]) + suffix)).is_file():
                document = schema_files.read(path)
                if isinstance(document, dict) and str(document.get("$id")).rstrip("#") == uri:
                    return document
    raise UserError(
        f"it refers to {uri}, and remote references are never fetched. Save that file beside "
        "this one with that $id, or refer to it by a relative path."
    )


def _check(node: Node, dialect: Any) -> None:
    """Check one subschema against the dialect, without those that it holds or defines."""
    shallow = {
        keyword: _without_subschemas(value) if keyword in SUBSCHEMA_KEYWORDS else value
        for keyword, value in node.items()
        if keyword in dialect.VALIDATORS and value != []
    }
    for keyword in (keyword for keyword in NAMED_SUBSCHEMAS if isinstance(node.get(keyword), dict)):
        shallow[keyword] = {key: _without_subschemas(item) for key, item in node[keyword].items()}
    if error := best_match(_meta_validator(dialect).iter_errors(shallow)):
        raise UserError(
            f"this is not a valid schema: in {truncate(json.dumps(node), 80)}, "
            f"{'.'.join(map(str, error.absolute_path))}: {truncate(error.message, 200)}. Fix it."
        )
    # The validator matches values with `regex`, but keys with `re`.
    _check_pattern(node.get("pattern", ""), regex.compile)
    for pattern in node.get("patternProperties", ()):
        _check_pattern(pattern, re.compile)


def _check_pattern(pattern: str, compile_pattern: Callable[[str], object]) -> None:
    try:
        compile_pattern(pattern)
    except (re.error, regex.error) as error:
        raise UserError(
            f"the pattern {truncate(pattern, 80)} cannot be used ({error}). Rewrite it in "
            "Python's syntax."
        ) from error


def _without_subschemas(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_without_subschemas, value))
    return {} if isinstance(value, dict) else value


@cache
def _meta_validator(dialect: Any) -> Any:
    return dialect(dialect.META_SCHEMA)


def _look_up(resolver: Any, reference: str) -> Any:
    try:
        return resolver.lookup(reference)
    except (referencing.exceptions.Unresolvable, ValueError, TypeError, AttributeError) as error:
        cause: BaseException | None = error
        while cause and not isinstance(cause, UserError):
            cause = cause.__cause__
        raise cause or UserError(f"the $ref {reference} leads nowhere. Correct it.") from error


def _name(reference: str) -> str:
    """Return the name of the component or the file that a reference leads to, if it has one."""
    location, _, fragment = unquote(reference).partition("#")
    return fragment.rpartition("/")[2] or location.rpartition("/")[2].partition(".")[0]


def _subtypes(node: Node, components: dict[str, tuple[str, Any]]) -> Iterator[tuple[str, Node]]:
    """Yield each value of a discriminator, with a new schema that refers to its component."""
    if not isinstance(discriminator := node.get("discriminator"), dict):
        return
    for tag, target in discriminator.get("mapping", {}).items():
        yield tag, {"$ref": components[target][0] if target in components else target}
    if "mapping" in discriminator or "oneOf" in node or "anyOf" in node:
        return
    parents = [reference for reference, component in components.values() if component is node]
    for name, (reference, component) in components.items():
        parts = component.get("allOf", []) if isinstance(component, dict) else []
        if any(isinstance(part, dict) and part.get("$ref") in parents for part in parts):
            yield name, {"$ref": reference}
