"""Find objects whose shape follows a tag, such as an event's `type`, and regroup them as unions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from serdemark.data.importers.shapes import Variant
from serdemark.data.schema import Array, Map, Optional, Ref, Scalar, Schema, Type
from serdemark.data.values import child

_TAG_WORDS = "type|kind|event|op|operation|action|command|tag"
_TAG_KEY = re.compile(
    rf"(?i:(?:^|[^a-z])(?:{_TAG_WORDS}|event_?name))$|[a-z](?:{_TAG_WORDS.title()})$"
)
_MAX_SHAPES = 32

_Object = dict[str, Any]
_Trait = tuple[str, str | None, str]
"""A key of an object, perhaps a key of the object under that, and the kind of value there."""


@dataclass(frozen=True)
class Tag:
    """In the objects at `path`, the members in `following` depend on the string under `key`."""

    path: str
    key: str
    following: set[str]
    variants: dict[str, Variant]


def find(
    schema: Schema, top: Type, documents: Sequence[Any], as_record: Sequence[str]
) -> dict[str, Tag]:
    """Return the tag of each record that has one, by its name. Each document is of type `top`."""
    objects: defaultdict[str, list[_Object]] = defaultdict(list)
    paths: dict[str, str] = {}

    def gather(type_: Type, node: Any, path: str) -> None:
        match type_, node:
            case Optional(inner), _:
                gather(inner, node, path)
            case Array(inner), list():
                for item in node:
                    gather(inner, item, f"{path}[]")
            case Map(inner), dict():
                for item in node.values():
                    gather(inner, item, f"{path}{{}}")
            case Ref(name), dict():
                objects[name].append(node)
                paths.setdefault(name, path)
                for field in schema.records[name]:
                    gather(field.type, node.get(field.wire), child(path, field.wire))

    candidates = {
        name: [f.wire for f in fields if f.type == Scalar("string") and _TAG_KEY.search(f.wire)]
        for name, fields in schema.records.items()
    }
    for document in documents if any(candidates.values()) else ():
        gather(top, document, "")
    tags = (
        (name, _tag(own, key, paths[name]))
        for name, own in objects.items()
        if paths[name] not in as_record
        for key in reversed(candidates[name])
    )
    return {name: tag for name, tag in tags if tag}


def regrouped(schema: Schema, type_: Type, node: Any, tags: dict[str, Tag]) -> Any:
    """Return a document in which the tag and what follows it stand under a `Variant` key."""
    match type_, node:
        case Optional(inner), _:
            return regrouped(schema, inner, node, tags)
        case Array(inner), list():
            return [regrouped(schema, inner, item, tags) for item in node]
        case Map(inner), dict():
            return {key: regrouped(schema, inner, item, tags) for key, item in node.items()}
        case Ref(name), dict():
            types = {field.wire: field.type for field in schema.records[name]}
            members = {key: regrouped(schema, types[key], own, tags) for key, own in node.items()}
            if tag := tags.get(name):
                variant = tag.variants[members.pop(tag.key)]
                shape = {key: members.pop(key) for key in node if key in tag.following}
                members[variant] = shape if variant.step is None else shape[variant.step]
            return members
    return node


def _tag(objects: Sequence[_Object], key: str, path: str) -> Tag | None:
    """A member follows the tag if the tag always tells whether an object has one of its traits."""
    by_value: defaultdict[Any, list[set[_Trait]]] = defaultdict(list)
    for own in objects:
        if not isinstance(own[key], str):
            return None
        by_value[own[key]].append(set(_traits(own)))
    if len(by_value) > _MAX_SHAPES:
        return None
    always = [set.intersection(*own) for own in by_value.values()]
    ever = [set.union(*own) for own in by_value.values()]
    sometimes = set().union(*(seen - sure for seen, sure in zip(ever, always, strict=True)))
    following = {trait[0] for trait in set.union(*always) - set.intersection(*always) - sometimes}
    if not following:
        return None
    [first, *others] = following
    is_holder = not others and all(isinstance(own.get(first), dict) for own in objects)
    taken = {name for own in objects for name in own} - following - {key}
    variants = {}
    for value in by_value:
        name = value
        while name in taken:
            name += "_"
        taken.add(name)
        variant = variants[value] = Variant(name)
        variant.tag, variant.step = key, first if is_holder else None
    return Tag(path, key, following, variants)


def _traits(members: _Object) -> Iterator[_Trait]:
    for key, value in members.items():
        if value is not None:
            yield key, None, _kind(value)
        if isinstance(value, dict):
            yield from ((key, inner, _kind(own)) for inner, own in value.items() if own is not None)


def _kind(value: Any) -> str:
    if isinstance(value, list):
        return f"array of {_kind(value[0])}" if value else "array"
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return "number" if is_number else type(value).__name__
