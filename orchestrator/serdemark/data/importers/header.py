"""Find a table's header among its first rows, and name its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from serdemark.data.importers.cells import is_number_or_date
from serdemark.data.importers.dialect import Row
from serdemark.data.importers.limits import MAX_RECORD_FIELDS
from serdemark.errors import UserError

_COMMENT = re.compile(r"#(#|.*\s)")


def is_comment(row: Row) -> bool:
    """Whether a row is a comment. A cell such as `#id` or `#ff0000` is a name or a value."""
    return bool(_COMMENT.match(row.cells[0])) or row.cells == ["#"]


def find(head: Sequence[Row]) -> Row:
    """Return the first row that is nearly as full as the fullest, which skips any title."""
    comments = list(takewhile(is_comment, head))
    rows = head[len(comments) :] or head
    max_filled = max(map(_filled_cells, rows))
    min_filled = max_filled if max_filled <= 2 else max(max_filled // 2 + 1, max_filled - 2)
    index = head.index(next(row for row in rows if _filled_cells(row) >= min_filled))
    header, below = head[index], head[index + 1 :]
    is_clearly_header = not _has_data([header]) and _has_data(below)
    if index and not is_clearly_header and _could_be_header(above := head[index - 1], header):
        if is_comment(above) and not _has_data([header]):
            raise UserError(
                f"line {above.line} may be a comment or the header. Give --header-row "
                f"{header.line} if it is a comment, or else --header-row {above.line}."
            )
        header, below = above, head[index:]
    pairs = zip(header.cells, below[0].cells if below else [], strict=False)
    if name := next((pair[0] for pair in pairs if all(map(is_number_or_date, pair))), None):
        raise UserError(
            f"line {header.line} may be data and not a header, since it holds {name!r}. Give "
            f"--header-row {header.line} if it is the header, or --header-row 0 if there is none."
        )
    return header


def column_names(header: Row, body: Sequence[Row]) -> dict[int, str]:
    """Map each column's index to its name, skipping columns with no name and no values."""
    width = max(len(row.cells) for row in body)
    titles = header.cells or [f"column{index + 1}" for index in range(width)]
    names = {
        index: name.strip() or f"column{index + 1}"
        for index, name in enumerate(titles)
        if name.strip() or any("".join(row.cells[index : index + 1]).strip() for row in body)
    }
    if len(names) > MAX_RECORD_FIELDS:
        raise UserError(f"it has over {MAX_RECORD_FIELDS:,} columns, the limit. Remove some.")
    [(name, count)] = Counter(names.values()).most_common(1)
    if count > 1:
        raise UserError(f"line {header.line}: two columns are named {name!r}. Rename one.")
    return names


def _filled_cells(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _has_data(rows: Sequence[Row]) -> bool:
    return any(is_number_or_date(cell) for row in rows for cell in row.cells)


def _could_be_header(above: Row, row: Row) -> bool:
    """Whether `above` could name the columns. The first may be blank, like pandas' index."""
    return len(above.cells) == len(row.cells) and all(map(str.strip, above.cells[1:]))
