"""Read a CSV or TSV file: all of its rows, or a sample of them."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice
from typing import NamedTuple

from serdemark.data.importers import cells, dialect, files, header, sampling
from serdemark.data.importers.dialect import Row
from serdemark.data.importers.documents import Document, too_large_error
from serdemark.data.importers.limits import MAX_PAYLOAD_BYTES
from serdemark.data.importers.notes import header_note
from serdemark.errors import UserError
from serdemark.spec import ImportOptions

_SNIFFED_ROWS = 200
_TOTAL_LABEL = re.compile(r"\W*(grand |sub)?(totals?|sum)\W*", re.IGNORECASE)


class Table(NamedTuple):
    """The sampled rows, their cells as written in the file, and the total number of rows."""

    rows: list[Document]
    columns: dict[str, list[str]]
    total: int


def read(text: files.Text, options: ImportOptions, notes: list[str]) -> Table:
    """Return an object for each sampled row, with its cells parsed by column."""
    delimiter, rows = dialect.split(text, options)
    heading, data_rows = _split_header(rows, options.header_row)
    valid_rows = _validate(data_rows, heading, delimiter, notes) if heading.cells else data_rows
    if options.sample or text.length > MAX_PAYLOAD_BYTES:
        body, total, *_ = sampling.sample_rows(valid_rows, options.sample)
    else:
        total = len(body := list(valid_rows))
    if not body:
        raise _no_rows_error()
    if max(row.size for row in body) > MAX_PAYLOAD_BYTES:
        raise too_large_error()
    names = header.column_names(heading, body)
    if not heading.cells:
        body = list(_validate(body, Row(0, list(names.values())), delimiter, notes))
    notes.insert(0, header_note(heading.line, heading.cells, names))
    columns = {
        name: [row.cells[index] if index < len(row.cells) else "" for row in body]
        for index, name in names.items()
    }
    lines = [row.line for row in body]
    parsed = cells.parse_columns(columns, lines, delimiter, options, notes)
    inferred = {name: parsed[name] for name in parsed if name not in options.as_text}
    notes += cells.outlier_warnings(inferred, lines)
    if _TOTAL_LABEL.fullmatch(next(cell for cell in body[-1].cells if cell.strip())):
        notes.append(f"Warning: line {lines[-1]} looks like a total, and is measured as a row.")
    if comment := next(filter(header.is_comment, body), None):
        notes.append(f"Warning: line {comment.line} looks like a comment, but counts as a row.")
    documents = [
        Document(dict(zip(parsed, values, strict=True)), f"line {row.line}", row.size)
        for row, *values in zip(body, *parsed.values(), strict=True)
    ]
    return Table(documents, columns, total)


def _split_header(rows: Iterator[Row], header_row: int | None) -> tuple[Row, Iterator[Row]]:
    """Return the header, which has no cells if the table lacks one, and the rows below it."""
    if header_row == 0:
        return Row(0, []), rows
    head = list(islice(dropwhile(lambda row: row.line < (header_row or 0), rows), _SNIFFED_ROWS))
    if not head or header_row not in (None, head[0].line):
        raise _no_rows_error()
    heading = head[0] if header_row else header.find(head)
    return heading, chain(head[head.index(heading) + 1 :], rows)


def _no_rows_error() -> UserError:
    return UserError("it has no rows under a header. Give a table, or check --header-row.")


def _validate(rows: Iterable[Row], heading: Row, delimiter: str, notes: list[str]) -> Iterator[Row]:
    """Yield valid rows. Short ones are allowed, but a lone short last row means truncation."""
    width = max(index for index, name in enumerate(heading.cells, 1) if name.strip())
    row, first_short = heading, None
    for row in rows:
        if len(row.cells) > width and "".join(row.cells[width:]).strip():
            raise UserError(
                f"line {row.line}, column {width + 1}: the header on line {heading.line} names "
                f"only {width}. Quote any cell that holds {delimiter!r}, or give --delimiter or "
                "--header-row."
            )
        if row.cells == heading.cells:
            raise UserError(f"line {row.line} repeats the header. Remove it.")
        if len(row.cells) == 1 and width > 2:
            raise _short_row_error(row, width)
        if len(row.cells) < width:
            first_short = first_short or row
        yield row
    if first_short is row:
        raise _short_row_error(row, width)
    if first_short:
        notes.append(f"Short rows, such as line {first_short.line}, are padded with nulls.")


def _short_row_error(row: Row, width: int) -> UserError:
    return UserError(
        f"line {row.line}, column {len(row.cells) + 1}: the row ends, but the table has "
        f"{width} columns. Complete the row, or remove it."
    )
