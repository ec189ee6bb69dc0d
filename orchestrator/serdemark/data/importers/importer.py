"""Make a dataset of a user's file: by inference, or by the schema that comes with it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from serdemark.data import avsc
from serdemark.data.dataset import Dataset, OwnSchema
from serdemark.data.importers import avro, documents, fidelity, files, notes, sampling, untyped
from serdemark.data.importers.documents import Document
from serdemark.data.importers.limits import MAX_FIELDS, MAX_RECORD_FIELDS
from serdemark.data.importers.sampling import Sample
from serdemark.data.importers.source import Source, open_source, unpacked_name
from serdemark.data.importers.typed import Typed
from serdemark.data.schema import Array, Field, Ref, Schema
from serdemark.data.values import Value, from_json
from serdemark.errors import UserError, about_file, require_utf8
from serdemark.progress import Log
from serdemark.spec import ImportOptions
from serdemark.text import quantity


@dataclass(frozen=True)
class Imported:
    """A dataset, and what to tell the user of it."""

    dataset: Dataset
    notes: list[str]


class _Taken(NamedTuple):
    """What a run takes of a file. `json` holds those documents as a JSON file has them."""

    typed: Typed
    description: str
    is_messages: bool
    json: list[Document] | None = None
    gaps: tuple[int, ...] = ()


def import_files(paths: Sequence[Path], options: ImportOptions, log: Log) -> list[Imported]:
    """Import each file, and say what was made of it."""
    if not paths and (given := options.explicit_import_options().keys() - {"compress_batches"}):
        raise UserError(f"{_flag(min(given))} goes with a file. Give one with --data.")
    if options.root and not options.schema:
        raise UserError("--root names a record of a schema. Give that with --schema.")
    if (options.proto_path or options.hex_bytes) and not _has_proto(options):
        raise UserError("--proto-path and --hex-bytes go with a .proto. Give that with --schema.")
    every = [import_file(path, options) for path in paths]
    for imported in every:
        log("\n  ".join(imported.notes))
    return every


def import_file(path: Path, options: ImportOptions) -> Imported:
    require_utf8(unpacked_name(path))
    said: list[str] = []
    with about_file(path):
        taken = (
            _with_proto(path, options, said) if _has_proto(options) else _read(path, options, said)
        )
        dataset = _dataset(path, taken)
    if taken.json:
        said += fidelity.changes(dataset, [one.value for one in taken.json], taken.typed.wrapper)
    outline = f"{dataset.description}: {notes.outline(dataset.schema)}"
    return Imported(dataset, [outline, *dict.fromkeys(said)])


def read_avro_schema(path: Path, root: str | None, said: list[str]) -> tuple[Any, avsc.Parsed]:
    """Return the JSON of an `.avsc` file, and the schema that it describes."""
    with about_file(path):
        text = files.text(files.content(path), None, said).open().read()
        document = next(documents.read(text)).value
        return document, avsc.parse_given(document, root)


def _flag(option: str) -> str:
    return f"--{option.replace('_', '-')}"


def _has_proto(options: ImportOptions) -> bool:
    return options.schema is not None and options.schema.suffix.lower() == ".proto"


def _read(path: Path, options: ImportOptions, said: list[str]) -> _Taken:
    opened = open_source(path, options, said)
    if options.schema or opened.avro_schema is not None:
        return _with_avro_schema(opened, options, said)
    if table := opened.table:
        typed, rows = untyped.of_table(opened, options, said), quantity(table.total, "row")
        if len(table.rows) < table.total:
            rows = f"{len(table.rows):,} of the {rows}"
            said.append(
                "The rows are a seeded random sample, and the types rest on them alone; --sample "
                "sets how many."
            )
        return _Taken(typed, f"A table of {rows}", is_messages=False)
    typed, sample = untyped.of_json(opened, options, said)
    return _taken(typed, sample, opened.kind == "messages", said)


def _with_avro_schema(opened: Source, options: ImportOptions, said: list[str]) -> _Taken:
    document = opened.avro_schema
    if options.schema:
        _require_json(opened)
        document, parsed = read_avro_schema(options.schema, options.root, said)
    else:  # In a container file, a list of records at the top is a union.
        parsed = avsc.parse_given({"type": document} if isinstance(document, list) else document)
    opened = opened if parsed.is_wrapped else _with_items_as_messages(opened)
    sample = _sample(opened.documents, options)
    typed = avro.typed(document, parsed, sample.kept, options.date_order)
    if parsed.is_wrapped:
        said.append(f"Formats other than Avro get a record around it: {avsc.WRAPPER}.")
    taken = _taken(typed, sample, opened.kind == "messages", said)
    return taken if options.schema else taken._replace(json=None)


def _with_proto(path: Path, options: ImportOptions, said: list[str]) -> _Taken:
    from serdemark.data.importers import protobuf  # Slow to import.
    from serdemark.data.importers.protobuf import compiler, messages

    assert options.schema
    with about_file(options.schema):
        root = compiler.compile_root(options.schema, options.root, options.proto_path)
    is_hex = bool(options.hex_bytes)
    if messages.is_binary(path):
        binary = _sample(messages.of_binary(root, path, said), options)
        parsed = binary.kept
        sample = binary._replace(kept=[messages.as_json(root, one, is_hex) for one in parsed])
        is_messages = sample.total > 1 or path.is_dir()
    else:
        opened = _with_items_as_messages(_require_json(open_source(path, options, said)))
        sample = _sample(opened.documents, options)
        parsed = [messages.of_json(root, one, is_hex) for one in sample.kept]
        is_messages = opened.kind == "messages"
    typed = protobuf.typed(root, parsed, sample.kept, is_hex, said)
    return _taken(typed, sample, is_messages, said)


def _require_json(opened: Source) -> Source:
    if opened.kind == "table" or opened.avro_schema is not None:
        raise UserError("--schema goes with JSON values. Leave it out for a table or an Avro file.")
    return opened


def _with_items_as_messages(opened: Source) -> Source:
    """A JSON array at the top is a set of messages, where the schema's root is a record."""
    if opened.kind == "document" and isinstance(items := next(iter(opened.documents)).value, list):
        every = [Document(one, f"item {at}", len(str(one))) for at, one in enumerate(items, 1)]
        return Source("messages", every)
    return opened


