import io
import os
from typing import Any

import fastavro
from fastavro.schema import load_schema
from harness.adapter import Api, Codec


def set_up(_library: str) -> Codec:
    writer = load_schema(os.environ["SERDEMARK_WRITER_FILE"])
    reader = load_schema(os.environ["SERDEMARK_READER_FILE"])

    def transcode(data: bytes) -> Any:
        value = fastavro.schemaless_reader(io.BytesIO(data), writer, reader)
        output = io.BytesIO()
        try:
            fastavro.schemaless_writer(output, reader, value)
        except ValueError as error:
            raise ValueError(f"it reads a value that its schema cannot hold: {error}") from error
        return {"data": output.getvalue()}

    return Codec(bytes=Api(lambda value: value["data"], transcode))
