"""Collect statistics about the structure of JSON values, one value at a time."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from serdemark.data import times
from serdemark.data.importers import documents, symbols
from serdemark.data.importers.limits import MAX_DEPTH, MAX_RECORD_FIELDS
from serdemark.data.values import HighPrecisionFloat, child
from serdemark.spec import DateOrder

Kind = Literal["boolean", "integer", "float", "string", "array", "object"]
_KINDS: dict[type, Kind] = {
    bool: "boolean",
    int: "integer",
    float: "float",
    HighPrecisionFloat: "float",
    str: "string",
    list: "array",
    dict: "object",
}
Example = tuple[Any, str]
"""A value and its location in the file."""


class Variant(str):
    """The key of one variant of a tagged object, in the union form of the values.

    `tag` is the discriminator's key and `value` its value. `body_key` is set if a single key holds
    all that varies.
    """

    tag: str
    value: str
    body_key: str | None


class Tagged(dict[str, Any]):
    """A tagged object. All those of one record share `stats`, however deeply they are nested."""

    stats: "ObjectStats"


_KINDS[Tagged] = "object"


def member_path(path: str, key: str) -> str:
    """Return the path of an object's member, as it is in the user's file."""
    if isinstance(key, Variant):
        return path if key.body_key is None else child(path, key.body_key)
    return child(path, key)


@dataclass(slots=True, eq=False)
class ValueStats:
    """Statistics of the values at one path: a field, or the items of an array."""

    count: int = 0
    null_count: int = 0
    examples: dict[Kind, Example] = field(default_factory=dict)
    min_integer: int = 0
    max_integer: int = 0
    all_times: bool = True
    has_micros: bool = False
    lacks_zone: bool = False
    all_utc: bool = True
    is_free_form: bool = False
    date_orders: dict[tuple[DateOrder, ...], Example] = field(default_factory=dict)
    strings: Counter[str] = field(default_factory=Counter)
    items: "ValueStats | None" = None
    _objects: "ObjectStats | None" = None

    @property
    def objects(self) -> "ObjectStats | None":
        while self._objects and self._objects.merged_into:
            self._objects = self._objects.merged_into
        return self._objects

    @property
    def json_types(self) -> set[Kind]:
        """The observed kinds, with integers counted as floats."""
        return {"float" if kind == "integer" else kind for kind in self.examples}

    @property
    def is_mixed(self) -> bool:
        """Whether only the `any` type can represent the values."""
        return self.is_free_form or len(self.json_types) > 1

    def observe(self, value: Any, location: str, depth: int = 0) -> None:
        self.count += 1
        if value is None:
            self.null_count += 1
            return
        kind = _KINDS[type(value)]
        if kind not in self.examples:
            self.examples[kind] = value, location
        if kind == "string":
            symbols.count(self.strings, value)
            if self.all_times:
                self._observe_time(value, location)
        elif kind == "integer":
            if value > self.max_integer:
                self.max_integer = value
            elif value < self.min_integer:
                self.min_integer = value
        elif kind in ("array", "object") and depth >= MAX_DEPTH:
            raise documents.too_deep_error()
        elif kind == "array":
            items = self.items = self.items or ValueStats()
            for item in value:
                items.observe(item, location, depth + 1)
        elif isinstance(value, Tagged):  # Its variant's key is no level in the user's file.
            self._objects = value.stats
            value.stats.observe(value, location, depth)
        elif kind == "object":
            self._objects = self.objects or ObjectStats()
            self._objects.observe(value, location, depth + 1)

    def _observe_time(self, text: str, location: str) -> None:
        time = times.read(text)
        if time is None:
            self.all_times = False
            return
        self.has_micros |= time.instant.microsecond % 1000 != 0
        self.lacks_zone |= not time.has_zone
        self.all_utc = self.all_utc and times.is_utc(text)
        self.date_orders.setdefault(time.orders, (text, location))

    def merge(self, other: "ValueStats") -> None:
        """Add the statistics of another path to these."""
        if other is self:
            return
        self.count += other.count
        self.null_count += other.null_count
        self.examples = other.examples | self.examples
        self.date_orders = other.date_orders | self.date_orders
        self.min_integer = min(self.min_integer, other.min_integer)
        self.max_integer = max(self.max_integer, other.max_integer)
        for text, count in other.strings.items():
            symbols.count(self.strings, text, count)
        self.all_times &= other.all_times
        self.has_micros |= other.has_micros
        self.lacks_zone |= other.lacks_zone
        self.all_utc &= other.all_utc
        self.is_free_form |= other.is_free_form
        if self.items and other.items:
            self.items.merge(other.items)
        self.items = self.items or other.items
        if self.objects and other.objects:
            self.objects.merge(other.objects)
        self._objects = self.objects or other.objects


@dataclass(slots=True, eq=False)
class ObjectStats:
    """Statistics of the objects at one path: per key in `fields`, or for a map in `entries`."""

    count: int = 0
    fields: dict[str, ValueStats] = field(default_factory=dict)
    entries: ValueStats | None = None
    merged_into: "ObjectStats | None" = None

    def observe(self, value: dict[str, Any], location: str, depth: int) -> None:
        self.count += 1
        fields = self.fields
        for key, item in value.items():
            stats = self.entries or fields.get(key)
            if stats is None:
                stats = fields[key] = ValueStats()
            stats.observe(item, location, depth)
            if len(fields) > MAX_RECORD_FIELDS:
                self.convert_to_map()

    def convert_to_map(self) -> ValueStats:
        entries = self.entries = self.entries or ValueStats()
        field_stats = list(self.fields.values())
        self.fields.clear()
        for stats in field_stats:
            entries.merge(stats)
        return entries

    def merge(self, other: "ObjectStats") -> None:
        """Merge `other` into this. If it is a descendant, the result is recursive."""
        if other is self:
            return
        other.merged_into = self
        self.count += other.count
        if self.entries or other.entries:
            self.convert_to_map().merge(other.convert_to_map())
            return
        pairs = [(self.fields.setdefault(key, stats), stats) for key, stats in other.fields.items()]
        for target, stats in pairs:
            target.merge(stats)


def can_merge(all_stats: Iterable[ValueStats]) -> bool:
    """Whether one type could represent the values at all of these paths."""
    return _can_merge_groups([frozenset(all_stats)])


def can_merge_objects(objects: Iterable[ObjectStats]) -> bool:
    return _can_merge_groups(_member_groups(objects))


def _can_merge_groups(pending: list[frozenset[ValueStats]]) -> bool:
    """Check each group once, since recursive statistics lead back to the same ones."""
    checked: set[frozenset[ValueStats]] = set()
    while pending:
        group = pending.pop()
        if len(group) < 2 or group in checked:
            continue
        checked.add(group)
        if len(set().union(*(stats.json_types for stats in group))) > 1:
            return False
        pending.append(frozenset(stats.items for stats in group if stats.items))
        pending += _member_groups(stats.objects for stats in group if stats.objects)
    return True


def _member_groups(objects: Iterable[ObjectStats]) -> list[frozenset[ValueStats]]:
    """Group the members that would merge: by key, or all together if any object is a map."""
    by_key: dict[str | None, set[ValueStats]] = {}
    for shape in set(objects):
        for key, stats in [(None, shape.entries)] if shape.entries else shape.fields.items():
            by_key.setdefault(key, set()).add(stats)
    groups = list(map(frozenset, by_key.values()))
    return [frozenset().union(*groups)] if None in by_key else groups
