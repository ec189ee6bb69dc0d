"""Describe what changed between two JSON Schemas."""

import json
from collections.abc import Iterator

from serdemark.data.differences import truncate
from serdemark.data.importers.json_schema.model import SUBSCHEMA_KEYWORDS, Shape
from serdemark.data.values import child
from serdemark.evolution.json_schema.equality import are_equal, keywords
from serdemark.evolution.verdicts import Change

_DESCRIBED_ELSEWHERE = {"required", "properties", "discriminator"}


def changes(old_root: Shape, new_root: Shape) -> Iterator[Change]:
    pending, visited = [("", old_root, new_root)], set()
    for path, old, new in pending:
        key = old.key, old.is_nullable, new.key, new.is_nullable
        if (key in visited and not old.types.isdisjoint({"object", "array"})) or are_equal(
            old, new
        ):
            continue
        visited.add(key)
        label = path or "The top level"
        if old.is_nullable != new.is_nullable:
            yield Change(label, "made nullable" if new.is_nullable else "no longer nullable")
        for name in sorted((_keywords(old) | _keywords(new)) - _DESCRIBED_ELSEWHERE):
            if suffix := _suffix(name, old, new):
                pending.append((path + suffix, old.inner(name), new.inner(name)))
            elif name in ("oneOf", "anyOf") and (pairs := _branch_pairs(old, new)):
                pending += [(path, *pair) for pair in pairs]
            elif old.all(name) != new.all(name):
                yield Change(label, _keyword_change(name, old, new))
        for member in dict.fromkeys([*old.properties, *new.properties, *new.required]):
            member_path, is_required = child(path, member), member in new.required
            if member not in new.properties and member in old.properties:
                yield Change(member_path, "removed")
            elif member not in old.properties and member in new.properties:
                yield Change(member_path, "added" if is_required else "added, optional")
            else:
                if is_required != (member in old.required):
                    yield Change(member_path, "made required" if is_required else "made optional")
                pending.append((member_path, old.member(member), new.member(member)))


def _keywords(shape: Shape) -> set[str]:
    return {name for part in shape.parts for name in keywords(shape.schema, part)}


def _suffix(name: str, old: Shape, new: Shape) -> str | None:
    """Return the path's suffix, if both versions have a subschema for items or for map values."""
    has_both = all(isinstance(shape.first(name), dict) for shape in (old, new))
    return {"items": "[]", "additionalProperties": "{}"}.get(name) if has_both else None


def _branch_pairs(old: Shape, new: Shape) -> list[tuple[Shape, Shape]]:
    old_nodes, new_nodes = (
        shape.first("oneOf") or shape.first("anyOf") or [] for shape in (old, new)
    )
    if len(old_nodes) != len(new_nodes):
        return []
    return list(
        zip(map(old.schema.shape, old_nodes), map(new.schema.shape, new_nodes), strict=True)
    )


def _keyword_change(name: str, old: Shape, new: Shape) -> str:
    if name in SUBSCHEMA_KEYWORDS:
        return f"changed in `{name}`"
    before, after = (
        truncate(json.dumps(shape.first(name))) if shape.all(name) else "none"
        for shape in (old, new)
    )
    return f"changed in `{name}`, from {before} to {after}"
