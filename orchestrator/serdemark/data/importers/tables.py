"""Read a CSV or TSV file: all of its rows, or a sample of them."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice
from typing import NamedTuple

from serdemark.data.importers import cells, dialect, files, header, notes, sampling
from serdemark.data.importers.dialect import Row
from serdemark.data.importers.documents import Document, too_large
from serdemark.data.importers.limits import MAX_PAYLOAD_BYTES
from serdemark.errors import UserError
from serdemark.spec import ImportOptions

_SNIFFED_ROWS = 200
_TOTAL = re.compile(r"\W*(grand |sub)?(totals?|sum)\W*", re.IGNORECASE)


class Table(NamedTuple):
    """The rows that were taken, their cells as the file spells them, and the count of all rows."""

    rows: list[Document]
    columns: dict[str, list[str]]
    total: int


def read(text: files.Text, options: ImportOptions, said: list[str]) -> Table:
    """Return an object for each row that a run takes, with its cells typed by column."""
    delimiter, rows = dialect.split(text, options)
    top, rest = _split(rows, options.header_row)
    checked = _checked(rest, top, delimiter, said) if top.cells else rest
    if options.sample or text.length > MAX_PAYLOAD_BYTES:
        body, total, _ = sampling.sample(checked, options.sample)
    else:
        total = len(body := list(checked))
    if not body:
        raise _no_rows()
    if max(row.size for row in body) > MAX_PAYLOAD_BYTES:
        raise too_large()
    names = header.names(top, body)
    if not top.cells:
        body = list(_checked(body, Row(0, list(names.values())), delimiter, said))
    said.insert(0, notes.header(top.line, top.cells, names))
    columns = {
        name: [row.cells[place] if place < len(row.cells) else "" for row in body]
        for place, name in names.items()
    }
    lines = [row.line for row in body]
    typed = cells.typed(columns, lines, delimiter, options, said)
    said += cells.strays({n: own for n, own in typed.items() if n not in options.as_text}, lines)
    if _TOTAL.fullmatch(next(cell for cell in body[-1].cells if cell.strip())):
        said.append(f"Warning: line {lines[-1]} looks like a total, and is measured as a row.")
    if comment := next(filter(header.is_comment, body), None):
        said.append(f"Warning: line {comment.line} looks like a comment, and is measured as a row.")
    documents = [
        Document(dict(zip(typed, values, strict=True)), f"line {row.line}", row.size)
        for row, *values in zip(body, *typed.values(), strict=True)
    ]
    return Table(documents, columns, total)


def _split(rows: Iterator[Row], header_row: int | None) -> tuple[Row, Iterator[Row]]:
    """Return the header, which has no cells in a table without one, and the rows under it."""
    if header_row == 0:
        return Row(0, []), rows
    head = list(islice(dropwhile(lambda row: row.line < (header_row or 0), rows), _SNIFFED_ROWS))
    if not head or header_row not in (None, head[0].line):
        raise _no_rows()
    top = head[0] if header_row else header.find(head)
    return top, chain(head[head.index(top) + 1 :], rows)


def _no_rows() -> UserError:
    return UserError("it has no rows under a header. Give a table, or check --header-row.")


def _checked(rows: Iterable[Row], top: Row, delimiter: str, said: list[str]) -> Iterator[Row]:
    """Some programs leave out a row's empty last cells. A last row that ends early was cut off."""
    width = max(place for place, name in enumerate(top.cells, 1) if name.strip())
    row, first_short = top, None
    for row in rows:
        if len(row.cells) > width and "".join(row.cells[width:]).strip():
            raise UserError(
                f"line {row.line}, column {width + 1}: the header on line {top.line} names only "
                f"{width}. Quote any cell that holds {delimiter!r}, or give --delimiter or "
                "--header-row."
            )
        if row.cells == top.cells:
            raise UserError(f"line {row.line} repeats the header. Remove it.")
        if len(row.cells) == 1 and width > 2:
            raise _ends_early(row, width)
        if len(row.cells) < width:
            first_short = first_short or row
        yield row
    if first_short is row:
        raise _ends_early(row, width)
    if first_short:
        said.append(f"Rows that end early, as line {first_short.line} does, are filled with nulls.")


def _ends_early(row: Row, width: int) -> UserError:
    return UserError(
        f"line {row.line}, column {len(row.cells) + 1}: the row ends, but the table has "
        f"{width} columns. Complete the row, or remove it."
    )
