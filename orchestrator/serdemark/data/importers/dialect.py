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
_SEP_DIRECTIVE = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]')
_MARKUP = re.compile(r"\s*(<[?!/\w]|---|- |[\w.-]+(:\s| ?=))")
_SNIFFED_LINES = 1000
_MAJORITY = 0.8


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
    if directive := _SEP_DIRECTIVE.match(head[0]):
        head[0] = "\n"
    if options.delimiter:
        _check_delimiter(head, options.delimiter, options.header_row)
    elif options.header_row is None:
        _reject_markup(head)
    delimiter = options.delimiter or (directive[1] if directive else _detect_delimiter(head))
    head_text = "".join(head)
    is_spaced = head_text.count(f"{delimiter} ") > _MAJORITY * head_text.count(delimiter)

    def rows() -> Iterator[Row]:
        all_lines = chain(head, lines)
        reader = csv.reader(all_lines, delimiter=delimiter, strict=True, skipinitialspace=is_spaced)
        line = 1
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield Row(line, cells)
                line = reader.line_num + 1
        except csv.Error as error:
            raise _bad_quote_error(text, line, delimiter) from error

    return delimiter, rows()


def _lines(text: files.Text) -> Iterator[str]:
    for line in text.open():
        if len(line) > MAX_PAYLOAD_BYTES:
            raise documents.too_large_error()
        yield line


def _bad_quote_error(text: files.Text, line: int, delimiter: str) -> UserError:
    separator = re.escape(delimiter)
    cell = rf' *"(?:[^"\r\n]|"")*+"|(?!")[^{separator}\r\n]*'
    row = next(islice(text.open(), line - 1, None))
    valid = re.match(rf"(?:(?:{cell}){separator})*", row)
    return UserError(
        f"line {line}, column {valid.end() + 1 if valid else 1}: this quoted cell does not end at "
        'a delimiter. Close it and write a quote inside it as "", or check --delimiter. The file '
        "is read as a table. If it holds JSON, remove the text before each value."
    )


def _score(head: list[str], delimiter: str) -> tuple[int, bool, int]:
    """Score a delimiter by its rows of equal width. Ties go to a tab, then the wider table."""
    widths = Counter(len(row) for row in csv.reader(head, delimiter=delimiter) if len(row) > 1)
    width, count = widths.most_common(1)[0] if widths else (1, 0)
    return count, delimiter == "\t" and count > 0, width


def _detect_delimiter(head: list[str]) -> str:
    best = max(_DELIMITERS, key=lambda delimiter: _score(head, delimiter))
    return best if _score(head, best)[0] > 1 else ","


def _check_delimiter(head: list[str], explicit: str, header_row: int | None) -> None:
    """Reject a delimiter if another scores higher, unless `header_row` lacks that other."""
    detected = _detect_delimiter(head)
    is_ruled_out = header_row and detected not in "".join(head[header_row - 1 : header_row])
    if _score(head, detected)[0] > max(1, _score(head, explicit)[0]) and not is_ruled_out:
        raise UserError(
            f"its rows are split by {detected!r}, not by {explicit!r}. Leave --delimiter out. If "
            f"{detected!r} is only a part of the cells, give --header-row too."
        )


def _reject_markup(head: list[str]) -> None:
    is_markup = [bool(_MARKUP.match(line)) for line in head if line.strip()[:1] not in ("", "#")]
    if is_markup and is_markup[0] and sum(is_markup) > _MAJORITY * len(is_markup):
        raise UserError(
            f"it looks like XML, YAML or a file of settings. Save it as {files.FORMATS}. If it "
            "is a table, give --header-row."
        )
