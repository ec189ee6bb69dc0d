"""Lay out rows of text as a table, for a terminal or as Markdown."""

import re
from collections.abc import Sequence

from serdemark.text import printable

Rows = Sequence[Sequence[str]]


def plain(header: Sequence[str], rows: Rows, left: Sequence[int] = (0,)) -> str:
    """Align to the right all columns but those in `left`, and leave out the empty ones."""
    header, rows = list(map(printable, header)), [list(map(printable, row)) for row in rows]
    columns = [at for at in range(len(header)) if any(row[at] for row in rows)]
    widths = {at: max(len(row[at]) for row in (header, *rows)) for at in columns}
    return "\n".join(
        "  ".join(
            row[at].ljust(widths[at]) if at in left else row[at].rjust(widths[at]) for at in columns
        ).rstrip()
        for row in (header, *rows)
    )


def markdown(header: Sequence[str], rows: Rows, left: Sequence[int] = (0,)) -> str:
    """The cells are Markdown already: pass text through `escape`."""
    rule = ["---" if at in left else "--:" for at in range(len(header))]
    return "\n".join(map(markdown_row, (header, rule, *rows)))


def markdown_row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def escape(text: str) -> str:
    return re.sub(
        r"([\\`*\[\]<>|$&~]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", printable(" ".join(text.split()))
    )
