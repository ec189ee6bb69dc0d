"""Apply the user's JSON Schema or OpenAPI document to imported values."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from jsonschema.exceptions import best_match

from serdemark.data import avsc, tagged, times
from serdemark.data.differences import truncate
from serdemark.data.importers.annotations import widen
from serdemark.data.importers.documents import Document
from serdemark.data.importers.json_schema import loader
from serdemark.data.importers.json_schema.types import Converter
from serdemark.data.importers.notes import finding_notes, format_paths
from serdemark.data.importers.object_kinds import PERSONAL_KEY
from serdemark.data.importers.typed import Typed, UserFormat
from serdemark.data.schema import (
    ANY,
    Array,
    Case,
    Field,
    Map,
    Optional,
    Ref,
    Scalar,
    Schema,
    Type,
)
from serdemark.data.values import child
from serdemark.errors import UserError
from serdemark.iterables import unique
from serdemark.spec import ImportOptions

_VALIDATED_MESSAGES = 10_000
_MAX_VIOLATIONS = 5


class JsonSchemaFormat(UserFormat):
    def __init__(self, path: Path, options: ImportOptions) -> None:
        self._json_schema = loader.load(path, options.root)
        converter = Converter(self._json_schema)
        self._schema, self._wrapper = converter.convert(path.name.partition(".")[0])
        self._findings = converter.findings
        self._is_all_validated = True
        self.has_record_root = self._wrapper is None

    def observe(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Validate the start of the file. All of a long one would take minutes."""
        remaining = iter(documents)
        yield from self._validated(itertools.islice(remaining, _VALIDATED_MESSAGES))
        for document in remaining:
            self._is_all_validated = False
            yield document

    def apply(self, documents: Sequence[Document], is_binary: bool, notes: list[str]) -> Typed:
        if not self._is_all_validated:
            documents = list(self._validated(documents))
            notes.append(
                f"The first {_VALIDATED_MESSAGES:,} messages and the sampled ones are validated "
                "against the schema, and the others are not."
            )
        wrapper, nest = self._wrapper, partial(tagged.nest, self._schema)
        nested = [
            document.map(lambda node: nest({wrapper: node} if wrapper else node))
            for document in documents
        ]
        values = [document.value for document in nested]
        schema = widen(_fit(self._schema, values, self._findings), values)
        notes += finding_notes({key: unique(paths) for key, paths in self._findings.items()})
        if wrapper:
            notes.append(f"Most formats need a record at the top, so it is wrapped: {wrapper}.")
        return Typed(schema, nested, wrapper, originals=documents)

    def _validated(self, documents: Iterable[Document]) -> Iterator[Document]:
        violations: list[str] = []
        for document in documents:
            if error := best_match(self._json_schema.errors(document.value)):
                path = format_paths([error.json_path.removeprefix("$").removeprefix(".")])
                violations.append(document.locate(f"{path}: {truncate(error.message, 200)}"))
            if len(violations) == _MAX_VIOLATIONS:
                break
            yield document
        if violations:
            heading = "it violates the schema. Correct the values, the schema or --root."
            raise UserError("\n  ".join([heading, *violations]))


def _fit(schema: Schema, values: Sequence[Any], findings: dict[str, list[str]]) -> Schema:
    """Return the schema with the keys that it lacks, and with strings for times not in UTC."""
    records = {
        name: {field.wire: field for field in fields} for name, fields in schema.records.items()
    }

    def fit(type_: Type, node: Any, path: str) -> Type:
        match type_, node:
            case Optional(inner), _:
                return replace(type_, inner=fit(inner, node, path))
            case (Array(inner), list()) | (Map(inner), dict()):
                items, suffix = (node, "[]") if isinstance(node, list) else (node.values(), "{}")
                for item in items:
                    inner = fit(inner, item, path + suffix)
                return Array(inner) if isinstance(node, list) else Map(inner)
            case Ref(name), dict():
                for key, item in node.items():
                    fit_member(records[name], key, item, path)
            case Scalar(kind="timestamp"), str() if not times.is_utc(node):
                findings["local time"].append(path)
                return Scalar("string")
        return type_

    def fit_member(fields: dict[str, Field], key: str, item: Any, path: str) -> None:
        if key not in fields:
            if PERSONAL_KEY.fullmatch(key):  # It would name a field, which a run saves.
                raise UserError(
                    f"{format_paths([path])} has keys that look like data and are not in the "
                    "schema. Give their type there, as additionalProperties."
                )
            findings["undeclared"].append(child(path, key))
            name = avsc.identifier(key, {field.name for field in fields.values()})
            fields[key] = Field(name, key, ANY, len(fields) + 1, omit_null=True)
        field = fields[key]
        type_ = fit(field.type, item, path if isinstance(field, Case) else child(path, key))
        if type_ != field.type:
            fields[key] = replace(field, type=type_)

    for value in values:
        fit(Ref(schema.root), value, "")
    return Schema(schema.root, {name: tuple(fields.values()) for name, fields in records.items()})
