"""Decide which objects are maps or free-form, and which are the same record as one above them."""

import re

from serdemark.data.importers.shapes import Objects, Slot, Variant, agree, objects_agree, path_below
from serdemark.spec import ImportOptions

_DATA_KEY = re.compile(
    r"[-+]?[\d.:/ T-]*\d Z? | (?=.*\d)[0-9a-f-]{12,} | [a-z]{1,8}[-_:]?\d{4,} | \S+@\S+\.\w+ |"
    r"\w+://\S+",
    re.IGNORECASE | re.VERBOSE,
)
_MANY_KEYS = 20
_SPARSE = 0.2
_ALIKE = 0.5


def fold(root: Slot, options: ImportOptions) -> None:
    """Merging shows more of each object, so this goes on until nothing changes."""
    while _Folder(options).fold(root, "", []):
        pass


class _Folder:
    def __init__(self, options: ImportOptions) -> None:
        self._options = options
        self._done: set[Objects] = set()

    def fold(self, slot: Slot, path: str, above: list[tuple[Objects, str]]) -> bool:
        """`above` holds each record on the way here, and the key that the way took from it."""
        if slot.is_mixed:
            return False
        has_changed = slot.items is not None and self.fold(slot.items, f"{path}[]", above)
        objects = slot.objects
        if objects is None or objects in self._done:
            return has_changed
        self._done.add(objects)
        has_changed |= self._make_map(objects, path)
        if objects.entries:
            return self.fold(objects.entries, f"{path}{{}}", above) or has_changed
        for ancestor, link in above:
            if not ancestor.merged_into and _repeats(objects, ancestor, link):
                ancestor.absorb(objects)
                return True
        for key, inner in list(objects.fields.items()):
            has_changed |= self.fold(inner, path_below(path, key), [*above, (objects, key)])
        return has_changed

    def _make_map(self, objects: Objects, path: str) -> bool:
        has_variants = any(isinstance(key, Variant) for key in objects.fields)
        if not objects.fields or has_variants or path in self._options.as_record:
            return False
        if path in self._options.as_map or _is_map(objects):
            objects.become_map()
        elif _is_free_form(objects):
            objects.become_map().is_free_form = True
        return objects.entries is not None


def _is_free_form(objects: Objects) -> bool:
    """No key is in over half of them, and some key holds values of several kinds."""
    slots = objects.fields.values()
    return all(2 * slot.seen <= objects.seen for slot in slots) and any(s.is_mixed for s in slots)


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
