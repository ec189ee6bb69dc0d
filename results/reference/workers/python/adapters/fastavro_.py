import json
import os
from typing import Any

import fastavro
from harness.adapter import Codec, over_streams
from model import avro_unions
from model.avro import SCHEMA, UNIONS


def to_signed(number: Any, _schema: object) -> Any:
    return number - 2**64 if isinstance(number, int) and number >= 2**63 else number


def to_unsigned(number: int, *_schemas: object) -> int:
    return number % 2**64


def set_up(_library: str) -> Codec:
    # Avro has no unsigned long, so a logical type stores it in the same 64 bits.
    fastavro.write.LOGICAL_WRITERS["long-unsigned"] = to_signed
    fastavro.read.LOGICAL_READERS["long-unsigned"] = to_unsigned
    schema = fastavro.parse_schema(SCHEMA)
    writer_json = os.environ.get("SERDEMARK_WRITER_SCHEMA")
    writer_schema = fastavro.parse_schema(json.loads(writer_json)) if writer_json else schema
    reader_schema = schema if writer_json else None
    # Return record names, which are the only way to tell a union's record branches apart.
    named = bool(UNIONS)
    # fastavro has only a stream API.
    api = over_streams(
        lambda value, stream: fastavro.schemaless_writer(stream, schema, value),
        lambda stream: fastavro.schemaless_reader(
            stream, writer_schema, reader_schema, named, named
        ),
    )
    codec = Codec(bytes=api, stream=api)
    if UNIONS:
        return codec._replace(from_plain=avro_unions.from_plain, to_plain=avro_unions.to_plain)
    return codec
