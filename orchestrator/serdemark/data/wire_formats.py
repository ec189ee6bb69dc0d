"""The traits of each wire format that the driver treats specially."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Literal

import bson
import cbor2
import msgpack

Convention = Literal["json", "binary json", "xml", "protobuf", "avro", "csv", "columns", "binary"]
"""A way of lowering a dataset's types. Formats with the same convention get the same types."""
SCHEMALESS_CONVENTIONS = ("json", "binary json")
"""The conventions of self-describing formats, which hold a value of any shape without a union."""
TABLE_CONVENTIONS = ("csv", "columns")
"""The conventions of the formats that tables are stored in."""

_BSON_OPTIONS: bson.CodecOptions[dict[str, Any]] = bson.CodecOptions(
    datetime_conversion=bson.DatetimeConversion.DATETIME_AUTO
)
_MSGPACK_MAP_MARKERS = {*range(0x80, 0x90), 0xDE, 0xDF}
_CBOR_MAP_MARKERS = range(0xA0, 0xC0)


@dataclass(frozen=True, kw_only=True)
class WireFormat:
    """What the driver must know about a wire format. The defaults describe an opaque binary one."""

    convention: Convention = "binary"
    schema_file: str | None = None
    """The generated schema file that another program needs in order to read the bytes."""
    needs_writer_schema: bool = False
    """Whether a reader needs the schema that the writer used, as well as its own."""
    registry_header_bytes: int = 0
    """The size of Confluent's schema registry header: a zero, an id and any message index."""
    has_own_compression: bool = False
    """Whether compression is part of the format, so that its users add no codec around it."""
    parse_document: Callable[[bytes], object] | None = None
    """An independent parser for checking keys. It returns None for a record without key names."""

    @property
    def is_tabular(self) -> bool:
        """Whether it stores a table. Its `open` then reads columns, and makes no rows."""
        return self.convention in TABLE_CONVENTIONS


def _parse_msgpack(data: bytes) -> object:
    is_map = data[0] in _MSGPACK_MAP_MARKERS
    return msgpack.unpackb(data, strict_map_key=False) if is_map else None


def _parse_cbor(data: bytes) -> object:
    return cbor2.loads(data) if data[0] in _CBOR_MAP_MARKERS else None


def _parse_bson(data: bytes) -> object:
    return bson.decode(data, _BSON_OPTIONS)


WIRE_FORMATS = {
    "json": WireFormat(convention="json", parse_document=json.loads),
    "msgpack": WireFormat(convention="binary json", parse_document=_parse_msgpack),
    "cbor": WireFormat(convention="binary json", parse_document=_parse_cbor),
    "bson": WireFormat(convention="binary json", parse_document=_parse_bson),
    "xml": WireFormat(convention="xml"),
    "protobuf": WireFormat(
        convention="protobuf", schema_file="dataset.proto", registry_header_bytes=6
    ),
    "avro": WireFormat(
        convention="avro",
        schema_file="dataset.avsc",
        needs_writer_schema=True,
        registry_header_bytes=5,
    ),
    "csv": WireFormat(convention="csv"),
    "arrow": WireFormat(convention="columns"),
    "parquet": WireFormat(convention="columns", has_own_compression=True),
    **dict.fromkeys(
        ("capnp", "flatbuffers", "hessian", "smile", "thrift-binary", "thrift-compact"),
        WireFormat(),
    ),
}
"""The formats that several languages implement."""


def wire_format(name: str) -> WireFormat:
    """Return the traits of the format that a manifest calls `name`."""
    return WIRE_FORMATS.get(name, WireFormat())


def is_portable(name: str, languages: Collection[str]) -> bool:
    """Return whether several languages can read a format. `languages` have it in one run."""
    return name in WIRE_FORMATS or len(languages) > 1
