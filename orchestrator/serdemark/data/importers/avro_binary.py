"""Decode Avro's binary encoding, with no logical types applied and in bounded memory."""

import io
import itertools
import re
from collections.abc import Iterator
from typing import Any

import fastavro
from fastavro.read import LOGICAL_READERS

from serdemark.data.avsc import definitions
from serdemark.data.importers.documents import Document
from serdemark.data.importers.limits import MAX_AVRO_OBJECTS
from serdemark.data.importers.normalizer import numbered_branch
from serdemark.errors import UserError

_CONFLUENT_HEADER = re.compile(rb"\0\0.{3}", re.DOTALL)
_COUNTED = "serdemark-counted"
_COUNTED_TYPES = ("record", "error", "array", "map", "fixed", "null")


def _count(value: Any, schema: Any, _reader_schema: Any) -> Any:
    schema["count"](1)
    return value


# An empty record takes no bytes, so only a count can limit them. This is fastavro's only hook.
LOGICAL_READERS.update({f"{name}-{_COUNTED}": _count for name in _COUNTED_TYPES})


class Decoder:
    """Decodes values of type `root`, or of the whole schema. `objects` counts what it has built."""

    def __init__(self, schema_json: Any, root: str | None = None) -> None:
        self.objects = 0
        self._branch_numbers = itertools.count()
        self._schema_id: int | None = None
        named_types: dict[str, Any] = {}
        try:
            for node in definitions(schema_json) if root else [schema_json]:
                self._schema = fastavro.parse_schema(self._raw_schema(node), named_types)
            if root:
                self._schema = named_types[root] | {
                    "__fastavro_parsed": True,
                    "__named_schemas": named_types,
                }
        except Exception as error:  # fastavro raises errors of many unrelated types
            raise UserError(f"this is not a valid Avro schema ({error}). Fix it.") from error

    def count(self, objects: int) -> None:
        self.objects += objects
        if self.objects > MAX_AVRO_OBJECTS:
            raise UserError(
                f"one Avro block or message holds over {MAX_AVRO_OBJECTS:,} records and "
                "collections, which is the limit. Write smaller ones."
            )

    def next_value(self, stream: io.BytesIO) -> Any:
        return fastavro.schemaless_reader(stream, self._schema)

    def decode(self, data: bytes) -> Any:
        """Decode exactly one message."""
        self.objects, stream = 0, io.BytesIO(data)
        value = self.next_value(stream)
        if stream.read(1):
            raise ValueError("bytes are left after the message")
        return value

    def read(self, data: bytes, notes: list[str], *, is_in_folder: bool) -> Iterator[Document]:
        """Yield a file's only message, or each of those that follow Confluent's header."""
        try:
            if self._is_framed(data):
                notes.append("It is read as binary messages, each after Confluent's header.")
                yield from self._read_framed(data)
            else:
                notes.append("Each file is read as one binary message.")
                yield Document(self.decode(data), "", len(data))
        except (UserError, RecursionError):
            raise
        except Exception as error:  # fastavro raises errors of many unrelated types
            raise UserError(
                f"these bytes do not match the Avro schema ({str(error) or 'they end early'}). "
                "Give the schema that they were written with."
            ) from error

    def _is_framed(self, data: bytes) -> bool:
        """A bare message can also start with zeros, but then it fills the file."""
        if self._schema_id is not None or not _CONFLUENT_HEADER.match(data):
            return self._schema_id is not None
        try:
            self.decode(data)
        except Exception:  # fastavro raises errors of many unrelated types
            return True
        try:
            self.decode(data[5:])
        except Exception:
            return False
        raise UserError(
            "these bytes are a valid message both with and without Confluent's header. Give the "
            "messages as JSON, or in an Avro container file."
        )

    def _read_framed(self, data: bytes) -> Iterator[Document]:
        stream = io.BytesIO(data)
        for number in itertools.count(1):
            if not _CONFLUENT_HEADER.match(header := stream.read(5)):
                raise ValueError(f"message {number} does not start with Confluent's header")
            schema_id = int.from_bytes(header)
            if self._schema_id not in (None, schema_id):
                raise UserError(
                    f"its messages have the schema ids {self._schema_id} and {schema_id}, and Avro "
                    "can only be read with the writer's schema. Give the messages of one id."
                )
            self._schema_id, self.objects, start = schema_id, 0, stream.tell()
            value = self.next_value(stream)
            yield Document(value, f"message {number}", stream.tell() - start)
            # A console consumer writes a newline after each message.
            stream.seek(int(data.startswith(b"\n", stream.tell())), io.SEEK_CUR)
            if stream.tell() == len(data):
                return

    def _raw_schema(self, node: Any) -> Any:
        """Return a schema for the same bytes that drops logical types and reveals union branches.

        Each branch is wrapped in a record whose only field is named after the branch's index.
        """
        if isinstance(node, list):
            if len(node) == 2 and any(map(_is_null, node)):
                return ["null" if _is_null(branch) else self._raw_schema(branch) for branch in node]
            return [self._raw_schema(self._wrap(*branch)) for branch in enumerate(node)]
        node = {"type": "null"} if _is_null(node) else node
        if not isinstance(node, dict):
            return node
        raw = {key: value for key, value in node.items() if key not in ("logicalType", "default")}
        if raw.get("type") in _COUNTED_TYPES:
            raw |= {"logicalType": _COUNTED, "count": self.count}
        else:
            raw["type"] = self._raw_schema(raw["type"])
        for key in raw.keys() & {"items", "values"}:
            raw[key] = self._raw_schema(raw[key])
        if "fields" in raw:
            raw["fields"] = [
                {"name": field["name"], "type": self._raw_schema(field["type"])}
                for field in raw["fields"]
            ]
        return raw

    def _wrap(self, index: int, branch: Any) -> dict[str, Any]:
        name = f"SerdemarkBranch{next(self._branch_numbers)}"
        fields = [{"name": numbered_branch(index), "type": branch}]
        return {"type": "record", "name": name, "fields": fields}


def _is_null(node: Any) -> bool:
    return node in ("null", {"type": "null"})
