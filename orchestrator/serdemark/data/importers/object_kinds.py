"""Classify objects as maps, free-form objects, or recursive instances of an ancestor."""

import re
from collections.abc import Iterable

from serdemark.data.importers import shapes
from serdemark.data.importers.shapes import ObjectStats, ValueStats, Variant, member_path
from serdemark.data.importers.tags import TAG_KEY
from serdemark.spec import ImportOptions

_DATA_KEY = re.compile(
    r"[-+]?[\d.:/ T-]*\d Z? | (?=.*\d)[0-9a-f-]{12,} | [a-z]{1,8}[-_:]?\d{4,} | \S+@\S+\.\w+ |"
    r"\w+://\S+",
    re.IGNORECASE | re.VERBOSE,
)
PERSONAL_KEY = re.compile(
    r"[\w.+-]+@[\w.-]+\.[a-z]{2,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE
)
"""An e-mail address or a UUID. One is enough to make a map, so that it never names a field."""
_MIN_MAP_KEYS = 20
_MAX_PRESENCE = 0.2
_MIN_SHARED_KEYS = 0.5


def classify_objects(root: ValueStats, options: ImportOptions) -> None:
    """Classify until nothing changes, since each merge reveals more about an object."""
    while _Classifier(options).visit(root, "", []):
        pass


class _Classifier:
    def __init__(self, options: ImportOptions) -> None:
        self._options = options
        self._visited: set[ObjectStats] = set()

    def visit(self, stats: ValueStats, path: str, ancestors: list[tuple[ObjectStats, str]]) -> bool:
        """Classify the objects at and below `path`, and return whether anything changed.

        `ancestors` has each enclosing record, with the key that leads from it toward `path`.
        """
        if stats.is_mixed:
            return False
        has_changed = stats.items is not None and self.visit(stats.items, f"{path}[]", ancestors)
        objects = stats.objects
        if objects is None or objects in self._visited:
            return has_changed
        self._visited.add(objects)
        has_changed |= self._convert_if_map(objects, path)
        if objects.entries:
            return self.visit(objects.entries, f"{path}{{}}", ancestors) or has_changed
        for ancestor, link_key in ancestors:
            if not ancestor.merged_into and _is_recursive(objects, ancestor, link_key):
                ancestor.merge(objects)
                return True
        for key, inner in list(objects.fields.items()):
            has_changed |= self.visit(inner, member_path(path, key), [*ancestors, (objects, key)])
        return has_changed

    def _convert_if_map(self, objects: ObjectStats, path: str) -> bool:
        has_variants = any(isinstance(key, Variant) for key in objects.fields)
        if not objects.fields or has_variants or path in self._options.as_record:
            return False
        if path in self._options.as_map or _is_map(objects):
            objects.convert_to_map()
        elif _is_free_form(objects):
            objects.convert_to_map().is_free_form = True
        return objects.entries is not None


def _is_free_form(objects: ObjectStats) -> bool:
    """Whether no key is in over half of the objects, and some key has mixed types."""
    is_sparse = all(2 * stats.count <= objects.count for stats in objects.fields.values())
    return is_sparse and any(stats.is_mixed for stats in objects.fields.values())


def _is_map(objects: ObjectStats) -> bool:
    """Whether the keys are data, or else many and rare or all records, with values that merge."""
    keys, field_stats = objects.fields.keys(), objects.fields.values()
    if all(map(_DATA_KEY.fullmatch, keys)) or any(map(PERSONAL_KEY.fullmatch, keys)):
        return True
    if len(keys) < _MIN_MAP_KEYS:
        return False
    presence = sum(stats.count for stats in field_stats) / len(keys) / objects.count
    if presence > _MAX_PRESENCE and not _are_same_record(field_stats):
        return False
    return shapes.can_merge(field_stats)


def _are_same_record(values: Iterable[ValueStats]) -> bool:
    first, *others = (stats.objects for stats in values)
    return first is not None and all(other and _are_similar(first, other) for other in others)


def _is_recursive(objects: ObjectStats, ancestor: ObjectStats, link_key: str) -> bool:
    """Whether objects have the key that led to them and most of the ancestor's, or its tags."""
    is_alike = link_key in objects.fields and _are_similar(objects, ancestor)
    if is_alike and shapes.can_merge_objects([objects, ancestor]):
        return True
    return _shares_tags(objects, ancestor)


def _shares_tags(objects: ObjectStats, ancestor: ObjectStats) -> bool:
    """Whether objects are some of the shapes of a tagged ancestor, as in a syntax tree."""
    if not (objects.fields.keys() <= ancestor.fields.keys() or _are_similar(objects, ancestor)):
        return False
    has_shapes = any(stats.count < ancestor.count for stats in ancestor.fields.values())
    for key in filter(TAG_KEY.search, objects.fields.keys() & ancestor.fields.keys()):
        inner, outer = objects.fields[key], ancestor.fields[key]
        is_tag = inner.count == objects.count and outer.count == ancestor.count
        if has_shapes and is_tag and outer.strings.keys() & inner.strings.keys():
            return len(outer.strings) > 1
    return False


def _are_similar(first: ObjectStats, second: ObjectStats) -> bool:
    shared = first.fields.keys() & second.fields.keys()
    return len(shared) >= _MIN_SHARED_KEYS * len(first.fields.keys() | second.fields.keys())
