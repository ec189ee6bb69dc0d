"""The schemas and values for the ability tests.

Records are rows of a list, since a reader of one record could pass by ignoring its last bytes.
"""

import json
import math
from dataclasses import replace
from typing import NamedTuple

from serdemark.data import avsc
from serdemark.data.dataset import Dataset, Payload, list_schema
from serdemark.data.schema import Field, Optional, Ref, Scalar, Schema, Type
from serdemark.data.values import Value
from serdemark.records.interop import Ability

_STRING = Scalar("string")
_EPOCH_SECONDS = 1_700_000_000


def _fields(omitted: tuple[str, ...] = (), **types: Type) -> tuple[Field, ...]:
    return tuple(
        Field(name, name, type_, number, omit_null=name in omitted)
        for number, (name, type_) in enumerate(types.items(), 1)
    )


_ADDED = _fields(
    ("remark", "extra"),
    serial=Scalar("int32"),
    remark=Optional(_STRING),
    label=_STRING,
    amount=Optional(Scalar("int32")),
    total=Scalar("int64", big=True),
    ratio=Scalar("float64"),
    created=Scalar("timestamp"),
    updated=Scalar("timestamp", unit="us"),
    extra=Optional(_STRING),
)
_BASE = _ADDED[:-1]
_REMOVED = (_BASE[0], replace(_BASE[2], retired_before=(_BASE[1].type,)), *_BASE[3:])


def _row(serial: int, **changes: Value) -> dict[str, Value]:
    defaults = {
        "serial": serial,
        "remark": f"remark {serial}",
        "label": f"label {serial}",
        "amount": 10 + serial,
        "total": 1000 + serial,
        "ratio": serial + 0.5,
        "created": (_EPOCH_SECONDS + serial) * 1_000,
        "updated": (_EPOCH_SECONDS - serial) * 1_000_000,
        "extra": f"extra {serial}",
    }
    return defaults | changes


def _table(fields: tuple[Field, ...], *rows: dict[str, Value]) -> Payload:
    schema = list_schema(Schema("Row", {"Row": fields}), "rows")
    records = [{field.wire: row[field.wire] for field in fields} for row in rows]
    return Payload(schema, ({"rows": records},))


def _plain(fields: tuple[Field, ...], **changes: Value) -> Payload:
    return _table(fields, _row(1, **changes), _row(2, **changes))


def _tree(name: str) -> Payload:
    fields = _fields(label=_STRING, left=Optional(Ref(name)), right=Optional(Ref(name)))
    left, right = ({"label": side, "left": None, "right": None} for side in ("left", "right"))
    return Payload(Schema(name, {name: fields}), ({"label": "top", "left": left, "right": right},))


class ValueTest(NamedTuple):
    """Values that differ from the plain ones in one way, and the feature that this requires."""

    payload: Payload
    feature: str = ""


class Evolution(NamedTuple):
    """The plain values of two versions of a schema, and what the reader should decode."""

    writer: Payload
    reader: Payload
    expected: Payload


PLAIN, ADDED, REMOVED = _plain(_BASE), _plain(_ADDED), _plain(_REMOVED)
NULL_ROOT = Payload(PLAIN.schema, (None,))
LINKED, CONSTRUCTED = _tree("Linked"), _tree("Constructed")
_AVSC = json.dumps(avsc.render(PLAIN.schema), indent=2)
DATASET = Dataset("abilities", "Two plain rows", _AVSC, PLAIN.schema, PLAIN.values, None)

EVOLUTION_TESTS: dict[Ability, Evolution] = {
    "added-old-data": Evolution(PLAIN, ADDED, _plain(_ADDED, extra=None)),
    "added-new-data": Evolution(ADDED, PLAIN, PLAIN),
    "removed-old-data": Evolution(PLAIN, REMOVED, REMOVED),
    "removed-new-data": Evolution(REMOVED, PLAIN, _plain(_BASE, remark=None)),
}
VALUE_TESTS: dict[Ability, ValueTest] = {
    "null-values": ValueTest(
        _table(_BASE, _row(1, remark=None, amount=None), _row(2, remark="", amount=0)), "optional"
    ),
    "big-integers": ValueTest(
        _table(_BASE, *(_row(1, total=total) for total in (2**53 + 1, 2**63 - 1, -(2**63)))), "big"
    ),
    "nan-infinity": ValueTest(
        _table(_BASE, *(_row(1, ratio=ratio) for ratio in (math.nan, math.inf, -math.inf)))
    ),
    "astral-text": ValueTest(_plain(_BASE, label="a\U0001f600b\U00020bb7")),
    "milliseconds": ValueTest(_plain(_BASE, created=_EPOCH_SECONDS * 1_000 + 7), "timestamp"),
    "microseconds": ValueTest(_plain(_BASE, updated=_EPOCH_SECONDS * 1_000_000 + 12_345), "micros"),
    "large-object": ValueTest(
        _table(_BASE, *(_row(serial, label=f"{serial:x>1000}") for serial in range(4000)))
    ),
}
