"""Convert an Arrow table to a dataset's schema, and its rows to JSON values."""

from base64 import b64encode
from collections.abc import Callable, Collection
from datetime import UTC, date, datetime
from typing import Any

import pyarrow
from pyarrow import types

from serdemark.data import avsc
from serdemark.data.dataset import list_schema
from serdemark.data.importers.annotations import widen
from serdemark.data.schema import Array, Decimal, Field, Map, Optional, Ref, Scalar, Schema, Type
from serdemark.data.values import child
from serdemark.errors import UserError
from serdemark.spec import require_among

_Converted = tuple[Type, Callable[[Any], Any]]
"""A dataset's type, and the function from pyarrow's Python value to its JSON value."""

_STRINGS = ("string", "large_string", "string_view")
_BYTES = ("binary", "large_binary", "binary_view")
_SCALARS = {
    "bool": Scalar("bool"),
    **dict.fromkeys(("int8", "int16", "int32", "uint8", "uint16"), Scalar("int32")),
    "uint32": Scalar("uint32"),
    "int64": Scalar("int64"),
    "uint64": Scalar("uint64", big=True),
    "float": Scalar("float32"),
    "double": Scalar("float64"),
    **dict.fromkeys((*_STRINGS, "null"), Scalar("string")),
}


def convert(table: Any, as_text: Collection[str], notes: list[str]) -> tuple[Schema, Any]:
    """Return the schema of a list named `rows`, and its value. `as_text` names string columns."""
    require_among("column", as_text, table.column_names, "")
    converter = _Converter(as_text, notes)
    row_type, convert_row = converter.record(table.schema, "")
    try:
        rows = {"rows": [convert_row(row) for row in table.to_pylist()]}
    except (OverflowError, ValueError, pyarrow.ArrowException) as error:
        raise UserError(
            f"a value cannot be read ({error}). Cast its column to a string, or remove it."
        ) from error
    return widen(list_schema(Schema(row_type.name, converter.records), "rows"), [rows]), rows


class _Converter:
    def __init__(self, as_text: Collection[str], notes: list[str]) -> None:
        self.records: dict[str, tuple[Field, ...]] = {}
        self._as_text, self._notes = as_text, notes
        self._record_names: set[str] = set()

    def record(self, arrow_fields: Any, path: str) -> tuple[Ref, Callable[[Any], Any]]:
        name = avsc.type_name(path.rpartition(".")[2] or "Row", self._record_names)
        fields, converters, identifiers = [], {}, set[str]()
        for number, arrow_field in enumerate(arrow_fields, 1):
            key = arrow_field.name
            if key in converters:
                raise UserError(f"two columns are named {child(path, key)}. Rename one.")
            type_, converters[key] = self._field(arrow_field, child(path, key))
            fields.append(Field(avsc.identifier(key, identifiers), key, type_, number))
        self.records[name] = tuple(fields)
        return Ref(name), lambda row: {key: converters[key](row[key]) for key in converters}

    def _field(self, arrow_field: Any, path: str) -> _Converted:
        is_text = path in self._as_text
        type_, to_json = (Scalar("string"), str) if is_text else self._type(arrow_field.type, path)
        type_ = Optional(type_) if arrow_field.nullable else type_
        return type_, lambda value: None if value is None else to_json(value)

    def _type(self, arrow_type: Any, path: str) -> _Converted:
        if scalar := _SCALARS.get(str(arrow_type)):
            return scalar, lambda value: value
        if str(arrow_type) in _BYTES or types.is_fixed_size_binary(arrow_type):
            return Scalar("bytes"), lambda value: b64encode(value).decode()
        if types.is_dictionary(arrow_type):
            return self._type(arrow_type.value_type, path)
        if types.is_date(arrow_type):
            return Scalar("date"), date.isoformat
        if types.is_timestamp(arrow_type):
            if arrow_type.tz is None:
                self._notes.append(f"{path} has no time zone, and is read as UTC.")
            type_ = Scalar("timestamp", unit="ms" if arrow_type.unit in ("s", "ms") else "us")
            return type_, lambda time: _utc_text(time, path)
        if types.is_decimal(arrow_type) and 0 <= arrow_type.scale <= arrow_type.precision:
            return Decimal(arrow_type.precision, arrow_type.scale), lambda number: f"{number:f}"
        if types.is_struct(arrow_type):
            return self.record(arrow_type, path)
        if types.is_map(arrow_type) and str(arrow_type.key_type) in _STRINGS:
            inner, to_json = self._field(arrow_type.item_field, path)
            return Map(inner), lambda entries: {key: to_json(item) for key, item in entries}
        if isinstance(
            arrow_type, pyarrow.ListType | pyarrow.LargeListType | pyarrow.FixedSizeListType
        ) and not types.is_map(arrow_type):
            inner, to_json = self._field(arrow_type.value_field, path)
            return Array(inner), lambda items: list(map(to_json, items))
        raise UserError(
            f"{path} has the type {arrow_type}, which no dataset can hold. Carry its column as a "
            "string with --as-text."
        )


def _utc_text(time: datetime, path: str) -> str:
    if getattr(time, "nanosecond", 0):  # Such a time comes as a pandas Timestamp.
        raise UserError(
            f"{path} has nanoseconds, and a dataset holds microseconds. Round it, or carry its "
            "column as a string with --as-text."
        )
    return (time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)).isoformat()
