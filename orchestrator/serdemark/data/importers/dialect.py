"""Split a table's text into rows and cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from serdemark.data.importers import documents, files
from serdemark.data.importers.limits import MAX_BYTES, MAX_PAYLOAD_BYTES
from serdemark.errors import UserError
from serdemark.spec import ImportOptions

_DELIMITERS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]')
_MARKUP = re.compile(r"\s*(<[?!/\w]|---|- |[\w.-]+(:\s| ?=))")
_SNIFFED_LINES = 1000
_MOSTLY = 0.8


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def size(self) -> int:
        return sum(map(len, self.cells))


def split(text: files.Text, options: ImportOptions) -> tuple[str, Iterator[Row]]:
    """Return the delimiter, and the rows that are not blank."""
    csv.field_size_limit(MAX_BYTES)
    lines = _lines(text)
    head = list(islice(lines, _SNIFFED_LINES))
    if declared := _DECLARED.match(head[0]):
        head[0] = "\n"
    if options.delimiter:
        _check_delimiter(head, options.delimiter, options.header_row)
    elif options.header_row is None:
        _check_is_no_markup(head)
    delimiter = options.delimiter or (declared[1] if declared else _delimiter(head))
    start = "".join(head)
    is_spaced = start.count(f"{delimiter} ") > _MOSTLY * start.count(delimiter)

    def rows() -> Iterator[Row]:
        every = chain(head, lines)
        reader = csv.reader(every, delimiter=delimiter, strict=True, skipinitialspace=is_spaced)
        line = 1
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield Row(line, cells)
                line = reader.line_num + 1
        except csv.Error as error:
            raise _bad_quote(text, line, delimiter) from error

    return delimiter, rows()


def _lines(text: files.Text) -> Iterator[str]:
    for line in text.open():
        if len(line) > MAX_PAYLOAD_BYTES:
            raise documents.too_large()
        yield line


def _bad_quote(text: files.Text, line: int, delimiter: str) -> UserError:
    mark = re.escape(delimiter)
    cell = rf' *"(?:[^"\r\n]|"")*+"|(?!")[^{mark}\r\n]*'
    good = re.match(rf"(?:(?:{cell}){mark})*", next(islice(text.open(), line - 1, None)))
    return UserError(
        f"line {line}, column {good.end() + 1 if good else 1}: this quoted cell does not end at a "
        'delimiter. Close it and write a quote inside it as "", or check --delimiter.'
    )


def _merit(head: list[str], delimiter: str) -> tuple[int, bool, int]:
    """Count the rows that it gives one width. A tab wins a tie, and then the wider table."""
    widths = Counter(len(row) for row in csv.reader(head, delimiter=delimiter) if len(row) > 1)
    width, count = widths.most_common(1)[0] if widths else (1, 0)
    return count, delimiter == "\t" and count > 0, width


def _delimiter(head: list[str]) -> str:
    best = max(_DELIMITERS, key=lambda delimiter: _merit(head, delimiter))
    return best if _merit(head, best)[0] > 1 else ","


def _check_delimiter(head: list[str], told: str, header_row: int | None) -> None:
    """Refuse one that another fits better, unless the user names a header that lacks the other."""
    found = _delimiter(head)
    is_ruled_out = header_row and found not in "".join(head[header_row - 1 : header_row])
    if _merit(head, found)[0] > max(1, _merit(head, told)[0]) and not is_ruled_out:
        raise UserError(
            f"its rows are split by {found!r}, not by {told!r}. Leave --delimiter out. If "
            f"{found!r} is only a part of the cells, give --header-row too."
        )


def _check_is_no_markup(head: list[str]) -> None:
    marked = [bool(_MARKUP.match(line)) for line in head if line.strip()[:1] not in ("", "#")]
    if marked and marked[0] and sum(marked) > _MOSTLY * len(marked):
        raise UserError(
            f"it looks like XML, YAML or a file of settings. Save it as {files.FORMATS}. If it "
            "is a table, give --header-row."
        )
