"""Make a dataset of a user's file: by inference, or by the schema that comes with it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from serdemark.data import avsc
from serdemark.data.dataset import Dataset, listed
from serdemark.data.importers import documents, files, notes, sampling, source
from serdemark.data.importers.conforming import Conformer
from serdemark.data.importers.documents import Document
from serdemark.data.importers.folding import fold
from serdemark.data.importers.inference import infer
from serdemark.data.importers.limits import MOST_FIELDS, MOST_RECORD_FIELDS
from serdemark.data.importers.shapes import Slot
from serdemark.data.importers.widening import widen
from serdemark.data.schema import Array, Field, Ref, Schema
from serdemark.data.values import Value, from_json
from serdemark.errors import UserError, about_file, require_utf8
from serdemark.progress import Say
from serdemark.spec import ImportOptions


@dataclass(frozen=True)
class Imported:
    """A dataset, its values as `values.jsonl` spells them, and what to tell the user."""

    dataset: Dataset
    lines: list[Any]
    notes: list[str]


@dataclass(frozen=True)
class _Typed:
    """A schema, the documents that a run takes, and how many there were in all."""

    schema: Schema
    documents: list[Document]
    total: int
    is_messages: bool


def import_files(paths: Sequence[Path], options: ImportOptions, say: Say) -> list[Imported]:
    """Import each file, and say what was made of it."""
    if not paths and (given := options.given_import_options()):
        flag = next(iter(given)).replace("_", "-")
        raise UserError(f"--{flag} goes with a file. Give one with --data.")
    if options.root and not options.schema:
        raise UserError("--root names a record of a schema. Give that with --schema.")
    every = [import_file(path, options) for path in paths]
    for imported in every:
        say("\n  ".join(imported.notes))
    return every


def import_file(path: Path, options: ImportOptions) -> Imported:
    name = source.unpacked_name(path)
    require_utf8(name)
    said: list[str] = []
    with about_file(path):
        opened = source.open_source(path, options, said)
        has_schema = options.schema is not None or opened.avro_schema is not None
        typed = (_given if has_schema else _inferred)(opened, options, said)
        _check_width(typed.schema)
        # The schema takes the way that one in a dataset folder does, so both give one digest.
        text = json.dumps(avsc.render(typed.schema), indent=2) + "\n"
        schema = avsc.parse(json.loads(text))
        values = tuple(_checked(schema, document) for document in typed.documents)
    if typed.is_messages:
        what = notes.count(typed.total, "message")
        if len(values) < typed.total:
            what = f"{len(values):,} of {what}"
            said.append("The messages are a seeded random sample; --sample sets how many.")
    elif table := opened.table:
        what = f"A table of {table.total:,} rows"
        if len(table.rows) < table.total:
            what = f"A table of {len(table.rows):,} of the {table.total:,} rows"
            said.append(
                "The rows are a seeded random sample, and the types rest on them alone; --sample "
                "sets how many."
            )
    else:
        what = "One document"
    dataset = Dataset(
        name=name.name if path.is_dir() else name.stem,
        description=f"{what} from {name}",
        avsc=text,
        schema=schema,
        values=values,
        main_list=None if typed.is_messages else _main_list(schema, values[0]),
        messages=typed.is_messages,
    )
    said = [f"{dataset.description}: {notes.outline(schema)}", *dict.fromkeys(said)]
    return Imported(dataset, [document.value for document in typed.documents], said)


def _inferred(opened: source.Source, options: ImportOptions, said: list[str]) -> _Typed:
    top = Slot()

    def observed(every: Iterable[Document]) -> Iterator[Document]:
        for document in every:
            top.observe(document.value, document.where)
            yield document

    if opened.kind == "table":
        rows = [row.value for row in observed(opened.documents)]
        kept, total = [Document(rows, "", 0)], len(rows)
    else:
        kept, total = sampling.sample(observed(opened.documents), options.sample)
        fold(top)
    inferred = infer(top, options, "Row" if opened.kind == "table" else "Root")
    schema, wrapper = inferred.schema, inferred.wrapper
    if opened.kind == "table":
        schema, wrapper = listed(schema, "rows"), "rows"
    elif wrapper:
        said.append(f"Most formats need a record at the top, so it is wrapped in one: {wrapper}.")
    said += notes.findings(inferred.findings)
    if (top.items.seen if top.items else total) <= 1:
        said.append(
            "Warning: the schema rests on a single sample. Others may lack a field, or hold a "
            "null or a wider number; give several as JSON Lines or a folder."
        )
    conformer = Conformer(schema, is_given=False, date_order=inferred.date_order)
    conformed = [
        one._replace(value=conformer.root({wrapper: one.value} if wrapper else one.value))
        for one in kept
    ]
    if opened.table:
        said += notes.respelled(opened.table.columns, conformed[0].value["rows"])
    return _Typed(schema, conformed, total, opened.kind == "messages")


def _given(opened: source.Source, options: ImportOptions, said: list[str]) -> _Typed:
    """A JSON array at the top is a set of messages, since the schema's root is a record."""
    if options.schema and (opened.kind == "table" or opened.avro_schema is not None):
        raise UserError("--schema goes with JSON values. Leave it out for a table or an Avro file.")
    every, is_messages = opened.documents, opened.kind == "messages"
    if not is_messages and isinstance(items := next(iter(every)).value, list):
        every = [Document(one, f"item {at}", len(str(one))) for at, one in enumerate(items, 1)]
        is_messages = True
    kept, total = sampling.sample(every, options.sample)
    if not kept:
        raise UserError("it holds no records. Give a file that has some.")
    if options.schema and options.schema.suffix.lower() == ".proto":
        from serdemark.data.importers import proto  # Slow to import.

        with about_file(options.schema):
            root = proto.compile_root(options.schema, options.root)
        schema, kept = proto.read(root, kept)
        defaults: avsc.Defaults = {}
    else:
        schema, defaults = _avro_schema(opened, options, said)
    conformer = Conformer(schema, is_given=True, date_order=options.date_order, defaults=defaults)
    conformed = [one._replace(value=conformer.root(one.value)) for one in kept]
    return _Typed(widen(schema, (one.value for one in conformed)), conformed, total, is_messages)


