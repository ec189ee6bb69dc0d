"""Open the file or folder that `--data` names, and detect its format and its framing."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

from serdemark.data.importers import columnar, container, documents, envelopes, files, tables
from serdemark.data.importers.documents import Document
from serdemark.errors import UserError
from serdemark.spec import ImportOptions

_JSON_LINES_SUFFIXES = {".jsonl", ".ndjson"}
_JSON_SUFFIXES = {".json", *_JSON_LINES_SUFFIXES}
_TABLE_SUFFIXES = {".csv", ".tsv", ".tab"}
_UNSUPPORTED_SUFFIXES = {".xml", ".html", ".htm", ".yaml", ".yml", ".toml", ".ini"}
_SCHEMA_SUFFIXES = {".proto", ".avsc"}


class BinaryReader(Protocol):
    """Splits binary files into messages, and decodes them by the user's schema."""

    def read(self, data: bytes, notes: list[str], *, is_in_folder: bool) -> Iterator[Document]: ...


@dataclass(frozen=True)
class Source:
    """An opened input: one document, table rows or messages, and an Avro file's schema."""

    kind: Literal["document", "table", "messages"]
    documents: Iterable[Document]
    avro_schema: Any = None
    table: tables.Table | None = None
    is_binary: bool = False
    columns: columnar.Columns | None = None
    """The contents of a Parquet or Arrow file, which has its own schema."""


def uncompressed_name(path: Path) -> Path:
    name = Path(path.absolute().name if path.name not in ("", "..") else path.resolve().name)
    return name.with_suffix("") if name.suffix.lower() == ".gz" else name


def open_source(
    path: Path, options: ImportOptions, notes: list[str], binary: BinaryReader | None = None
) -> Source:
    """Open a file or a folder. `binary` reads those that are JSON in neither name nor content."""
    source = (_open_folder if path.is_dir() else _open_file)(path, options, notes, binary)
    if options.select and (source.is_binary or source.table):
        raise UserError("--select goes with JSON values. Leave it out.")
    return source


def _suffix(path: Path) -> str:
    return uncompressed_name(path).suffix.lower()


def _open_file(
    path: Path, options: ImportOptions, notes: list[str], binary: BinaryReader | None
) -> Source:
    data, suffix = files.read_bytes(path), _suffix(path)
    if data.startswith(container.MAGIC):
        schema, records = container.read(data)
        return Source("messages", records, schema, is_binary=True)
    if columnar.is_columnar(data):
        return Source("table", (), is_binary=True, columns=columnar.read(data, options, notes))
    is_text = suffix in _JSON_SUFFIXES | _TABLE_SUFFIXES or options.encoding
    if binary and not (is_text or envelopes.looks_like_json(data)):
        head, messages = _peek(binary.read(data, notes, is_in_folder=False))
        return Source("document" if len(head) == 1 else "messages", messages, is_binary=True)
    text = _decode(data, options, notes)
    looks_like_json = text.open().read(1000).lstrip().startswith(("{", "[", "null\n", "null\r"))
    if suffix in _UNSUPPORTED_SUFFIXES and not looks_like_json:
        raise UserError(f"{suffix} files are not read. Save it as {files.FORMATS}.")
    has_table_flags = options.delimiter is not None or options.header_row is not None
    has_keys = not has_table_flags and envelopes.has_keys(text.open())
    if suffix in _TABLE_SUFFIXES or not (suffix in _JSON_SUFFIXES or looks_like_json or has_keys):
        table = tables.read(text, options, notes)
        return Source("table", table.rows, table=table)
    head, values = _peek(_json_values(text, has_keys, notes))
    is_alone = len(head) == 1 and suffix not in _JSON_LINES_SUFFIXES and not has_keys
    if is_alone and not envelopes.is_enveloped(head[0].value, options.select):
        [document] = envelopes.unwrap(values, options.select, notes) if options.select else head
        return Source("document", [document._replace(location="")])
    return Source("messages", envelopes.unwrap(values, options.select, notes))


def _peek(values: Iterator[Document]) -> tuple[list[Document], Iterator[Document]]:
    head = list(itertools.islice(values, 2))
    return head, itertools.chain(head, values)


def _decode(data: bytes, options: ImportOptions, notes: list[str]) -> files.Text:
    return files.decode(envelopes.without_confluent_headers(data, notes), options.encoding, notes)


def _json_values(text: files.Text, has_keys: bool, notes: list[str]) -> Iterator[Document]:
    content = envelopes.without_status_lines(text.open().read(), notes)
    return envelopes.read_keyed(content, notes) if has_keys else documents.read(content)


def _open_folder(
    folder: Path, options: ImportOptions, notes: list[str], binary: BinaryReader | None
) -> Source:
    if (folder / "dataset.toml").exists():
        raise UserError("it is a dataset folder. Give it to `serdemark run` with -d.")
    visible = (path for path in sorted(folder.iterdir()) if path.name[0] != "." and path.is_file())
    paths = [path for path in visible if _suffix(path) not in _SCHEMA_SUFFIXES]
    json_paths = [path for path in paths if _suffix(path) in _JSON_SUFFIXES]
    if paths and not json_paths and envelopes.looks_like_json(files.read_bytes(paths[0])):
        json_paths = paths
    if json_paths:
        values = _read_files(json_paths, options, notes, None)
        return Source("messages", envelopes.unwrap(values, options.select, notes))
    if not (paths and binary):
        raise UserError(
            "it holds no .json or .jsonl file. Give a file, or a folder of those. Binary messages "
            "need --schema."
        )
    return Source("messages", _read_files(paths, options, notes, binary), is_binary=True)


def _read_files(
    paths: Iterable[Path], options: ImportOptions, notes: list[str], binary: BinaryReader | None
) -> Iterator[Document]:
    total_size = 0
    for path in paths:
        try:
            data = files.read_bytes(path)
            if binary:
                values = binary.read(data, notes, is_in_folder=True)
            else:
                text = _decode(data, options, notes)
                values = _json_values(text, envelopes.has_keys(text.open()), notes)
            for document in values:
                location = ", ".join(filter(None, (path.name, document.location)))
                yield document._replace(location=location)
        except UserError as error:
            raise UserError(f"{path.name}: {error}") from error
        files.check_total_size(total_size := total_size + len(data))
