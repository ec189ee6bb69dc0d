"""Verify that a format which carries names carries the user's own keys.

A round trip cannot show this: a library that renames a key reads its own name back.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import bson
import cbor2
import msgpack

from serdemark.data.dataset import Payload
from serdemark.data.differences import Difference
from serdemark.runner.verification import LossyError

_BSON_OPTIONS: bson.CodecOptions[dict[str, Any]] = bson.CodecOptions(
    datetime_conversion=bson.DatetimeConversion.DATETIME_AUTO
)
_MSGPACK_MAP_STARTS = {*range(0x80, 0x90), 0xDE, 0xDF}
_CBOR_MAP_STARTS = range(0xA0, 0xC0)


def _read_msgpack(data: bytes) -> object:
    is_map = data[0] in _MSGPACK_MAP_STARTS
    return msgpack.unpackb(data, strict_map_key=False) if is_map else None


_READERS: dict[str, Callable[[bytes], object]] = {
    "json": json.loads,
    "msgpack": _read_msgpack,
    "cbor": lambda data: cbor2.loads(data) if data[0] in _CBOR_MAP_STARTS else None,
    "bson": lambda data: bson.decode(data, _BSON_OPTIONS),
}


def verify(format_name: str, payload: Payload, outputs: Sequence[bytes]) -> None:
    """Raise a `LossyError` if a key is missing. Records that have no named fields are exempt."""
    if format_name not in _READERS:
        return
    for expected, output in zip(payload.keys, outputs, strict=True):
        try:
            document = _READERS[format_name](output)
        except Exception as error:  # The readers' errors share no base class.
            cause = f"something else ({str(error)[:80]})"
            raise LossyError([Difference("", "", f"values for {format_name}", cause)]) from error
        if isinstance(document, Mapping) and any(isinstance(key, str) for key in document):
            missing = [
                Difference(key, key, f"the key {json.dumps(key)}", "bytes without that key")
                for key in expected - Counter(_keys_in(document))
            ]
            if missing:
                raise LossyError(missing)


def _keys_in(node: object) -> Iterator[Any]:
    if isinstance(node, Mapping):
        yield from node
    if isinstance(node, Mapping | list):
        for item in node.values() if isinstance(node, Mapping) else node:
            yield from _keys_in(item)
