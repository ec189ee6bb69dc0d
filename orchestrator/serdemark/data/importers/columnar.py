"""Read a Parquet or Arrow file, with its own schema. pyarrow is an optional dependency."""

from importlib.util import find_spec
from typing import Any, NamedTuple

from serdemark.data.importers import files, sampling
from serdemark.data.importers.documents import Document, too_large_error
from serdemark.data.importers.limits import MAX_PAYLOAD_BYTES
from serdemark.data.importers.notes import describe_table, format_paths
from serdemark.data.schema import Schema
from serdemark.errors import UserError
from serdemark.spec import ImportOptions

_PARQUET, _ARROW_FILE, _ARROW_STREAM = b"PAR1", b"ARROW1", b"\xff\xff\xff\xff"


class Columns(NamedTuple):
    """A file's schema, and one document that has its sampled rows under the key `rows`."""

    schema: Schema
    rows: Document
    description: str


class _Row(NamedTuple):
    position: int
    size: int


def is_columnar(data: bytes) -> bool:
    return data.startswith((_PARQUET, _ARROW_FILE, _ARROW_STREAM))


def read(data: bytes, options: ImportOptions, notes: list[str]) -> Columns:
    kind = "a Parquet file" if data.startswith(_PARQUET) else "an Arrow file"
    if find_spec("pyarrow") is None:
        raise UserError(
            f"it is {kind}, which needs pyarrow. In serdemark's checkout, run "
            "`pip install '.[tables]'`."
        )
    import pyarrow

    from serdemark.data.importers import arrow_types

    try:
        table = _read_table(data)
        table.validate(full=True)
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise UserError(f"it is {kind} that cannot be read ({cause}). Copy it again.") from error
    if not table.num_rows or not table.num_columns:
        raise UserError("it holds no rows. Give a file that has some.")
    sample = _sample(table, options)
    description = describe_table(sample.num_rows, table.num_rows, notes)
    if names := [field.name for field in table.schema if pyarrow.types.is_dictionary(field.type)]:
        notes.append(
            "Warning: dictionaries are measured as plain values, so Arrow may be much larger "
            f"than this file: {format_paths(names)}."
        )
    schema, rows = arrow_types.convert(sample, options.as_text, notes)
    return Columns(schema, Document(rows, "", 0), description)


def _read_table(data: bytes) -> Any:
    from pyarrow import BufferReader, ipc, parquet

    if not data.startswith(_PARQUET):
        open_reader = ipc.open_file if data.startswith(_ARROW_FILE) else ipc.open_stream
        return open_reader(data).read_all()
    file = parquet.ParquetFile(BufferReader(data))
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    files.check_total_size(sum(group.total_byte_size for group in groups))
    return file.read()


def _sample(table: Any, options: ImportOptions) -> Any:
    if not options.sample and table.nbytes <= MAX_PAYLOAD_BYTES:
        return table
    if (row_size := table.nbytes // table.num_rows + 1) > MAX_PAYLOAD_BYTES:
        raise too_large_error()
    rows = (_Row(position, row_size) for position in range(table.num_rows))
    return table.take([row.position for row in sampling.sample_rows(rows, options.sample).items])
