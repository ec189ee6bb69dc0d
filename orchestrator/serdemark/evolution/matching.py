"""Match the fields of two versions of a schema."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from serdemark.data.schema import Enum, Field, Optional, Ref, Scalar, Schema, Type, layers
from serdemark.data.values import child

_STRING = Scalar("string")


class Change(NamedTuple):
    """A change to the field at `path`, which `what` describes in a few words."""

    path: str
    what: str


class _RecordPair(NamedTuple):
    path: str
    old: str
    new: str


def counterparts(
    sources: Sequence[Field], targets: Sequence[Field], *, by_number: bool
) -> dict[Field, Field]:
    """Match fields by key, and treat a removed and an added field of one type as a rename.

    With `by_number`, a renamed field must also keep its number.
    """
    by_key = {field.wire: field for field in targets}
    matches = {field: by_key[field.wire] for field in sources if field.wire in by_key}

    def has_same_type(source: Field, target: Field) -> bool:
        is_number_compatible = source.number == target.number or not by_number
        return is_number_compatible and _kinds(source.type) == _kinds(target.type)

    for matcher in (_is_alias, has_same_type):
        for source in (source for source in sources if source not in matches):
            unmatched = (target for target in targets if target not in matches.values())
            if target := next((target for target in unmatched if matcher(source, target)), None):
                matches[source] = target
    return matches


def changes(old: Schema, new: Schema, *, by_number: bool) -> Iterator[Change]:
    """Yield what changed, from the top level down."""
    for pair in _record_pairs(old, new, by_number):
        old_fields, new_fields = old.records[pair.old], new.records[pair.new]
        matched = counterparts(old_fields, new_fields, by_number=by_number)
        for field in old_fields:
            path, match = child(pair.path, field.wire), matched.get(field)
            for description in _differences(field, match, by_number) if match else ["removed"]:
                yield Change(path, description)
        for field in (field for field in new_fields if field not in matched.values()):
            description = "added, optional" if isinstance(field.type, Optional) else "added"
            yield Change(child(pair.path, field.wire), description)


def aligned(old: Schema, new: Schema, *, by_number: bool) -> Schema:
    """Return the new schema, renumbered compatibly for formats that it does not define.

    A field keeps its position and number, an added one comes last, and a removed one leaves a gap.
    """
    records = dict(new.records)
    for pair in _record_pairs(old, new, by_number):
        old_fields, new_fields = old.records[pair.old], new.records[pair.new]
        matched = counterparts(old_fields, new_fields, by_number=by_number)
        added = (field for field in new_fields if field not in matched.values())
        first_free = max((field.number for field in old_fields), default=0) + 1
        slots = [(matched.get(field), field) for field in old_fields]
        for number, added_field in enumerate(added, first_free):
            slots.append((added_field, replace(added_field, number=number)))
        fields, retired = [], []
        for field, previous in slots:
            if field is None:
                retired.append(_placeholder(previous.type))
            else:
                fields.append(replace(field, number=previous.number, retired_before=tuple(retired)))
                retired = []
        records[pair.new] = tuple(fields)
    return Schema(new.root, records)


def _record_pairs(old: Schema, new: Schema, by_number: bool) -> Iterator[_RecordPair]:
    """Yield each record of the new schema once, with the old record that it replaces."""
    pending, visited = [_RecordPair("", old.root, new.root)], {new.root}
    for pair in pending:
        yield pair
        matched = counterparts(old.records[pair.old], new.records[pair.new], by_number=by_number)
        for old_field, new_field in matched.items():
            (*outer, before), (*_, after) = layers(old_field.type), layers(new_field.type)
            if isinstance(before, Ref) and isinstance(after, Ref) and after.name not in visited:
                visited.add(after.name)
                suffixes = ({"array": "[]", "map": "{}"}.get(layer.kind, "") for layer in outer)
                path = child(pair.path, old_field.wire) + "".join(suffixes)
                pending.append(_RecordPair(path, before.name, after.name))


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


def _is_alias(first: Field, second: Field) -> bool:
    aliases = [json.loads(field.avro_options).get("aliases", []) for field in (first, second)]
    return first.name in aliases[1] or second.name in aliases[0]


def _placeholder(type_: Type) -> Type:
    """Return a type that every adapter supports and that takes the same space in a record."""
    inner = type_.inner if isinstance(type_, Optional) else type_
    if inner.kind == "date":
        return Scalar("int32")
    is_plain = isinstance(inner, Scalar | Enum) and inner.kind not in ("any", "hex", "null")
    return type_ if is_plain else _STRING
