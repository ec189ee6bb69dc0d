"""Read Avro's binary encoding: a container file, or a single message."""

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
    """Return a container file's schema, and its records without logical types applied."""
    with _reporting_corruption():
        blocks: Any = fastavro.block_reader(io.BytesIO(data))
        schema_json = json.loads(blocks.metadata["avro.schema"])
        raw_schema = fastavro.parse_schema(_raw_schema(schema_json, itertools.count()))

    def records() -> Iterator[Document]:
        number = total_size = 0
        with _reporting_corruption():
            for block in blocks:
                for _ in range(block.num_records):
                    start = block.bytes_.tell()
                    value = fastavro.schemaless_reader(block.bytes_, raw_schema)
                    size = block.bytes_.tell() - start
                    number, total_size = number + 1, total_size + size
                    files.check_total_size(total_size)
                    yield Document(value, f"record {number}", size)

    return schema_json, records()


def message_reader(schema_json: Any, root: str | None) -> Callable[[bytes], Any]:
    """Return a function that decodes one message of type `root`, or of the whole schema."""
    # Named types are defined as the items of empty arrays, which take one byte each.
    named_types = definitions(schema_json) if root else []
    preamble = [{"type": "array", "items": node} for node in named_types]
    types = enumerate([*preamble, root or schema_json])
    fields = [{"name": f"field{index}", "type": type_} for index, type_ in types]
    wrapper = {"type": "record", "name": "SerdemarkHolder", "fields": fields}
    try:
        raw_schema = fastavro.parse_schema(_raw_schema(wrapper, itertools.count()))
    except Exception as error:  # fastavro raises errors of many unrelated types
        raise UserError(f"this is not a valid Avro schema ({error}). Fix it.") from error

    def read_message(data: bytes) -> Any:
        stream = io.BytesIO(bytes(len(preamble)) + data)
        record: Any = fastavro.schemaless_reader(stream, raw_schema)
        if stream.read(1):
            raise ValueError("bytes are left after the message")
        return record[fields[-1]["name"]]

    return read_message


def _raw_schema(node: Any, counter: Iterator[int]) -> Any:
    """Return a schema for the same bytes that drops logical types and reveals union branches.

    Each branch is wrapped in a record whose only field is named after the branch's index.
    """
    if isinstance(node, list):
        branches = [_raw_schema(branch, counter) for branch in node]
        if len(branches) == 2 and any(branch in ("null", {"type": "null"}) for branch in branches):
            return branches
        return [
            {
                "type": "record",
                "name": f"SerdemarkBranch{next(counter)}",
                "fields": [{"name": numbered_branch(index), "type": branch}],
            }
            for index, branch in enumerate(branches)
        ]
    if not isinstance(node, dict):
        return node
    raw = {key: value for key, value in node.items() if key not in ("logicalType", "default")}
    for key in raw.keys() & {"type", "items", "values"}:
        raw[key] = _raw_schema(raw[key], counter)
    if "fields" in raw:
        raw["fields"] = [_raw_schema(field, counter) for field in raw["fields"]]
    return raw


@contextmanager
def _reporting_corruption() -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except Exception as error:  # fastavro and its codecs raise errors of many unrelated types
        raise UserError(
            f"this Avro file cannot be read ({str(error) or 'it ends early'}). Copy it again, or "
            "write it with the deflate codec."
        ) from error
