"""Infer a schema for values that come without one."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from serdemark.data.dataset import list_schema
from serdemark.data.importers import tags
from serdemark.data.importers.documents import Document
from serdemark.data.importers.inference import Inferred, infer
from serdemark.data.importers.normalizer import Normalizer
from serdemark.data.importers.notes import conversion_notes, finding_notes, format_paths
from serdemark.data.importers.object_kinds import classify_objects
from serdemark.data.importers.shapes import ValueStats
from serdemark.data.importers.source import Source
from serdemark.data.importers.typed import Typed, UserFormat
from serdemark.data.schema import Schema
from serdemark.data.values import child
from serdemark.errors import UserError
from serdemark.spec import DateOrder, ImportOptions


def infer_table(source: Source, options: ImportOptions, notes: list[str]) -> Typed:
    stats = ValueStats()
    rows = [row.value for row in _observe(stats, source.documents)]
    inferred = _accept(infer(stats, options, "Row", is_table=True), notes)
    _warn_if_single_sample(len(rows), notes)
    schema = list_schema(inferred.schema, "rows")
    typed = _normalize(schema, [Document(rows, "", 0)], "rows", inferred.date_order)
    if source.table:
        notes += conversion_notes(source.table.columns, typed.documents[0].value["rows"])
    return typed


class InferredFormat(UserFormat):
    """Infers the types of JSON messages from all of them, and their unions from the sample."""

    def __init__(self, options: ImportOptions) -> None:
        self._options, self._stats = options, ValueStats()

    def observe(self, documents: Iterable[Document]) -> Iterable[Document]:
        return _observe(self._stats, documents)

    def apply(self, documents: Sequence[Document], is_binary: bool, notes: list[str]) -> Typed:
        stats, options = self._stats, self._options
        classify_objects(stats, options)
        flat = infer(stats, options, "Root")
        record_tags = _find_tags(flat, documents, options)
        tag_paths = {child(tag.path, tag.key) for tag in record_tags.values()}
        if few_strings := [
            path for path in flat.findings.pop("few strings", []) if path not in tag_paths
        ]:
            flat.findings["few strings"] = few_strings
        _accept(flat, notes)
        if flat.wrapper:
            notes.append(
                "Most formats need a record at the top, so it is wrapped in one, in JSON too: "
                f"{flat.wrapper}."
            )
        _warn_if_single_sample((stats.items or stats).count, notes)
        schema, nested = _with_unions(flat, record_tags, documents, options, notes)
        typed = _normalize(schema, nested, flat.wrapper, flat.date_order)
        return replace(typed, originals=documents)


def _normalize(
    schema: Schema, documents: Iterable[Document], wrapper: str | None, order: DateOrder | None
) -> Typed:
    normalized = Normalizer(schema, date_order=order).normalize_all(documents, wrapper)
    return Typed(schema, normalized, wrapper)


def _find_tags(
    flat: Inferred, sampled: Sequence[Document], options: ImportOptions
) -> dict[str, tags.Tag]:
    values = [document.value for document in sampled]
    return tags.find(flat.schema, flat.document_type, values, options.as_record)


def _with_unions(
    flat: Inferred,
    record_tags: dict[str, tags.Tag],
    sampled: Sequence[Document],
    options: ImportOptions,
    notes: list[str],
) -> tuple[Schema, Sequence[Document]]:
    """Return a schema with a record for each shape of a tagged object, and the nested documents."""
    if not record_tags:
        return flat.schema, sampled
    for tag in record_tags.values():
        location = f" in {format_paths([tag.path])}" if tag.path else ""
        notes.append(
            f"The shape of {format_paths(sorted(tag.dependent_keys))}{location} follows "
            f"{format_paths([tag.key])}, so it is a union of {len(tag.variants)} shapes. JSON, "
            "MessagePack, CBOR and BSON have no unions, and carry one record with the fields of "
            f"all. --as-record {shlex.quote(tag.path or '.')} does that for every format."
        )
    stats = ValueStats()
    regroup = partial(tags.regroup, flat.schema, flat.document_type, tags=record_tags)
    documents = list(_observe(stats, (document.map(regroup) for document in sampled)))
    classify_objects(stats, options)
    return infer(stats, options, "Root", flat=flat).schema, documents


def _observe(stats: ValueStats, documents: Iterable[Document]) -> Iterator[Document]:
    for document in documents:
        stats.observe(document.value, document.location)
        yield document


def _accept(inferred: Inferred, notes: list[str]) -> Inferred:
    if inferred.errors:
        raise UserError("\n  ".join(inferred.errors))
    notes += finding_notes(inferred.findings)
    return inferred


def _warn_if_single_sample(samples: int, notes: list[str]) -> None:
    if samples <= 1:
        notes.append(
            "Warning: the schema is inferred from a single sample. Others may lack a field, or "
            "hold a null or a wider number; give several as JSON Lines or a folder."
        )
