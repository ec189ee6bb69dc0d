"""Import a user's file as a dataset, by inference or with the schema that accompanies it."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from serdemark.data import avsc
from serdemark.data.dataset import Dataset, UserSchema
from serdemark.data.importers import avro, documents, fidelity, sampling, untyped
from serdemark.data.importers.documents import Document
from serdemark.data.importers.limits import MAX_FIELDS, MAX_RECORD_FIELDS
from serdemark.data.importers.notes import schema_summary
from serdemark.data.importers.sampling import Sample
from serdemark.data.importers.source import Source, open_source, uncompressed_name
from serdemark.data.importers.typed import Typed
from serdemark.data.schema import Array, Field, Ref, Schema
from serdemark.data.values import Value, from_json
from serdemark.errors import UserError, about_file, require_utf8
from serdemark.progress import Log
from serdemark.spec import ImportOptions
from serdemark.text import quantity


class Imported(NamedTuple):
    """An imported dataset, and the notes to show the user."""

    dataset: Dataset
    notes: list[str]


class _Contents(NamedTuple):
    """The sampled contents of a file. `json` has the documents before normalization."""

    typed: Typed
    description: str
    is_messages: bool
    json: list[Document] | None = None
    gaps: tuple[int, ...] = ()


def import_files(paths: Sequence[Path], options: ImportOptions, log: Log) -> list[Imported]:
    """Import each file and log its notes."""
    if not paths and (unused := options.explicit_import_options().keys() - {"compress_batches"}):
        raise UserError(f"{_flag(min(unused))} goes with a file. Give one with --data.")
    if options.root and not options.schema:
        raise UserError("--root names a record of a schema. Give that with --schema.")
    if (options.proto_path or options.hex_bytes) and not _has_proto(options):
        raise UserError("--proto-path and --hex-bytes go with a .proto. Give that with --schema.")
    imports = [import_file(path, options) for path in paths]
    for imported in imports:
        log("\n  ".join(imported.notes))
    return imports


def import_file(path: Path, options: ImportOptions) -> Imported:
    require_utf8(uncompressed_name(path))
    notes: list[str] = []
    with about_file(path):
        contents = (_read_proto if _has_proto(options) else _read)(path, options, notes)
        dataset = _build_dataset(path, contents)
    if contents.json:
        originals = [document.value for document in contents.json]
        notes += fidelity.changes(dataset, originals, contents.typed.wrapper)
    summary = f"{dataset.description}: {schema_summary(dataset.schema)}"
    return Imported(dataset, [summary, *dict.fromkeys(notes)])


def _read_avro_schema(path: Path, root: str | None, notes: list[str]) -> tuple[Any, avsc.Parsed]:
    """Return the JSON of an `.avsc` file, and the schema that it describes."""
    with about_file(path):
        schema_json = documents.read_file(path, notes)
        return schema_json, avsc.parse_user_schema(schema_json, root)


def _flag(option: str) -> str:
    return f"--{option.replace('_', '-')}"


def _has_proto(options: ImportOptions) -> bool:
    return options.schema is not None and options.schema.suffix.lower() == ".proto"


def _read(path: Path, options: ImportOptions, notes: list[str]) -> _Contents:
    source = open_source(path, options, notes)
    if options.schema or source.avro_schema is not None:
        return _read_avro(source, options, notes)
    if table := source.table:
        typed, rows = untyped.infer_table(source, options, notes), quantity(table.total, "row")
        if len(table.rows) < table.total:
            rows = f"{len(table.rows):,} of the {rows}"
            notes.append(
                "The rows are a seeded random sample, and the types are inferred from them alone; "
                "--sample sets how many."
            )
        return _Contents(typed, f"A table of {rows}", is_messages=False)
    typed, sample = untyped.infer_json(source, options, notes)
    return _contents(typed, sample, source.kind == "messages", notes)


def _read_avro(source: Source, options: ImportOptions, notes: list[str]) -> _Contents:
    schema_json = source.avro_schema
    if options.schema:
        _require_json(source)
        schema_json, parsed = _read_avro_schema(options.schema, options.root, notes)
    else:  # In a container file, a list of records at the top is a union.
        node = {"type": schema_json} if isinstance(schema_json, list) else schema_json
        parsed = avsc.parse_user_schema(node)
    source = source if parsed.is_wrapped else _split_top_level_array(source)
    sample = _sample(source.documents, options)
    typed = avro.apply_schema(schema_json, parsed, sample.items, options.date_order)
    if parsed.is_wrapped:
        notes.append(f"Formats other than Avro get a record around it: {avsc.WRAPPER}.")
    contents = _contents(typed, sample, source.kind == "messages", notes)
    return contents if options.schema else contents._replace(json=None)


def _read_proto(path: Path, options: ImportOptions, notes: list[str]) -> _Contents:
    from serdemark.data.importers import protobuf  # Slow to import.
    from serdemark.data.importers.protobuf import compiler, messages

    assert options.schema
    with about_file(options.schema):
        root = compiler.compile_root(options.schema, options.root, options.proto_path)
    has_hex_bytes = bool(options.hex_bytes)
    if messages.is_binary(path):
        binary = _sample(messages.read_binary(root, path, notes), options)
        parsed = binary.items
        in_json = [messages.to_json(root, message, has_hex_bytes) for message in parsed]
        sample = binary._replace(items=in_json)
        is_messages = sample.total > 1 or path.is_dir()
    else:
        source = _split_top_level_array(_require_json(open_source(path, options, notes)))
        sample = _sample(source.documents, options)
        parsed = [messages.from_json(root, document, has_hex_bytes) for document in sample.items]
        is_messages = source.kind == "messages"
    typed = protobuf.apply_schema(root, parsed, sample.items, has_hex_bytes, notes)
    return _contents(typed, sample, is_messages, notes)


def _require_json(source: Source) -> Source:
    if source.kind == "table" or source.avro_schema is not None:
        raise UserError("--schema goes with JSON values. Leave it out for a table or an Avro file.")
    return source


def _split_top_level_array(source: Source) -> Source:
    """Treat a top-level JSON array as messages, for a schema whose root is a record."""
    if source.kind == "document" and isinstance(items := next(iter(source.documents)).value, list):
        numbered = enumerate(items, 1)
        messages = [Document(item, f"item {number}", len(str(item))) for number, item in numbered]
        return Source("messages", messages)
    return source


def _sample(messages: Iterable[Document], options: ImportOptions) -> Sample[Document]:
    """Sample the messages of a file that has a schema."""
    if flags := options.explicit_import_options().keys() & {"as_time", "as_map", "as_record"}:
        flag = _flag(min(flags))
        raise UserError(f"{flag} guides inference, and this has a schema. Leave it out.")
    sample = sampling.sample_messages(messages, options)
    if not sample.items:
        raise UserError("it holds no records. Give a file that has some.")
    return sample


def _contents(
    typed: Typed, sample: Sample[Document], is_messages: bool, notes: list[str]
) -> _Contents:
    description = quantity(sample.total, "message") if is_messages else "One document"
    if len(sample.items) < sample.total:
        description = f"{len(sample.items):,} of {description}"
        notes.append(
            "The messages are a seeded random sample, with those of a batch kept together; "
            "--sample sets how many."
        )
    return _Contents(typed, description, is_messages, sample.items, sample.gaps)


def _build_dataset(path: Path, contents: _Contents, list_name: str | None = None) -> Dataset:
    """Validate the contents. `list_name` makes a form use its dataset's main list."""
    typed, name = contents.typed, uncompressed_name(path)
    _check_field_counts(typed.schema)
    # Round-trip the schema through its text, so that a saved dataset has the same digest.
    text = json.dumps(avsc.render(typed.schema), indent=2) + "\n"
    schema = avsc.parse(json.loads(text))
    values = tuple(_validate(schema, document) for document in typed.documents)
    main_list = None if contents.is_messages else _main_list(schema, values[0], list_name)
    main_list_name = main_list.name if main_list else ""
    read = typed.read
    return Dataset(
        name=name.name if path.is_dir() else name.stem,
        description=f"{contents.description} from {name}",
        avsc=text,
        schema=schema,
        values=values,
        main_list=main_list,
        messages=contents.is_messages,
        gaps=contents.gaps,
        forms={
            key: _build_dataset(path, contents._replace(typed=form), main_list_name)
            for key, form in typed.forms.items()
        },
        user_schema=read and UserSchema(typed.format, lambda data: from_json(schema, read(data))),
        lines=tuple(document.value for document in typed.documents),
    )


def _check_field_counts(schema: Schema) -> None:
    counts = [len(fields) for fields in schema.records.values()]
    if max(counts) > MAX_RECORD_FIELDS or sum(counts) > MAX_FIELDS:
        raise UserError(
            f"its schema has {sum(counts):,} fields, {max(counts):,} of them in one record. The "
            f"limits are {MAX_FIELDS:,} and {MAX_RECORD_FIELDS:,}. Remove some, or carry a "
            "part as a string with --as-text."
        )


def _validate(schema: Schema, document: Document) -> Value:
    try:
        return from_json(schema, document.value)
    except UserError as error:
        raise UserError(document.locate(str(error))) from error


def _main_list(schema: Schema, value: Value, name: str | None) -> Field | None:
    """Return the named list, or else the root's longest list, preferring lists of records."""
    fields = (field for field in schema.records[schema.root] if name in (None, field.name))
    lists = [field for field in fields if isinstance(field.type, Array) and value[field.wire]]

    def rank(field: Field) -> tuple[bool, int]:
        is_records = isinstance(field.type, Array) and isinstance(field.type.inner, Ref)
        return is_records, len(value[field.wire])

    return max(lists, key=rank, default=None)
