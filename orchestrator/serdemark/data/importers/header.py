"""Find a table's header among its first rows, and name its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from serdemark.data.importers.cells import is_data
from serdemark.data.importers.dialect import Row
from serdemark.data.importers.limits import MAX_RECORD_FIELDS
from serdemark.errors import UserError

_COMMENT = re.compile(r"#(#|.*\s)")


def is_comment(row: Row) -> bool:
    """A word such as `#id` or `#ff0000` is a name or a value."""
    return bool(_COMMENT.match(row.cells[0])) or row.cells == ["#"]


def find(head: Sequence[Row]) -> Row:
    """Return the first row that is about as full as any, which leaves out a title above it."""
    comments = list(takewhile(is_comment, head))
    rows = head[len(comments) :] or head
    most = max(map(_filled, rows))
    least = most if most <= 2 else max(most // 2 + 1, most - 2)
    place = next(at for at, row in enumerate(head) if row in rows and _filled(row) >= least)
    header, below = head[place], head[place + 1 :]
    is_plainly_header = not _has_data([header]) and _has_data(below)
    if place and not is_plainly_header and _could_name(above := head[place - 1], header):
        if is_comment(above) and not _has_data([header]):
            raise UserError(
                f"line {above.line} may be a comment or the header. Give --header-row "
                f"{header.line} if it is a comment, or else --header-row {above.line}."
            )
        header, below = above, head[place:]
    pairs = zip(header.cells, below[0].cells if below else [], strict=False)
    if name := next((pair[0] for pair in pairs if all(map(is_data, pair))), None):
        raise UserError(
            f"line {header.line} may be data and not a header, since it holds {name!r}. Give "
            f"--header-row {header.line} if it is the header, or --header-row 0 if there is none."
        )
    return header


def names(header: Row, body: Sequence[Row]) -> dict[int, str]:
    """Name each column by its place, but for those with neither a name nor a value."""
    given = header.cells or [f"column{at + 1}" for at in range(max(len(r.cells) for r in body))]
    found = {
        place: name.strip() or f"column{place + 1}"
        for place, name in enumerate(given)
        if name.strip() or any("".join(row.cells[place : place + 1]).strip() for row in body)
    }
    if len(found) > MAX_RECORD_FIELDS:
        raise UserError(f"it has over {MAX_RECORD_FIELDS:,} columns, the limit. Remove some.")
    [(name, count)] = Counter(found.values()).most_common(1)
    if count > 1:
        raise UserError(f"line {header.line}: two columns are named {name!r}. Rename one.")
    return found


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _has_data(rows: Sequence[Row]) -> bool:
    return any(is_data(cell) for row in rows for cell in row.cells)


def _could_name(above: Row, row: Row) -> bool:
    """NumPy writes its header as a comment, and pandas leaves its index column with no name."""
    return len(above.cells) == len(row.cells) and all(map(str.strip, above.cells[1:]))
