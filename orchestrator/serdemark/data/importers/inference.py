"""From the gathered shape of the values to a schema."""

import json
import re
import shlex
from collections import defaultdict
from dataclasses import dataclass

from serdemark.data.avsc import identifier
from serdemark.data.importers.limits import MOST_RECORD_FIELDS
from serdemark.data.importers.shapes import Example, Objects, Slot
from serdemark.data.schema import Array, Field, Map, Optional, Ref, Scalar, Schema, Type
from serdemark.data.values import child
from serdemark.errors import UserError
from serdemark.spec import DateOrder, ImportOptions

_STRING = Scalar("string")
_EXACT_IN_A_DOUBLE = 2**53
_QUOTE_LIMIT = 50


@dataclass(frozen=True)
class Inferred:
    """`wrapper` is the root's only field, where the values are not records themselves.

    `findings` maps each kind of decision to the paths that it was made for.
    """

    schema: Schema
    wrapper: str | None
    date_order: DateOrder | None
    findings: dict[str, list[str]]


def infer(top: Slot, options: ImportOptions, name: str) -> Inferred:
    """Return the narrowest schema that holds every value that `top` has seen."""
    resolver = _Resolver(options)
    is_record = top.objects is not None and bool(top.objects.fields) and not top.nulls
    if is_record and "" in options.as_text:
        raise UserError("--as-text got an empty path. Write a path as in `orders[].code`.")
    root, wrapper = name if is_record else resolver.claim(name), "items"
    type_ = resolver.type(top, "", root if is_record else wrapper)
    if not is_record:
        resolver.records[root] = (Field(wrapper, wrapper, type_, 1),)
    if unused := [path for path in options.as_text if path not in resolver.findings["text"]]:
        raise UserError(
            f"--as-text {unused[0]} names nothing in it. Write a path as in `orders[].code`."
        )
    findings = {what: paths for what, paths in resolver.findings.items() if paths}
    order = options.date_order or resolver.date_order()
    return Inferred(Schema(root, resolver.records), None if is_record else wrapper, order, findings)


class _Resolver:
    def __init__(self, options: ImportOptions) -> None:
        self.records: dict[str, tuple[Field, ...]] = {}
        self.findings: defaultdict[str, list[str]] = defaultdict(list)
        self._as_text = options.as_text
        self._names: dict[Objects, str] = {}
        self._taken: set[str] = set()
        self._open: set[Objects] = set()
        self._orders: dict[tuple[DateOrder, ...], tuple[str, Example]] = {}

    def claim(self, hint: str) -> str:
        words = re.findall(r"[A-Za-z][A-Za-z0-9]*", hint)
        name = "".join(word[0].upper() + word[1:] for word in words)
        return identifier(name or "Record", self._taken)

    def type(self, slot: Slot, path: str, hint: str, *, is_absent: bool = False) -> Type:
        inner = self._required(slot, path, hint)
        return Optional(inner) if slot.nulls or is_absent else inner

    def date_order(self) -> DateOrder | None:
        """Tell the order of day and month from the dates that only one order can read."""
        sure = [orders[0] for orders in self._orders if len(orders) == 1]
        doubtful = next((found for orders, found in self._orders.items() if orders[1:]), None)
        if doubtful and len(sure) != 1:
            path, example = doubtful
            raise UserError(
                f"{path} has the date {_show(example)}, which could have its day or its month "
                f"first. Give --date-order day-first or month-first, or {_as_text(path)}."
            )
        return sure[0] if len(sure) == 1 else None

    def _required(self, slot: Slot, path: str, hint: str) -> Type:
        if path in self._as_text:
            self.findings["text"].append(path)
            return _STRING
        if len(slot.families) > 1:
            raise _mixed(slot, path)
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
            self.findings["utc" if slot.lacks_zone else "timestamp"].append(path)
            self._orders = {key: (path, found) for key, found in slot.orders.items()} | self._orders
            return Scalar("timestamp", unit="us" if slot.has_micros else "ms")
        return _STRING

    def _number(self, slot: Slot, path: str) -> Scalar:
        widest = max(slot.low, slot.high, key=abs)
        is_big = abs(widest) > _EXACT_IN_A_DOUBLE
        if "float" in slot.examples:
            if not is_big:
                return Scalar("float64")
            cause = f"mixes {_show(slot.examples['float'])} with {widest}, which a double rounds"
        elif slot.low >= -(2**31) and slot.high < 2**31:
            return Scalar("int32")
        elif slot.low >= -(2**63) and slot.high < (2**63 if slot.low < 0 else 2**64):
            self.findings["big"] += [path] if is_big else []
            return Scalar("int64" if slot.high < 2**63 else "uint64", big=is_big)
        else:
            cause = f"runs from {slot.low} to {slot.high}, which no 64-bit integer holds"
        raise UserError(f"{path or 'the top level'} {cause}. Give {_as_text(path)}.")

    def _object(self, objects: Objects, path: str, hint: str) -> Type:
        if not objects.fields:
            self.findings["map"] += [path] if objects.entries else []
            return Map(self.type(objects.entries or Slot(), f"{path}{{}}", _singular(hint)))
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
        fields = []
        for number, (key, slot) in enumerate(objects.fields.items(), 1):
            absent = objects.seen - slot.seen
            type_ = self.type(slot, child(path, key), key, is_absent=absent > 0)
            fields.append(Field(identifier(key, taken), key, type_, number, absent > slot.nulls))
        return tuple(fields)


def _singular(hint: str) -> str:
    if hint.endswith("ies"):
        return hint[:-3] + "y"
    if hint.endswith(("sses", "uses", "xes", "ches", "shes")):
        return hint[:-2]
    return hint[:-1] if hint.endswith("s") and not hint.endswith(("ss", "us")) else hint


def _mixed(slot: Slot, path: str) -> UserError:
    kinds = [kind for kind in slot.examples if kind != "integer" or "float" not in slot.examples]
    one, other = (_show(slot.examples[kind]) for kind in kinds[:2])
    why = ""
    if path.endswith("{}"):
        why = f" An object with over {MOST_RECORD_FIELDS:,} keys, the limit for a record, is a map."
    remedy = f", or give {_as_text(path)}" if path else ""
    return UserError(
        f"{path or 'the top level'} holds both {one} and {other}, and no schema here has a type "
        f"for both.{why} Make them one kind{remedy}."
    )


def _as_text(path: str) -> str:
    return f"--as-text {shlex.quote(path)} to carry it as a string"


def _show(example: Example) -> str:
    value, where = example
    text = json.dumps(value, ensure_ascii=False)
    shown = text if len(text) <= _QUOTE_LIMIT else text[: _QUOTE_LIMIT - 1] + "…"
    return f"{shown} ({where})" if where else shown
