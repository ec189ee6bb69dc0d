import json
import os

import fastavro
from harness.adapter import Codec, over_streams
from model.avro import SCHEMA


def set_up(_library: str) -> Codec:
    schema = fastavro.parse_schema(SCHEMA)
    other = os.environ.get("SERDEMARK_WRITER_SCHEMA")
    written, wanted = (
        (fastavro.parse_schema(json.loads(other)), schema) if other else (schema, None)
    )
    # It knows only streams.
    api = over_streams(
        lambda value, stream: fastavro.schemaless_writer(stream, schema, value),
        lambda stream: fastavro.schemaless_reader(stream, written, wanted),
    )
    return Codec(bytes=api, stream=api)
