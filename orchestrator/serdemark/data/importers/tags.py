"""Find objects whose shape depends on a tag, such as `type`, and regroup them as unions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from serdemark.data.importers.shapes import ObjectStats, Tagged, Variant
from serdemark.data.schema import Array, Map, Optional, Ref, Schema, Type
from serdemark.data.values import child

_TAG_NAMES = "type|kind|event|op|operation|action|command|tag"
TAG_KEY = re.compile(
    rf"(?i:(?:^|[^a-z])(?:{_TAG_NAMES}|event_?name))$|[a-z](?:{_TAG_NAMES.title()})$"
)
_MAX_VARIANTS = 32

_Object = dict[str, Any]
_Trait = tuple[str, str | None, str]
"""An object's key, optionally a key nested under it, and the kind of the value there."""


@dataclass(frozen=True)
class Tag:
    """A discriminator: in the objects at `path`, `dependent_keys` depend on the value of `key`."""

    path: str
    key: str
    dependent_keys: set[str]
    variants: dict[str, Variant]
    stats: ObjectStats


def find(
    schema: Schema, document_type: Type, documents: Sequence[Any], as_record: Sequence[str]
) -> dict[str, Tag]:
    """Return the tag of each record that has one, by record name."""
    objects: defaultdict[str, list[_Object]] = defaultdict(list)
    paths: dict[str, str] = {}

    def collect(type_: Type, node: Any, path: str) -> None:
        match type_, node:
            case Optional(inner), _:
                collect(inner, node, path)
            case Array(inner), list():
                for item in node:
                    collect(inner, item, f"{path}[]")
            case Map(inner), dict():
                for item in node.values():
                    collect(inner, item, f"{path}{{}}")
            case Ref(name), dict():
                objects[name].append(node)
                paths.setdefault(name, path)
                for field in schema.records[name]:
                    collect(field.type, node.get(field.wire), child(path, field.wire))

    candidates: defaultdict[str, list[str]] = defaultdict(list)
    for record, field in schema.fields():
        if field.type.kind in ("string", "enum") and TAG_KEY.search(field.wire):
            candidates[record].append(field.wire)
    for document in documents if candidates else ():
        collect(document_type, document, "")
    tags = (
        (name, _detect_tag(instances, key, paths[name]))
        for name, instances in objects.items()
        if paths[name] not in as_record
        for key in reversed(candidates[name])
    )
    return {name: tag for name, tag in tags if tag}


def regroup(schema: Schema, type_: Type, node: Any, tags: dict[str, Tag]) -> Any:
    """Return a document with the tag and its dependent members moved under a `Variant` key."""
    match type_, node:
        case Optional(inner), _:
            return regroup(schema, inner, node, tags)
        case Array(inner), list():
            return [regroup(schema, inner, item, tags) for item in node]
        case Map(inner), dict():
            return {key: regroup(schema, inner, item, tags) for key, item in node.items()}
        case Ref(name), dict():
            types = {field.wire: field.type for field in schema.records[name]}
            members = {key: regroup(schema, types[key], node[key], tags) for key in node}
            return _nest(members, tags[name]) if name in tags else members
    return node


def _nest(members: _Object, tag: Tag) -> Tagged:
    variant = tag.variants[members[tag.key]]
    shape = {key: members.pop(key) for key in list(members) if key in tag.dependent_keys}
    nested = Tagged((variant if key == tag.key else key, item) for key, item in members.items())
    nested[variant] = shape if variant.body_key is None else shape[variant.body_key]
    nested.stats = tag.stats
    return nested


def _detect_tag(objects: Sequence[_Object], key: str, path: str) -> Tag | None:
    """Return a tag if the value of `key` fully determines some trait of the objects."""
    by_value: defaultdict[Any, list[set[_Trait]]] = defaultdict(list)
    for node in objects:
        if not isinstance(node[key], str):
            return None
        by_value[node[key]].append(set(_traits(node)))
    if len(by_value) > _MAX_VARIANTS:
        return None
    required = [set.intersection(*traits) for traits in by_value.values()]
    optional = (set.union(*traits) - set.intersection(*traits) for traits in by_value.values())
    determined = set.union(*required).difference(set.intersection(*required), *optional)
    dependent_keys = {trait[0] for trait in determined}
    if not dependent_keys:
        return None
    [first, *others] = dependent_keys
    has_one_payload = not others and all(isinstance(node.get(first), dict) for node in objects)
    used_names = {name for node in objects for name in node} - dependent_keys - {key}
    variants = {}
    for value in by_value:
        name = value
        while name in used_names:
            name += "_"
        used_names.add(name)
        variant = variants[value] = Variant(name)
        variant.tag, variant.value = key, value
        variant.body_key = first if has_one_payload else None
    return Tag(path, key, dependent_keys, variants, ObjectStats())


def _traits(members: _Object) -> Iterator[_Trait]:
    for key, value in members.items():
        if value is not None:
            yield key, None, "present"
            yield key, None, _kind(value)
        if isinstance(value, dict):
            present = (name for name in value if value[name] is not None)
            yield from ((key, name, _kind(value[name])) for name in present)


def _kind(value: Any) -> str:
    if isinstance(value, list):
        return f"array of {_kind(value[0])}" if value else "array"
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return "number" if is_number else type(value).__name__
