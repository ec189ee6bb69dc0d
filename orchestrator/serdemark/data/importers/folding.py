"""Decide which objects are really maps, and which are the same record as one above them."""

import re

from serdemark.data.importers.shapes import Objects, Slot, agree, objects_agree

_DATA_KEY = re.compile(
    r"[-+]?[\d.:/ T-]*\d Z? | (?=.*\d)[0-9a-f-]{12,} | [a-z]{1,8}[-_:]?\d{4,} | \S+@\S+\.\w+ |"
    r"\w+://\S+",
    re.IGNORECASE | re.VERBOSE,
)
_MANY_KEYS = 20
_SPARSE = 0.2
_ALIKE = 0.5


def fold(root: Slot) -> None:
    """Merging shows more of each object, so this goes on until nothing changes."""
    while _fold(root, [], set()):
        pass


def _fold(slot: Slot, above: list[tuple[Objects, str]], done: set[Objects]) -> bool:
    """`above` holds each record on the way here, and the key that the way took from it."""
    has_changed = slot.items is not None and _fold(slot.items, above, done)
    objects = slot.objects
    if objects is None or objects in done:
        return has_changed
    done.add(objects)
    if objects.fields and _is_map(objects):
        objects.become_map()
        has_changed = True
    if objects.entries:
        return _fold(objects.entries, above, done) or has_changed
    for ancestor, link in above:
        if not ancestor.merged_into and _repeats(objects, ancestor, link):
            ancestor.absorb(objects)
            return True
    for key, inner in list(objects.fields.items()):
        has_changed |= _fold(inner, [*above, (objects, key)], done)
    return has_changed


def _is_map(objects: Objects) -> bool:
    """Its values are alike; and its keys are ids, or many and rare, or many and all records."""
    keys, slots = objects.fields.keys(), objects.fields.values()
    if not all(map(_DATA_KEY.fullmatch, keys)):
        if len(keys) < _MANY_KEYS:
            return False
        presence = sum(slot.seen for slot in slots) / len(keys) / objects.seen
        if presence > _SPARSE and not _are_one_record([slot.objects for slot in slots]):
            return False
    return agree(slots)


def _are_one_record(values: list[Objects | None]) -> bool:
    first = values[0]
    return first is not None and all(each and _are_alike(first, each) for each in values)


def _repeats(objects: Objects, ancestor: Objects, link: str) -> bool:
    """A node of a tree has the key that led to it, and most of its ancestor's others."""
    return (
        link in objects.fields
        and _are_alike(objects, ancestor)
        and objects_agree([objects, ancestor])
    )


def _are_alike(one: Objects, other: Objects) -> bool:
    shared = one.fields.keys() & other.fields.keys()
    return len(shared) >= _ALIKE * len(one.fields.keys() | other.fields.keys())