def _avro_schema(
    opened: source.Source, options: ImportOptions, said: list[str]
) -> tuple[Schema, avsc.Defaults]:
    if options.schema is None:
        return avsc.parse_with_defaults(opened.avro_schema)
    with about_file(options.schema):
        text = files.text(files.content(options.schema), None, said).open().read()
        return avsc.parse_with_defaults(next(documents.read(text)).value, options.root)


def _check_width(schema: Schema) -> None:
    widths = [len(fields) for fields in schema.records.values()]
    if max(widths) > MOST_RECORD_FIELDS or sum(widths) > MOST_FIELDS:
        raise UserError(
            f"its schema has {sum(widths):,} fields, {max(widths):,} of them in one record. The "
            f"limits are {MOST_FIELDS:,} and {MOST_RECORD_FIELDS:,}. Remove some, or carry a "
            "part as a string with --as-text."
        )


def _checked(schema: Schema, document: Document) -> Value:
    try:
        return from_json(schema, document.value)
    except UserError as error:
        raise UserError(f"{document.where}: {error}" if document.where else str(error)) from error


def _main_list(schema: Schema, value: Value) -> Field | None:
    """The longest list of records in the root, or else its longest list."""
    lists = [f for f in schema.records[schema.root] if isinstance(f.type, Array) and value[f.wire]]

    def merit(field: Field) -> tuple[bool, int]:
        is_records = isinstance(field.type, Array) and isinstance(field.type.inner, Ref)
        return is_records, len(value[field.wire])

    return max(lists, key=merit, default=None)
