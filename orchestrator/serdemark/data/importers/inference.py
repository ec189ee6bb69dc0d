"""Infer a schema from the statistics that `shapes` collects."""

import json
import shlex
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from serdemark.data.avsc import WRAPPER, identifier, singular, type_name
from serdemark.data.differences import truncate
from serdemark.data.importers import symbols
from serdemark.data.importers.limits import MAX_RECORD_FIELDS
from serdemark.data.importers.shapes import Example, ObjectStats, ValueStats, Variant, member_path
from serdemark.data.schema import (
    ANY,
    Array,
    Case,
    Enum,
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
_MAX_SAFE_INTEGER = 2**53


@dataclass(frozen=True)
class Inferred:
    """An inferred schema.

    `wrapper` is the root's only field, if the values are not records. `findings` maps each kind of
    decision to the paths that it applies to. The user must resolve `errors` before the schema can
    be used.
    """

    schema: Schema
    wrapper: str | None
    date_order: DateOrder | None
    findings: dict[str, list[str]]
    errors: list[str]
    stats_by_path: dict[str, ValueStats]

    @property
    def document_type(self) -> Type:
        root = self.schema.root
        return self.schema.records[root][0].type if self.wrapper else Ref(root)


def infer(
    stats: ValueStats,
    options: ImportOptions,
    name: str,
    *,
    is_table: bool = False,
    flat: Inferred | None = None,
) -> Inferred:
    """Return the narrowest schema for all the values that `stats` has observed.

    If they are nested by their tags, `flat` is what was inferred from the whole file without that.
    It supplies an enum's symbols, and the type of a field that one shape always leaves empty.
    """
    parses_all_dates = is_table or options.date_order is not None
    resolver = _Resolver(
        options, flat.stats_by_path if flat else {}, parses_all_dates=parses_all_dates
    )
    has_fields = stats.objects is not None and bool(stats.objects.fields)
    is_record = has_fields and not stats.null_count and not stats.is_mixed
    if is_record and "" in options.as_text:
        raise UserError("--as-text got an empty path. Write a path as in `orders[].code`.")
    root = name if is_record else resolver.new_name(name)
    type_ = resolver.type(stats, "", root if is_record else WRAPPER)
    if not is_record:
        resolver.records[root] = (Field(WRAPPER, WRAPPER, type_, 1),)
    order = options.date_order or resolver.date_order()
    findings = {finding: paths for finding, paths in resolver.findings.items() if paths}
    errors = [*resolver.errors, *_unmatched_path_errors(options, findings)]
    wrapper = None if is_record else WRAPPER
    schema = Schema(root, resolver.records)
    return Inferred(schema, wrapper, order, findings, errors, resolver.stats_by_path)


def _unmatched_path_errors(options: ImportOptions, findings: dict[str, list[str]]) -> Iterator[str]:
    no_record = f"no object of 1 to {MAX_RECORD_FIELDS} keys"
    for flag, paths, finding_names, noun in (
        ("--as-text", options.as_text, ["text"], "nothing"),
        ("--as-time", options.as_time, ["timestamp", "utc"], "no field of dates or times"),
        ("--as-map", options.as_map, ["map", "free-form"], "no object"),
        ("--as-record", options.as_record, ["record"], no_record),
        (
            "--as-enum",
            options.as_enum,
            ["enum"],
            "no field whose strings are identifiers (letters, digits and _), of under 1,000 kinds,",
        ),
    ):
        matched = {path for name in finding_names for path in findings.get(name, [])}
        for path in (path for path in paths if path not in matched):
            yield f"{flag} {path or '.'} names {noun} in it. Write a path as in `orders[].code`."


class _Resolver:
    def __init__(
        self, options: ImportOptions, flat_stats: dict[str, ValueStats], *, parses_all_dates: bool
    ) -> None:
        self.stats_by_path: dict[str, ValueStats] = {}
        self.records: dict[str, tuple[Field, ...]] = {}
        self.findings: defaultdict[str, list[str]] = defaultdict(list)
        self.errors: list[str] = []
        self._options = options
        self._flat_stats = flat_stats
        self._enums: dict[str, Enum] = {}
        self._parses_all_dates = parses_all_dates
        self._names: dict[ObjectStats, str] = {}
        self._used_names: set[str] = set()
        self._in_progress: set[ObjectStats] = set()
        self._certain_orders: set[DateOrder] = set()
        self._ambiguous_dates: dict[str, Example] = {}

    def new_name(self, hint: str) -> str:
        return type_name(hint, self._used_names)

    def type(self, stats: ValueStats, path: str, hint: str, *, is_absent: bool = False) -> Type:
        inner = self._non_null_type(stats, path, hint)
        return Optional(inner) if (stats.null_count or is_absent) and inner != ANY else inner

    def date_order(self) -> DateOrder | None:
        """Infer the order of day and month from the dates that are valid in only one order."""
        if len(self._certain_orders) == 1:
            return next(iter(self._certain_orders))
        self.errors += [
            f"{path} has the date {_format_example(example)}, which could have its day or its "
            f"month first. Give --date-order day-first or month-first, or {_as_text_advice(path)}."
            for path, example in self._ambiguous_dates.items()
        ]
        return None

    def _non_null_type(self, stats: ValueStats, path: str, hint: str) -> Type:
        self.stats_by_path[path] = stats
        if not stats.examples or path in self._options.as_enum:
            stats = self._flat_stats.get(path, stats)
        if path in self._options.as_text:
            self.findings["text"].append(path)
            return _STRING
        if stats.is_mixed:
            self.findings["any"] += [] if stats.is_free_form else [path]
            return ANY
        if stats.items:
            return Array(self.type(stats.items, f"{path}[]", singular(hint)))
        if stats.objects:
            return self._object_type(stats.objects, path, hint)
        if "boolean" in stats.examples:
            return Scalar("bool")
        if "float" in stats.json_types:
            return self._number_type(stats, path)
        if not stats.examples:
            self.findings["unknown"].append(path)
        elif stats.all_times:
            return self._time_type(stats, path)
        elif symbols.can_be_enum(stats.strings):
            if path in self._options.as_enum:
                return self._enum_type(stats, path, hint)
            is_few = len(stats.strings) > 1 and symbols.is_enum_like(stats.strings)
            self.findings["few strings"] += [path] if is_few else []
        return _STRING

    def _enum_type(self, stats: ValueStats, path: str, hint: str) -> Enum:
        if path not in self._enums:
            self.findings["enum"].append(path)
            self._enums[path] = Enum(self.new_name(hint), tuple(sorted(stats.strings)))
        return self._enums[path]

    def _time_type(self, stats: ValueStats, path: str) -> Scalar:
        """Infer a timestamp, or a string if writing it as RFC 3339 would change the JSON."""
        if not (stats.all_utc or self._parses_all_dates or path in self._options.as_time):
            self.findings["date"].append(path)
            return _STRING
        self.findings["utc" if stats.lacks_zone else "timestamp"].append(path)
        for orders, example in stats.date_orders.items():
            if len(orders) == 1:
                self._certain_orders.update(orders)
            elif orders:
                self._ambiguous_dates[path] = example
        return Scalar("timestamp", unit="us" if stats.has_micros else "ms")

    def _number_type(self, stats: ValueStats, path: str) -> Scalar:
        """Infer the narrowest integer type, or else a double. `fidelity` reports lost digits."""
        low, high = stats.min_integer, stats.max_integer
        magnitude = max(-low, high)
        is_big = magnitude > _MAX_SAFE_INTEGER
        if "float" not in stats.examples:
            if low >= -(2**31) and high < 2**31:
                return Scalar("int32")
            if low >= -(2**63) and high < (2**63 if low < 0 else 2**64):
                self.findings["big"] += [path] if is_big else []
                return Scalar("int64" if high < 2**63 else "uint64", big=is_big)
        if magnitude > sys.float_info.max:
            self.errors.append(
                f"{path or 'the top level'} has a number too large for a double. Give "
                f"{_as_text_advice(path)}."
            )
        return Scalar("float64")

    def _object_type(self, objects: ObjectStats, path: str, hint: str) -> Type:
        if not objects.fields:
            entries = objects.entries or ValueStats()
            if objects.entries or path in self._options.as_map:
                self.findings["free-form" if entries.is_free_form else "map"].append(path)
            return Map(self.type(entries, f"{path}{{}}", singular(hint)))
        self.findings["record"].append(path)
        if objects in self._in_progress:
            self.findings["recursion"].append(path)
        elif objects not in self._names:
            name = self._names[objects] = self.new_name(hint)
            self._in_progress.add(objects)
            fields = self._fields(objects, path)
            self._in_progress.remove(objects)
            duplicate = next((key for key in self.records if self.records[key] == fields), None)
            if duplicate and not self.findings["recursion"]:
                self._names[objects] = duplicate
            else:
                self.records[name] = fields
        return Ref(self._names[objects])

    def _fields(self, objects: ObjectStats, path: str) -> tuple[Field, ...]:
        used_names: set[str] = set()
        fields: list[Field] = []
        for number, (key, stats) in enumerate(objects.fields.items(), 1):
            name, field_path = identifier(key, used_names), member_path(path, key)
            if isinstance(key, Variant):
                shape = Optional(self._variant_type(stats, field_path, key))
                fields.append(
                    Case(
                        name,
                        str(key),
                        shape,
                        number,
                        True,
                        oneof=key.tag,
                        tag=key.value,
                        body=key.body_key,
                    )
                )
            else:
                absences = objects.count - stats.count
                type_ = self.type(stats, field_path, key, is_absent=absences > 0)
                fields.append(Field(name, key, type_, number, absences > stats.null_count))
        return tuple(fields)

    def _variant_type(self, stats: ValueStats, path: str, hint: str) -> Type:
        if stats.objects and not (stats.objects.fields or stats.objects.entries):
            name = self.new_name(hint)
            self.records[name] = ()
            return Ref(name)
        return self._non_null_type(stats, path, hint)


def _as_text_advice(path: str) -> str:
    return f"--as-text {shlex.quote(path)} to carry it as a string"


def _format_example(example: Example) -> str:
    value, location = example
    quoted = truncate(json.dumps(value, ensure_ascii=False))
    return f"{quoted} ({location})" if location else quoted
