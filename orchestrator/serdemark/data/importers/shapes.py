"""Gather what JSON values have in common, one value at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from serdemark.data import times
from serdemark.data.importers import documents
from serdemark.data.importers.limits import MAX_DEPTH, MAX_RECORD_FIELDS
from serdemark.data.values import LongNumber, child
from serdemark.spec import DateOrder

Kind = Literal["boolean", "integer", "float", "string", "array", "object"]
_KINDS: dict[type, Kind] = {
    bool: "boolean",
    int: "integer",
    float: "float",
    LongNumber: "float",
    str: "string",
    list: "array",
    dict: "object",
}
Example = tuple[Any, str]
"""A value, and where it was found."""


class Variant(str):
    """The key under which one shape of an object stands, in the union form of the values.

    `tag` is the key that told the shape. `step` is the key that held it, if just one did.
    """

    tag: str
    step: str | None


def path_below(path: str, key: str) -> str:
    """Return the path of an object's member, as it is in the user's file."""
    if isinstance(key, Variant):
        return path if key.step is None else child(path, key.step)
    return child(path, key)


@dataclass(slots=True, eq=False)
class Slot:
    """All that was seen in one place: a field, or the items of an array."""

    seen: int = 0
    nulls: int = 0
    examples: dict[Kind, Example] = field(default_factory=dict)
    low: int = 0
    high: int = 0
    all_times: bool = True
    has_micros: bool = False
    lacks_zone: bool = False
    all_utc: bool = True
    is_free_form: bool = False
    orders: dict[tuple[DateOrder, ...], Example] = field(default_factory=dict)
    items: "Slot | None" = None
    _objects: "Objects | None" = None

    @property
    def objects(self) -> "Objects | None":
        while self._objects and self._objects.merged_into:
            self._objects = self._objects.merged_into
        return self._objects

    @property
    def families(self) -> set[Kind]:
        """Its kinds, with all numbers as one."""
        return {"float" if kind == "integer" else kind for kind in self.examples}

    @property
    def is_mixed(self) -> bool:
        """Whether only the type for any JSON value can hold it."""
        return self.is_free_form or len(self.families) > 1

    def observe(self, value: Any, where: str, depth: int = 0) -> None:
        self.seen += 1
        if value is None:
            self.nulls += 1
            return
        kind = _KINDS[type(value)]
        if kind not in self.examples:
            self.examples[kind] = value, where
        if kind == "string":
            if self.all_times:
                self._observe_time(value, where)
        elif kind == "integer":
            if value > self.high:
                self.high = value
            elif value < self.low:
                self.low = value
        elif kind in ("array", "object") and depth >= MAX_DEPTH:
            raise documents.too_deep()
        elif kind == "array":
            items = self.items = self.items or Slot()
            for item in value:
                items.observe(item, where, depth + 1)
        elif kind == "object":
            self._objects = self.objects or Objects()
            self._objects.observe(value, where, depth + 1)

    def _observe_time(self, text: str, where: str) -> None:
        time = times.read(text)
        if time is None:
            self.all_times = False
            return
        self.has_micros |= time.instant.microsecond % 1000 != 0
        self.lacks_zone |= not time.has_zone
        self.all_utc = self.all_utc and times.is_utc(text)
        self.orders.setdefault(time.orders, (text, where))

    def absorb(self, other: "Slot") -> None:
        """Become the slot of both places."""
        if other is self:
            return
        self.seen += other.seen
        self.nulls += other.nulls
        self.examples = other.examples | self.examples
        self.orders = other.orders | self.orders
        self.low, self.high = min(self.low, other.low), max(self.high, other.high)
        self.all_times &= other.all_times
        self.has_micros |= other.has_micros
        self.lacks_zone |= other.lacks_zone
        self.all_utc &= other.all_utc
        self.is_free_form |= other.is_free_form
        if self.items and other.items:
            self.items.absorb(other.items)
        self.items = self.items or other.items
        if self.objects and other.objects:
            self.objects.absorb(other.objects)
        self._objects = self.objects or other.objects


@dataclass(slots=True, eq=False)
class Objects:
    """The objects seen in one place: by their `fields`, or once they are a map, its `entries`."""

    seen: int = 0
    fields: dict[str, Slot] = field(default_factory=dict)
    entries: Slot | None = None
    merged_into: "Objects | None" = None

    def observe(self, value: dict[str, Any], where: str, depth: int) -> None:
        self.seen += 1
        fields = self.fields
        for key, item in value.items():
            slot = self.entries or fields.get(key)
            if slot is None:
                slot = fields[key] = Slot()
            slot.observe(item, where, depth)
            if len(fields) > MAX_RECORD_FIELDS:
                self.become_map()

    def become_map(self) -> Slot:
        entries = self.entries = self.entries or Slot()
        slots = list(self.fields.values())
        self.fields.clear()
        for slot in slots:
            entries.absorb(slot)
        return entries

    def absorb(self, other: "Objects") -> None:
        """Stand for both. `other` may lie below this one, which makes this recursive."""
        if other is self:
            return
        other.merged_into = self
        self.seen += other.seen
        if self.entries or other.entries:
            self.become_map().absorb(other.become_map())
            return
        pairs = [(self.fields.setdefault(key, slot), slot) for key, slot in other.fields.items()]
        for own, slot in pairs:
            own.absorb(slot)


def agree(slots: Iterable[Slot], depth: int = 0) -> bool:
    """Tell whether one type could hold what all of these places hold."""
    distinct = list(dict.fromkeys(slots))
    if len(distinct) < 2 or depth > MAX_DEPTH:
        return True
    if len(set().union(*(slot.families for slot in distinct))) > 1:
        return False
    items = [slot.items for slot in distinct if slot.items]
    objects = [slot.objects for slot in distinct if slot.objects]
    return agree(items, depth + 1) and objects_agree(objects, depth + 1)


def objects_agree(objects: Iterable[Objects], depth: int = 0) -> bool:
    by_key: dict[str | None, list[Slot]] = {}
    for each in dict.fromkeys(objects):
        for key, slot in [(None, each.entries)] if each.entries else each.fields.items():
            by_key.setdefault(key, []).append(slot)
    if None in by_key:
        return agree((slot for slots in by_key.values() for slot in slots), depth)
    return all(agree(slots, depth) for slots in by_key.values())
