"""Tell which field of one version of a schema is which field of the other."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from serdemark.data.schema import Enum, Field, Optional, Ref, Scalar, Schema, Type, layers
from serdemark.data.values import child

_STRING = Scalar("string")


class Change(NamedTuple):
    """`what` says in a few words what happened to the field at `path`."""

    path: str
    what: str


class _Place(NamedTuple):
    path: str
    old: str
    new: str


def counterparts(
    ones: Sequence[Field], others: Sequence[Field], *, by_number: bool
) -> dict[Field, Field]:
    """Match fields by their key. One that has gone was renamed if a new one has its type.

    Where numbers are the user's own, that one must have its number too.
    """
    by_key = {field.wire: field for field in others}
    found = {field: by_key[field.wire] for field in ones if field.wire in by_key}

    def is_alike(one: Field, other: Field) -> bool:
        return _kinds(one.type) == _kinds(other.type) and (
            one.number == other.number or not by_number
        )

    for is_same in (_is_alias, is_alike):
        for one in (one for one in ones if one not in found):
            free = (other for other in others if other not in found.values())
            if other := next((other for other in free if is_same(one, other)), None):
                found[one] = other
    return found


def changes(old: Schema, new: Schema, *, by_number: bool) -> Iterator[Change]:
    """Yield what changed, from the top level down."""
    for place in _places(old, new, by_number):
        olds, news = old.records[place.old], new.records[place.new]
        matched = counterparts(olds, news, by_number=by_number)
        for field in olds:
            words = (
                _differences(field, matched[field], by_number) if field in matched else ["removed"]
            )
            yield from (Change(child(place.path, field.wire), what) for what in words)
        for field in (field for field in news if field not in matched.values()):
            what = "added, optional" if isinstance(field.type, Optional) else "added"
            yield Change(child(place.path, field.wire), what)


def aligned(old: Schema, new: Schema, *, by_number: bool) -> Schema:
    """Return the new schema as a careful team would write it for a format that it does not fix.

    A field keeps its place and number, an added one comes last, and a removed one leaves a gap.
    """
    records = dict(new.records)
    for place in _places(old, new, by_number):
        olds, news = old.records[place.old], new.records[place.new]
        matched = counterparts(olds, news, by_number=by_number)
        added = (field for field in news if field not in matched.values())
        first_free = max((field.number for field in olds), default=0) + 1
        slots: list[tuple[Field | None, Field]] = [(matched.get(field), field) for field in olds]
        slots += [(own, replace(own, number=at)) for at, own in enumerate(added, first_free)]
        fields, retired = [], []
        for field, before in slots:
            if field is None:
                retired.append(_placeholder(before.type))
            else:
                fields.append(replace(field, number=before.number, retired_before=tuple(retired)))
                retired = []
        records[place.new] = tuple(fields)
    return Schema(new.root, records)


def _places(old: Schema, new: Schema, by_number: bool) -> Iterator[_Place]:
    """Yield each record of the new schema that takes the place of an old one, once."""
    waiting, seen = [_Place("", old.root, new.root)], {new.root}
    for place in waiting:
        yield place
        matched = counterparts(old.records[place.old], new.records[place.new], by_number=by_number)
        for one, other in matched.items():
            (*outer, before), (*_, after) = layers(one.type), layers(other.type)
            if isinstance(before, Ref) and isinstance(after, Ref) and after.name not in seen:
                seen.add(after.name)
                steps = "".join({"array": "[]", "map": "{}"}.get(own.kind, "") for own in outer)
                waiting.append(_Place(child(place.path, one.wire) + steps, before.name, after.name))


def _differences(old: Field, new: Field, by_number: bool) -> Iterator[str]:
    if old.wire != new.wire:
        yield f"taken as renamed to {new.wire}"
    if by_number and old.number != new.number:
        yield f"renumbered from {old.number} to {new.number}"
    before, after = (list(layers(field.type))[-1] for field in (old, new))
    if _kinds(old.type) != _kinds(new.type):
        yield f"changed from {' of '.join(_kinds(old.type))} to {' of '.join(_kinds(new.type))}"
    elif isinstance(before, Enum) and isinstance(after, Enum):
        yield from ["given other symbols"] if before.symbols != after.symbols else []
    elif before != after and not isinstance(before, Ref):
        yield f"changed to another kind of {after.kind}"
    if isinstance(old.type, Optional) != isinstance(new.type, Optional):
        yield "made optional" if isinstance(new.type, Optional) else "made required"


def _kinds(type_: Type) -> list[str]:
    return [layer.kind for layer in layers(type_) if not isinstance(layer, Optional)]


def _is_alias(one: Field, other: Field) -> bool:
    pairs = ((one, other), (other, one))
    return any(a.name in json.loads(b.avro_options).get("aliases", []) for a, b in pairs)


def _placeholder(type_: Type) -> Type:
    """Return a type that every adapter has, and that takes the same room in a record."""
    held = type_.inner if isinstance(type_, Optional) else type_
    if held.kind == "date":
        return Scalar("int32")
    is_plain = isinstance(held, Scalar | Enum) and held.kind not in ("any", "hex", "null")
    return type_ if is_plain else _STRING
