"""The schemas and test values that abilities are tried on.

The records are rows of a list. In a lone record, a reader could pass by ignoring the last bytes.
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

_TEXT = Scalar("string")
_SECOND = 1_700_000_000


def _fields(omitted: tuple[str, ...] = (), **types: Type) -> tuple[Field, ...]:
    return tuple(
        Field(name, name, type_, number, omit_null=name in omitted)
        for number, (name, type_) in enumerate(types.items(), 1)
    )


_ADDED = _fields(
    ("remark", "extra"),
    serial=Scalar("int32"),
    remark=Optional(_TEXT),
    label=_TEXT,
    amount=Optional(Scalar("int32")),
    total=Scalar("int64", big=True),
    ratio=Scalar("float64"),
    created=Scalar("timestamp"),
    updated=Scalar("timestamp", unit="us"),
    extra=Optional(_TEXT),
)
_BASE = _ADDED[:-1]
_REMOVED = (_BASE[0], replace(_BASE[2], retired_before=(_BASE[1].type,)), *_BASE[3:])


def _row(serial: int, **changes: Value) -> dict[str, Value]:
    plain = {
        "serial": serial,
        "remark": f"remark {serial}",
        "label": f"label {serial}",
        "amount": 10 + serial,
        "total": 1000 + serial,
        "ratio": serial + 0.5,
        "created": (_SECOND + serial) * 1_000,
        "updated": (_SECOND - serial) * 1_000_000,
        "extra": f"extra {serial}",
    }
    return plain | changes


def _table(fields: tuple[Field, ...], *rows: dict[str, Value]) -> Payload:
    schema = list_schema(Schema("Row", {"Row": fields}), "rows")
    return Payload(schema, ({"rows": [{f.wire: row[f.wire] for f in fields} for row in rows]},))


def _plain(fields: tuple[Field, ...], **changes: Value) -> Payload:
    return _table(fields, _row(1, **changes), _row(2, **changes))


def _node(name: str) -> Payload:
    fields = _fields(label=_TEXT, left=Optional(Ref(name)), right=Optional(Ref(name)))
    left, right = ({"label": side, "left": None, "right": None} for side in ("left", "right"))
    return Payload(Schema(name, {name: fields}), ({"label": "top", "left": left, "right": right},))


class Carried(NamedTuple):
    """Values that differ from the plain ones in one way, and the feature that this takes."""

    payload: Payload
    feature: str = ""


class Evolution(NamedTuple):
    """The plain values of two versions of a schema, and what the reader should get."""

    writer: Payload
    reader: Payload
    expected: Payload


PLAIN, ADDED, REMOVED = _plain(_BASE), _plain(_ADDED), _plain(_REMOVED)
NULL_ROOT = Payload(PLAIN.schema, (None,))
LINKED, CONSTRUCTED = _node("Linked"), _node("Constructed")
_AVSC = json.dumps(avsc.render(PLAIN.schema), indent=2)
DATASET = Dataset("abilities", "Two plain rows", _AVSC, PLAIN.schema, PLAIN.values, None)

EVOLUTIONS: dict[Ability, Evolution] = {
    "added-old-data": Evolution(PLAIN, ADDED, _plain(_ADDED, extra=None)),
    "added-new-data": Evolution(ADDED, PLAIN, PLAIN),
    "removed-old-data": Evolution(PLAIN, REMOVED, REMOVED),
    "removed-new-data": Evolution(REMOVED, PLAIN, _plain(_BASE, remark=None)),
}
CARRIED: dict[Ability, Carried] = {
    "null-values": Carried(
        _table(_BASE, _row(1, remark=None, amount=None), _row(2, remark="", amount=0)), "optional"
    ),
    "big-integers": Carried(
        _table(_BASE, *(_row(1, total=n) for n in (2**53 + 1, 2**63 - 1, -(2**63)))), "big"
    ),
    "nan-infinity": Carried(
        _table(_BASE, *(_row(1, ratio=n) for n in (math.nan, math.inf, -math.inf)))
    ),
    "astral-text": Carried(_plain(_BASE, label="a\U0001f600b\U00020bb7")),
    "milliseconds": Carried(_plain(_BASE, created=_SECOND * 1_000 + 7), "timestamp"),
    "microseconds": Carried(_plain(_BASE, updated=_SECOND * 1_000_000 + 12_345), "micros"),
    "large-object": Carried(_table(_BASE, *(_row(n, label=f"{n:x>1000}") for n in range(4000)))),
}
