"""Open the file or folder that `--data` names, and detect its format."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from serdemark.data.importers import container, documents, files, tables
from serdemark.data.importers.documents import Document
from serdemark.errors import UserError
from serdemark.spec import ImportOptions

_JSON_LINES_SUFFIXES = {".jsonl", ".ndjson"}
JSON_SUFFIXES = {".json", *_JSON_LINES_SUFFIXES}
_TABLE_SUFFIXES = {".csv", ".tsv", ".tab"}
_UNSUPPORTED_SUFFIXES = {".xml", ".html", ".htm", ".yaml", ".yml", ".toml", ".ini"}


@dataclass(frozen=True)
class Source:
    """An opened input: one document, table rows or messages, and an Avro file's schema."""

    kind: Literal["document", "table", "messages"]
    documents: Iterable[Document]
    avro_schema: Any = None
    table: tables.Table | None = None


def uncompressed_name(path: Path) -> Path:
    name = Path(path.absolute().name if path.name not in ("", "..") else path.resolve().name)
    return name.with_suffix("") if name.suffix.lower() == ".gz" else name


def open_source(path: Path, options: ImportOptions, notes: list[str]) -> Source:
    if path.is_dir():
        return Source("messages", _read_folder(path, options, notes))
    data, suffix = files.read_bytes(path), uncompressed_name(path).suffix.lower()
    if data.startswith(container.MAGIC):
        schema, records = container.read(data)
        return Source("messages", records, schema)
    text = files.decode(data, options.encoding, notes)
    looks_like_json = text.open().read(1000).lstrip().startswith(("{", "["))
    if suffix in _UNSUPPORTED_SUFFIXES and not looks_like_json:
        raise UserError(f"{suffix} files are not read. Save it as {files.FORMATS}.")
    if suffix in _TABLE_SUFFIXES or not (suffix in JSON_SUFFIXES or looks_like_json):
        table = tables.read(text, options, notes)
        return Source("table", table.rows, table=table)
    values = documents.read(text.open().read())
    head = list(itertools.islice(values, 2))
    if len(head) == 1 and suffix not in _JSON_LINES_SUFFIXES:
        return Source("document", [head[0]._replace(location="")])
    return Source("messages", itertools.chain(head, values))


def _read_folder(folder: Path, options: ImportOptions, notes: list[str]) -> Iterator[Document]:
    if (folder / "dataset.toml").exists():
        raise UserError("it is a dataset folder. Give it to `serdemark run` with -d.")
    visible = (path for path in sorted(folder.iterdir()) if path.name[0] != ".")
    paths = [path for path in visible if uncompressed_name(path).suffix.lower() in JSON_SUFFIXES]
    if not paths:
        raise UserError("it holds no .json or .jsonl file. Give a file, or a folder of those.")
    total_size = 0
    for path in paths:
        try:
            data = files.read_bytes(path)
            text = files.decode(data, options.encoding, notes).open().read()
            for document in documents.read(text):
                yield document._replace(location=f"{path.name}, {document.location}")
        except UserError as error:
            raise UserError(f"{path.name}: {error}") from error
        total_size += len(data)
        files.check_total_size(total_size)
