"""Read an Avro container file."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import fastavro

from serdemark.data.importers import files
from serdemark.data.importers.documents import Document
from serdemark.errors import UserError

MAGIC = b"Obj\x01"


def read(data: bytes) -> tuple[Any, Iterator[Document]]:
    """Return its schema, and its records as they are stored, with no logical type applied."""
    with _damage():
        blocks: Any = fastavro.block_reader(io.BytesIO(data))
        text = blocks.metadata["avro.schema"]
        stored = fastavro.parse_schema(json.loads(text, object_hook=_without_logical_type))

    def records() -> Iterator[Document]:
        number = total = 0
        with _damage():
            for block in blocks:
                for _ in range(block.num_records):
                    start = block.bytes_.tell()
                    value = fastavro.schemaless_reader(block.bytes_, stored)
                    size = block.bytes_.tell() - start
                    number, total = number + 1, total + size
                    files.check_total(total)
                    yield Document(value, f"record {number}", size)

    return json.loads(text), records()


def _without_logical_type(node: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in node.items() if key != "logicalType"}


@contextmanager
def _damage() -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except Exception as error:  # fastavro and its codecs raise errors of many unrelated types
        raise UserError(
            f"this Avro file cannot be read ({str(error) or 'it ends early'}). Copy it again, or "
            "write it with the deflate codec."
        ) from error
