import fastavro
from harness.adapter import Codec, over_streams
from model.avro import SCHEMA


def set_up(_library: str) -> Codec:
    schema = fastavro.parse_schema(SCHEMA)
    # It knows only streams.
    api = over_streams(
        lambda value, stream: fastavro.schemaless_writer(stream, schema, value),
        lambda stream: fastavro.schemaless_reader(stream, schema),
    )
    return Codec(bytes=api, stream=api)
