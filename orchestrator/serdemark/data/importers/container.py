"""Read Avro's binary form: a container file, or one message."""

import io
import itertools
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import fastavro

from serdemark.data.avsc import definitions
from serdemark.data.importers import files
from serdemark.data.importers.documents import Document
from serdemark.data.importers.normalizer import numbered_branch
from serdemark.errors import UserError

MAGIC = b"Obj\x01"


def read(data: bytes) -> tuple[Any, Iterator[Document]]:
    """Return its schema, and its records as they are stored."""
    with _damage():
        blocks: Any = fastavro.block_reader(io.BytesIO(data))
        document = json.loads(blocks.metadata["avro.schema"])
        stored = fastavro.parse_schema(_as_stored(document, itertools.count()))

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

    return document, records()


def message_reader(document: Any, root: str | None) -> Callable[[bytes], Any]:
    """Return a function that reads one message, of the named type or else of the whole schema."""
    # An empty array, which is one byte, can hold the definitions of the named types.
    named = [{"type": "array", "items": node} for node in definitions(document)] if root else []
    types = enumerate([*named, root or document])
    fields = [{"name": f"field{place}", "type": type_} for place, type_ in types]
    holder = {"type": "record", "name": "SerdemarkHolder", "fields": fields}
    try:
        stored = fastavro.parse_schema(_as_stored(holder, itertools.count()))
    except Exception as error:  # fastavro raises errors of many unrelated types
        raise UserError(f"this is no valid Avro schema ({error}). Mend it there.") from error

    def read_message(data: bytes) -> Any:
        stream = io.BytesIO(bytes(len(named)) + data)
        record: Any = fastavro.schemaless_reader(stream, stored)
        if stream.read(1):
            raise ValueError("bytes are left after the message")
        return record[fields[-1]["name"]]

    return read_message


def _as_stored(node: Any, numbers: Iterator[int]) -> Any:
    """Return a schema of the same bytes, which applies no logical type and tells each branch.

    A branch of a union is put in a record whose only field is named for its place.
    """
    if isinstance(node, list):
        branches = [_as_stored(branch, numbers) for branch in node]
        if len(branches) == 2 and any(own in ("null", {"type": "null"}) for own in branches):
            return branches
        return [
            {
                "type": "record",
                "name": f"SerdemarkBranch{next(numbers)}",
                "fields": [{"name": numbered_branch(place), "type": branch}],
            }
            for place, branch in enumerate(branches)
        ]
    if not isinstance(node, dict):
        return node
    kept = {key: own for key, own in node.items() if key not in ("logicalType", "default")}
    for key in kept.keys() & {"type", "items", "values"}:
        kept[key] = _as_stored(kept[key], numbers)
    if "fields" in kept:
        kept["fields"] = [_as_stored(field, numbers) for field in kept["fields"]]
    return kept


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
