"""From the gathered shape of the values to a schema."""

import json
import re
import shlex
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from serdemark.data.avsc import WRAPPER, identifier
from serdemark.data.importers.limits import MAX_RECORD_FIELDS
from serdemark.data.importers.shapes import Example, Objects, Slot, Variant, path_below
from serdemark.data.schema import (
    ANY,
    Alternative,
    Array,
    Field,
    Map,
    Optional,
    Ref,
    Scalar,
    Schema,
    Type,
)
from serdemark.errors import UserError
from serdemark.spec import DateOrder, ImportOptions

_STRING = Scalar("string")
_EXACT_IN_A_DOUBLE = 2**53
_QUOTE_LIMIT = 50


@dataclass(frozen=True)
class Inferred:
    """`wrapper` is the root's only field, where the values are not records themselves.

    `findings` maps each kind of decision to the paths that it was made for. `doubts` are what the
    user must settle before the schema can be used.
    """

    schema: Schema
    wrapper: str | None
    date_order: DateOrder | None
    findings: dict[str, list[str]]
    doubts: list[str]


def infer(top: Slot, options: ImportOptions, name: str, *, is_table: bool = False) -> Inferred:
    """Return the narrowest schema that holds every value that `top` has seen."""
    resolver = _Resolver(options, takes_any_date=is_table or options.date_order is not None)
    has_fields = top.objects is not None and bool(top.objects.fields)
    is_record = has_fields and not top.nulls and not top.is_mixed
    if is_record and "" in options.as_text:
        raise UserError("--as-text got an empty path. Write a path as in `orders[].code`.")
    root = name if is_record else resolver.claim(name)
    type_ = resolver.type(top, "", root if is_record else WRAPPER)
    if not is_record:
        resolver.records[root] = (Field(WRAPPER, WRAPPER, type_, 1),)
    order = options.date_order or resolver.date_order()
    findings = {what: paths for what, paths in resolver.findings.items() if paths}
    doubts = [*resolver.doubts, *_unused_paths(options, findings)]
    wrapper = None if is_record else WRAPPER
    return Inferred(Schema(root, resolver.records), wrapper, order, findings, doubts)


def _unused_paths(options: ImportOptions, findings: dict[str, list[str]]) -> Iterator[str]:
    for flag, paths, finding, what in (
        ("--as-text", options.as_text, ["text"], "nothing"),
        ("--as-time", options.as_time, ["timestamp", "utc"], "no field of dates or times"),
        ("--as-map", options.as_map, ["map", "free-form"], "no object"),
        (
            "--as-record",
            options.as_record,
            ["record"],
            f"no object of 1 to {MAX_RECORD_FIELDS} keys",
        ),
    ):
        used = {path for name in finding for path in findings.get(name, [])}
        for path in (path for path in paths if path not in used):
            yield f"{flag} {path or '.'} names {what} in it. Write a path as in `orders[].code`."


