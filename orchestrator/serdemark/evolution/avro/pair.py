"""A writer's `.avsc` and a reader's."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import fastavro

from serdemark.evolution.avro import rules, schemas
from serdemark.evolution.avro.comparison import Comparison
from serdemark.evolution.avro.generator import Generator
from serdemark.evolution.avro.schemas import AvroSchema
from serdemark.evolution.schema_pair import Message, SchemaPair
from serdemark.evolution.verdicts import Change, Finding
from serdemark.spec import ImportOptions

_UNFIT = "It is read as a value that the reader's schema cannot hold."


def read_pairs(
    old_path: Path, new_path: Path, options: ImportOptions
) -> tuple["AvroPair", "AvroPair"]:
    """Return the pair in which the old schema reads, and the one in which the new one does."""
    old, new = (schemas.load(path, options.root) for path in (old_path, new_path))
    return AvroPair(new, old), AvroPair(old, new)


@dataclass(eq=False)
class AvroPair(SchemaPair):
    format = "avro"

    writer: AvroSchema
    reader: AvroSchema

    @cached_property
    def needs_writer_schema(self) -> bool:
        is_misread = any(self.judge_output(message, message.data) for message in self.messages)
        return is_misread or rules.has_moved_branch(self.writer.root, self.reader.root)

    def unchanged(self) -> "AvroPair":
        return AvroPair(self.writer, self.writer)

    def changes(self) -> Iterator[Change]:
        return rules.changes(self.writer.root, self.reader.root)

    def judge_output(self, message: Message, output: bytes) -> list[Finding]:
        stream = io.BytesIO(output)
        try:
            value = fastavro.schemaless_reader(stream, self._underlying[1])
        except Exception:  # fastavro raises errors of many unrelated types
            return [Finding("silently wrong", message.path, _UNFIT)]
        if stream.read(1):
            return [Finding("silently wrong", message.path, _UNFIT)]
        return self._compare(message, value, is_library=True)

    def save(self, folder: Path) -> dict[str, str]:
        variables = {}
        for role, schema in (("writer", self.writer), ("reader", self.reader)):
            (path := folder / f"{role}.avsc").write_text(json.dumps(schema.document))
            variables[f"SERDEMARK_{role.upper()}_FILE"] = str(path)
        return variables

    def _generate_messages(self) -> Iterator[Message]:
        for path, value in Generator().values(self.writer.root, self.reader.root):
            fastavro.schemaless_writer(stream := io.BytesIO(), self._underlying[0], value)
            yield Message(path, value, stream.getvalue())

    def _rule_findings(self) -> Iterator[Finding]:
        return rules.findings(self.writer.root, self.reader.root)

    def _read_with_reference(self, message: Message) -> list[Finding]:
        try:
            value = fastavro.schemaless_reader(
                io.BytesIO(message.data), self._underlying[0], self._resolving
            )
        except UnicodeDecodeError:
            detail = "The reader rejects bytes that are not valid UTF-8, as a string must be."
            return [Finding("error", message.path, detail)]
        except Exception as error:  # fastavro raises errors of many unrelated types
            return [Finding("error", message.path, f"fastavro rejects it: {str(error)[:200]}")]
        return self._compare(message, value, is_library=False)

    def _compare(self, message: Message, value: Any, *, is_library: bool) -> list[Finding]:
        comparison = Comparison(is_library)
        return list(comparison.compare(self.writer.root, message.value, self.reader.root, value))

    @cached_property
    def _underlying(self) -> list[Any]:
        """Both schemas without logical types, which is how the specification resolves them."""
        roots = self.writer.root, self.reader.root
        return [
            fastavro.parse_schema(schemas.render(root, with_logical_types=False)) for root in roots
        ]

    @cached_property
    def _resolving(self) -> Any:
        underlying = schemas.render(self.reader.root, with_logical_types=False)
        return fastavro.parse_schema(schemas.with_exact_matches_first(underlying))
