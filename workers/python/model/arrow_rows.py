"""Conversions between the application's rows and an Arrow table."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

import pyarrow as pa
from harness.adapter import Api, Codec, Lazy
from model.arrow_table import ROW_TYPES, ROWS, SCHEMA

ROW_SCHEMA = pa.schema(field.with_type(ROW_TYPES.get(field.name, field.type)) for field in SCHEMA)
DECIMALS = [field.name for field in SCHEMA if pa.types.is_decimal(field.type)]


def to_table(value: dict[str, Any]) -> pa.Table:
    table = pa.Table.from_pylist(value[ROWS], ROW_SCHEMA)
    return table.cast(SCHEMA) if ROW_TYPES else table


def to_rows(table: pa.Table) -> dict[str, Any]:
    for name, row_type in ROW_TYPES.items():
        table = table.set_column(table.column_names.index(name), name, table[name].cast(row_type))
    return {ROWS: table.to_pylist()}


def without_exponents(value: dict[str, Any]) -> dict[str, Any]:
    """Spell each decimal as the harness does. Arrow writes a small one as 1E-9."""
    for row in value[ROWS]:
        row |= {name: f"{Decimal(row[name]):f}" for name in DECIMALS if row[name] is not None}
    return value


def codec(write: Callable[[pa.Table, Any], None], read: Callable[[Any], pa.Table]) -> Codec:
    """Build a codec from the functions that write and read a table in one format."""

    def encode(value: dict[str, Any]) -> pa.Buffer:
        sink = pa.BufferOutputStream()
        write(to_table(value), sink)
        return sink.getvalue()

    def open_table(data: bytes) -> pa.Table:
        return read(pa.BufferReader(data))

    return Codec(
        bytes=Api(encode, lambda data: to_rows(open_table(data))),
        lazy=Lazy(open_table, lambda table: without_exponents(to_rows(table))),
        to_plain=without_exponents,
    )
