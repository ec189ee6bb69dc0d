"""Find the table in a CSV or TSV file: its delimiter, its header and its rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from serdemark.data.importers import cells, documents, files
from serdemark.data.importers.limits import MOST_PAYLOAD_BYTES, MOST_RECORD_FIELDS
from serdemark.errors import UserError
from serdemark.spec import ImportOptions

_DELIMITERS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])')
_TOTAL = re.compile(r"\W*(grand |sub)?(totals?|sum)\W*", re.IGNORECASE)
_SNIFFED_ROWS = 200


class _Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


def read(text: str, options: ImportOptions, notes: list[str]) -> list[documents.Document]:
    """Return an object for each row, with its cells typed by column."""
    if len(text) > MOST_PAYLOAD_BYTES:
        raise documents.too_large()
    if "\0" in text:
        raise UserError(
            f"{files.position(text, text.index(chr(0)))}: this is not text. Give JSON, "
            "JSON Lines, CSV, TSV or Avro, or name the file's encoding with --encoding."
        )
    declared = _DECLARED.match(text)
    text = text[declared.end() :] if declared else text
    delimiter = options.delimiter or (declared[1] if declared else _delimiter(text))
    rows = list(_rows(text, delimiter))
    header, body = _split(rows, options.header_row, notes)
    names = _names(header, body, delimiter)
    _check_short_rows(body, len(names), notes)
    columns = {
        name: [row.cells[place] if place < len(row.cells) else "" for row in body]
        for place, name in names.items()
    }
    lines = [row.line for row in body]
    typed = cells.typed(columns, lines, delimiter, options)
    notes += cells.strays({n: own for n, own in typed.items() if n not in options.as_text}, lines)
    if _TOTAL.fullmatch(next(cell for cell in body[-1].cells if cell.strip())):
        notes.append(f"Warning: line {lines[-1]} looks like a total, and is measured as a row.")
    values: list[dict[str, Any]] = [
        dict(zip(typed, row, strict=True)) for row in zip(*typed.values(), strict=True)
    ]
    return [
        documents.Document(value, f"line {row.line}", sum(map(len, row.cells)))
        for value, row in zip(values, body, strict=True)
    ]


def _rows(text: str, delimiter: str) -> Iterator[_Row]:
    """Yield the rows that are not blank. A space after every delimiter is no part of a cell."""
    csv.field_size_limit(MOST_PAYLOAD_BYTES)
    is_spaced = text.count(f"{delimiter} ") > 0.8 * text.count(delimiter)
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=is_spaced)
    line = 1
    try:
        for row in reader:
            if any(cell.strip() for cell in row):
                yield _Row(line, row)
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"line {line}, column {_bad_quote(text, line, delimiter)}: this quoted cell does not "
            'end at a delimiter. Close it, and write a quote inside it as "".'
        ) from error


def _bad_quote(text: str, line: int, delimiter: str) -> int:
    rest = "".join(islice(io.StringIO(text, newline=""), line - 1, None))
    mark = re.escape(delimiter)
    good = re.match(rf'(?:(?: *"(?:[^"\r\n]|"")*+"|(?!")[^{mark}\r\n]*){mark})*', rest)
    return good.end() + 1 if good else 1


def _delimiter(text: str) -> str:
    """Choose the one that gives the most rows one width. A comma may be a decimal mark."""

    def merit(delimiter: str) -> tuple[int, bool, int]:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        widths = Counter(len(row) for row in islice(reader, _SNIFFED_ROWS) if len(row) > 1)
        width, count = widths.most_common(1)[0] if widths else (1, 0)
        return count, delimiter == "\t" and count > 0, width

    csv.field_size_limit(MOST_PAYLOAD_BYTES)
    best = max(_DELIMITERS, key=merit)
    return best if merit(best)[0] > 1 else ","


def _split(rows: list[_Row], header_row: int | None, notes: list[str]) -> tuple[_Row, list[_Row]]:
    """The header is the first row that is about as full as any, so a title above it is left out."""
    if header_row == 0:
        width = max((len(row.cells) for row in rows), default=0)
        header = _Row(0, [f"column{number}" for number in range(1, width + 1)])
    else:
        most = max((row.filled for row in rows[:_SNIFFED_ROWS]), default=0)
        least = most if most <= 2 else max(most // 2 + 1, most - 2)
        candidates = (
            row for row in rows if (row.line == header_row if header_row else row.filled >= least)
        )
        header = next(candidates, _Row(len(rows) + (header_row or 0), []))
    body = [row for row in rows if row.line > header.line]
    if not body or not header.cells:
        raise UserError("it has no rows under a header. Give a table, or check --header-row.")
    if header_row is None:
        _check_is_header(header, body[0])
        if header is not rows[0]:
            notes.append(f"The header is on line {header.line}; see --header-row.")
    return header, body


def _check_is_header(header: _Row, first: _Row) -> None:
    pairs = zip(header.cells, first.cells, strict=False)
    if name := next((pair[0] for pair in pairs if all(map(cells.is_data, pair))), None):
        raise UserError(
            f"line {header.line} may be data and not a header, since it holds {name!r}. Give "
            f"--header-row {header.line} if it is the header, or --header-row 0 if there is none."
        )


def _names(header: _Row, body: list[_Row], delimiter: str) -> dict[int, str]:
    """Name each column by its place, but for those with neither a name nor a value."""
    used = {place for row in body for place, cell in enumerate(row.cells) if cell.strip()}
    last = max(place for place, name in enumerate(header.cells) if name.strip())
    if long := next((row for row in body if "".join(row.cells[last + 1 :]).strip()), None):
        raise UserError(
            f"line {long.line}, column {last + 2}: the header on line {header.line} names only "
            f"{last + 1}. Quote any cell that holds {delimiter!r}, or give --delimiter or "
            "--header-row."
        )
    names = {
        place: name.strip() or f"column{place + 1}"
        for place, name in enumerate(header.cells)
        if name.strip() or place in used
    }
    if len(names) > MOST_RECORD_FIELDS:
        raise UserError(f"it has over {MOST_RECORD_FIELDS:,} columns, the limit. Remove some.")
    [(name, count)] = Counter(names.values()).most_common(1)
    if count > 1:
        raise UserError(f"line {header.line}: two columns are named {name!r}. Rename one.")
    if again := next((row for row in body if row.cells == header.cells), None):
        raise UserError(f"line {again.line} repeats the header. Remove it.")
    return names


def _check_short_rows(body: list[_Row], width: int, notes: list[str]) -> None:
    """Some programs leave out a row's empty last cells. A last row that ends early was cut off."""
    short = [row for row in body if len(row.cells) < width]
    lone = [row for row in short if len(row.cells) == 1 and width > 2]
    if lone or short == body[-1:]:
        row = (lone or short)[0]
        raise UserError(
            f"line {row.line}, column {len(row.cells) + 1}: the row ends, but the header has "
            f"{width} columns. Complete the row, or remove it."
        )
    if short:
        notes.append(f"Rows that end early, as line {short[0].line} does, were filled with nulls.")
