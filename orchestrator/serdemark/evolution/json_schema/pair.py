"""A writer's JSON Schema and a reader's."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from jsonschema.exceptions import best_match

from serdemark.data.dataset import Dataset
from serdemark.data.differences import truncate
from serdemark.data.importers.json_schema import loader
from serdemark.data.importers.json_schema.model import JsonSchema
from serdemark.data.values import child
from serdemark.errors import about_file
from serdemark.evolution.json_schema import changes, rules
from serdemark.evolution.json_schema.generator import Generator
from serdemark.evolution.schema_pair import Message, NoEquivalentError, SchemaPair
from serdemark.evolution.verdicts import Change, Finding, format_value
from serdemark.iterables import unique
from serdemark.spec import ImportOptions

_NO_MESSAGES = Finding(
    "not tried", "", "No message that is valid for the writer's schema could be generated."
)


def read_pairs(
    old_path: Path, new_path: Path, options: ImportOptions
) -> tuple["JsonSchemaPair", "JsonSchemaPair"]:
    """Return the pair in which the old schema reads, and the one in which the new one does."""
    schemas = []
    for path in (old_path, new_path):
        with about_file(path):
            schemas.append(loader.load(path, options.root))
    old, new = schemas
    return JsonSchemaPair(new, old), JsonSchemaPair(old, new)


@dataclass(eq=False)
class JsonSchemaPair(SchemaPair):
    format = "json"

    writer: JsonSchema
    reader: JsonSchema

    @cached_property
    def findings(self) -> list[Finding]:
        """The findings, without the doubts that an error has made moot."""
        findings = super().findings
        if any(finding.verdict == "error" for finding in findings):
            return [finding for finding in findings if finding.verdict != "not tried"]
        return findings

    def equivalent_dataset(self, has_unions: bool) -> Dataset:
        raise NoEquivalentError("a generated model would lack your constraints")

    def unchanged(self) -> "JsonSchemaPair":
        return JsonSchemaPair(self.writer, self.writer)

    def changes(self) -> Iterator[Change]:
        return iter(unique(changes.changes(self.writer.root_shape, self.reader.root_shape)))

    def judge_output(self, message: Message, output: bytes) -> list[Finding]:
        return self._read_with_reference(message._replace(value=json.loads(output)))

    def save(self, folder: Path) -> dict[str, str]:
        return {}  # No transcoder reads JSON Schema.

    def _generate_messages(self) -> Iterator[Message]:
        root = self.writer.root_shape
        for path, value in Generator(self.reader).variations(root, ""):
            if root.accepts(value):
                yield Message(path, value, json.dumps(value, separators=(",", ":")).encode())

    def _rule_findings(self) -> Iterator[Finding]:
        yield from [] if self.messages else [_NO_MESSAGES]
        yield from rules.findings(self.writer.root_shape, self.reader.root_shape)

    def _read_with_reference(self, message: Message) -> list[Finding]:
        errors = (best_match([error]) for error in self.reader.errors(message.value))
        return [_rejection(error) for error in errors]


def _rejection(error: Any) -> Finding:
    path = ""
    for step in error.absolute_path:
        path = f"{path}[]" if isinstance(step, int) else child(path, step)
    if error.validator == "required":
        missing = (key for key in error.validator_value if error.message.startswith(repr(key)))
        return Finding("error", child(path, next(missing, "")), "The reader requires it.")
    if error.validator == "additionalProperties" and (
        keys := re.findall(r"'(.*?)'", error.message)
    ):
        path = child(path, keys[0])
    cause = error.message.replace(repr(error.instance), format_value(error.instance), 1)
    return Finding("error", path, f"The reader rejects it: {truncate(cause, 200)}.")
