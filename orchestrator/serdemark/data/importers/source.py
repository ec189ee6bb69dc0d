"""Open what `--data` names, whatever its format."""

import heapq
import itertools
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from serdemark.data.importers import container, documents, files, tables
from serdemark.data.importers.documents import Document
from serdemark.data.importers.limits import MOST_PAYLOAD_BYTES, SAMPLE_BYTES, SAMPLE_MESSAGES
from serdemark.errors import UserError
from serdemark.spec import ImportOptions

_LINES = {".jsonl", ".ndjson"}
_TABLES = {".csv", ".tsv", ".tab"}


@dataclass(frozen=True)
class Source:
    """One document, the rows of a table, or messages; and the schema of an Avro file."""

    kind: Literal["document", "table", "messages"]
    documents: Iterable[Document]
    avro_schema: Any = None


def unpacked_name(path: Path) -> Path:
    name = Path(path.absolute().name if path.name not in ("", "..") else path.resolve().name)
    return name.with_suffix("") if name.suffix.lower() == ".gz" else name


def open_source(path: Path, options: ImportOptions, notes: list[str]) -> Source:
    if path.is_dir():
        return Source("messages", _folder(path, options, notes))
    data, suffix = files.content(path), unpacked_name(path).suffix.lower()
    if data.startswith(container.MAGIC):
        schema, records = container.read(data)
        return Source("messages", records, schema)
    text = files.text(data, options.encoding, notes)
    looks_like_json = text[:1000].lstrip().startswith(("{", "["))
    if suffix in _TABLES or not (suffix in {".json", *_LINES} or looks_like_json):
        return Source("table", tables.read(text, options, notes))
    values = documents.read(text)
    first = list(itertools.islice(values, 2))
    if len(first) == 1 and suffix not in _LINES:
        return Source("document", [first[0]._replace(where="")])
    return Source("messages", itertools.chain(first, values))


def _folder(folder: Path, options: ImportOptions, notes: list[str]) -> Iterator[Document]:
    if (folder / "dataset.toml").exists():
        raise UserError("it is a dataset folder. Give it to `serdemark run` with -d.")
    paths = [
        path
        for path in sorted(folder.iterdir())
        if unpacked_name(path).suffix.lower() in {".json", *_LINES} and path.name[0] != "."
    ]
    if not paths:
        raise UserError("it holds no .json or .jsonl file. Give a file, or a folder of those.")
    total = 0
    for path in paths:
        try:
            data = files.content(path)
            for document in documents.read(files.text(data, options.encoding, notes)):
                yield document._replace(where=f"{path.name}, {document.where}")
        except UserError as error:
            raise UserError(f"{path.name}: {error}") from error
        total += len(data)
        files.check_total(total)


def sample(messages: Iterable[Document], most: int | None) -> tuple[list[Document], int]:
    """Return a seeded random choice of the messages, in their order, and the count of all.

    A sample is a pass over the messages, and the noise filter cannot vouch for a long one.
    """
    room = MOST_PAYLOAD_BYTES if most else SAMPLE_BYTES
    lots, bar = random.Random(0), 0.0
    kept: list[tuple[float, int, Document]] = []
    size = count = 0
    for count, message in enumerate(messages, 1):
        if (lot := lots.random()) >= bar:
            heapq.heappush(kept, (lot, count, message))
            size += message.size
        while len(kept) > (most or SAMPLE_MESSAGES) or (size > room and len(kept) > 1):
            bar, _, dropped = heapq.heappop(kept)
            size -= dropped.size
    return [message for _, _, message in sorted(kept, key=lambda entry: entry[1])], count