def _sample(every: Iterable[Document], options: ImportOptions) -> Sample[Document]:
    """Take the messages of a file that comes with a schema."""
    if flags := options.explicit_import_options().keys() & {"as_time", "as_map", "as_record"}:
        raise UserError(
            f"{_flag(min(flags))} guides inference, and this has a schema. Leave it out."
        )
    sample = sampling.of_messages(every, options)
    if not sample.kept:
        raise UserError("it holds no records. Give a file that has some.")
    return sample


def _taken(typed: Typed, sample: Sample[Document], is_messages: bool, said: list[str]) -> _Taken:
    description = quantity(sample.total, "message") if is_messages else "One document"
    if len(sample.kept) < sample.total:
        description = f"{len(sample.kept):,} of {description}"
        said.append(
            "The messages are a seeded random sample, with those of a batch kept together; "
            "--sample sets how many."
        )
    return _Taken(typed, description, is_messages, sample.kept, sample.gaps)


def _dataset(path: Path, taken: _Taken, list_name: str | None = None) -> Dataset:
    """`list_name` names the main list, for a form of a dataset that has chosen its own."""
    typed, name = taken.typed, unpacked_name(path)
    _check_width(typed.schema)
    # The schema takes the way that one in a dataset folder does, so both give one digest.
    text = json.dumps(avsc.render(typed.schema), indent=2) + "\n"
    schema = avsc.parse(json.loads(text))
    values = tuple(_checked(schema, document) for document in typed.documents)
    main_list = None if taken.is_messages else _main_list(schema, values[0], list_name)
    chosen = main_list.name if main_list else ""
    read = typed.read
    return Dataset(
        name=name.name if path.is_dir() else name.stem,
        description=f"{taken.description} from {name}",
        avsc=text,
        schema=schema,
        values=values,
        main_list=main_list,
        messages=taken.is_messages,
        gaps=taken.gaps,
        forms={
            key: _dataset(path, taken._replace(typed=own), chosen)
            for key, own in typed.forms.items()
        },
        own_schema=OwnSchema(typed.format, lambda data: from_json(schema, read(data)))
        if read
        else None,
        lines=tuple(document.value for document in typed.documents),
    )


def _check_width(schema: Schema) -> None:
    widths = [len(fields) for fields in schema.records.values()]
    if max(widths) > MAX_RECORD_FIELDS or sum(widths) > MAX_FIELDS:
        raise UserError(
            f"its schema has {sum(widths):,} fields, {max(widths):,} of them in one record. The "
            f"limits are {MAX_FIELDS:,} and {MAX_RECORD_FIELDS:,}. Remove some, or carry a "
            "part as a string with --as-text."
        )


def _checked(schema: Schema, document: Document) -> Value:
    try:
        return from_json(schema, document.value)
    except UserError as error:
        raise UserError(f"{document.where}: {error}" if document.where else str(error)) from error


def _main_list(schema: Schema, value: Value, name: str | None) -> Field | None:
    """The list that is named; or else the longest list of records in the root, or its longest."""
    lists = [f for f in schema.records[schema.root] if isinstance(f.type, Array) and value[f.wire]]

    def merit(field: Field) -> tuple[bool, int]:
        is_records = isinstance(field.type, Array) and isinstance(field.type.inner, Ref)
        return is_records, len(value[field.wire])

    return max((own for own in lists if name in (None, own.name)), key=merit, default=None)