class _Resolver:
    def __init__(self, options: ImportOptions, *, takes_any_date: bool) -> None:
        self.records: dict[str, tuple[Field, ...]] = {}
        self.findings: defaultdict[str, list[str]] = defaultdict(list)
        self.doubts: list[str] = []
        self._options = options
        self._takes_any_date = takes_any_date
        self._names: dict[Objects, str] = {}
        self._taken: set[str] = set()
        self._open: set[Objects] = set()
        self._sure_orders: set[DateOrder] = set()
        self._either_order: dict[str, Example] = {}

    def claim(self, hint: str) -> str:
        words = re.findall(r"[A-Za-z][A-Za-z0-9]*", hint)
        name = "".join(word[0].upper() + word[1:] for word in words)
        return identifier(name or "Record", self._taken)

    def type(self, slot: Slot, path: str, hint: str, *, is_absent: bool = False) -> Type:
        inner = self._required(slot, path, hint)
        return Optional(inner) if (slot.nulls or is_absent) and inner != ANY else inner

    def date_order(self) -> DateOrder | None:
        """Tell the order of day and month from the dates that only one order can read."""
        if len(self._sure_orders) == 1:
            return next(iter(self._sure_orders))
        self.doubts += [
            f"{path} has the date {_show(example)}, which could have its day or its month "
            f"first. Give --date-order day-first or month-first, or {_as_text(path)}."
            for path, example in self._either_order.items()
        ]
        return None

    def _required(self, slot: Slot, path: str, hint: str) -> Type:
        if path in self._options.as_text:
            self.findings["text"].append(path)
            return _STRING
        if slot.is_mixed:
            self.findings["any"] += [] if slot.is_free_form else [path]
            return ANY
        if slot.items:
            return Array(self.type(slot.items, f"{path}[]", _singular(hint)))
        if slot.objects:
            return self._object(slot.objects, path, hint)
        if "boolean" in slot.examples:
            return Scalar("bool")
        if "float" in slot.families:
            return self._number(slot, path)
        if not slot.examples:
            self.findings["unknown"].append(path)
        elif slot.all_times:
            return self._time(slot, path)
        return _STRING

    def _time(self, slot: Slot, path: str) -> Scalar:
        """A timestamp is written as RFC 3339 in UTC, so in JSON any other spelling stays text."""
        if not (slot.all_utc or self._takes_any_date or path in self._options.as_time):
            self.findings["date"].append(path)
            return _STRING
        self.findings["utc" if slot.lacks_zone else "timestamp"].append(path)
        for orders, example in slot.orders.items():
            if len(orders) == 1:
                self._sure_orders.update(orders)
            elif orders:
                self._either_order[path] = example
        return Scalar("timestamp", unit="us" if slot.has_micros else "ms")

    def _number(self, slot: Slot, path: str) -> Scalar:
        """What no integer type holds becomes a double. The summary names any digit that is lost."""
        widest = max(-slot.low, slot.high)
        is_big = widest > _EXACT_IN_A_DOUBLE
        if "float" not in slot.examples:
            if slot.low >= -(2**31) and slot.high < 2**31:
                return Scalar("int32")
            if slot.low >= -(2**63) and slot.high < (2**63 if slot.low < 0 else 2**64):
                self.findings["big"] += [path] if is_big else []
                return Scalar("int64" if slot.high < 2**63 else "uint64", big=is_big)
        if widest > sys.float_info.max:
            self.doubts.append(
                f"{path or 'the top level'} has a number too large for a double. Give "
                f"{_as_text(path)}."
            )
        return Scalar("float64")

    def _object(self, objects: Objects, path: str, hint: str) -> Type:
        if not objects.fields:
            entries = objects.entries or Slot()
            if objects.entries or path in self._options.as_map:
                self.findings["free-form" if entries.is_free_form else "map"].append(path)
            return Map(self.type(entries, f"{path}{{}}", _singular(hint)))
        self.findings["record"].append(path)
        if objects in self._open:
            self.findings["recursion"].append(path)
        elif objects not in self._names:
            name = self._names[objects] = self.claim(hint)
            self._open.add(objects)
            fields = self._fields(objects, path)
            self._open.remove(objects)
            twin = next((other for other, own in self.records.items() if own == fields), None)
            if twin and not self.findings["recursion"]:
                self._names[objects] = twin
            else:
                self.records[name] = fields
        return Ref(self._names[objects])

    def _fields(self, objects: Objects, path: str) -> tuple[Field, ...]:
        taken: set[str] = set()
        fields: list[Field] = []
        for number, (key, slot) in enumerate(objects.fields.items(), 1):
            name, below = identifier(key, taken), path_below(path, key)
            if isinstance(key, Variant):
                shape = Optional(self._variant(slot, below, key))
                fields.append(Alternative(name, str(key), shape, number, True, oneof=key.tag))
            else:
                absent = objects.seen - slot.seen
                type_ = self.type(slot, below, key, is_absent=absent > 0)
                fields.append(Field(name, key, type_, number, absent > slot.nulls))
        return tuple(fields)

    def _variant(self, slot: Slot, path: str, hint: str) -> Type:
        if slot.objects and not (slot.objects.fields or slot.objects.entries):
            name = self.claim(hint)
            self.records[name] = ()
            return Ref(name)
        return self._required(slot, path, hint)


def _singular(hint: str) -> str:
    if hint.endswith("ies"):
        return hint[:-3] + "y"
    if hint.endswith(("sses", "uses", "xes", "ches", "shes")):
        return hint[:-2]
    return hint[:-1] if hint.endswith("s") and not hint.endswith(("ss", "us")) else hint


def _as_text(path: str) -> str:
    return f"--as-text {shlex.quote(path)} to carry it as a string"


def _show(example: Example) -> str:
    value, where = example
    text = json.dumps(value, ensure_ascii=False)
    shown = text if len(text) <= _QUOTE_LIMIT else text[: _QUOTE_LIMIT - 1] + "…"
    return f"{shown} ({where})" if where else shown
