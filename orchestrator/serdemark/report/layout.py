"""Format rows of text as a table, for a terminal or as Markdown."""

import re
from collections.abc import Sequence

from serdemark.text import printable

Rows = Sequence[Sequence[str]]


def plain(header: Sequence[str], rows: Rows, left: Sequence[int] = (0,)) -> str:
    """Return an aligned table without its empty columns. Those not in `left` align right."""
    header, rows = list(map(printable, header)), [list(map(printable, row)) for row in rows]
    columns = [index for index in range(len(header)) if any(row[index] for row in rows)]
    widths = {index: max(len(row[index]) for row in (header, *rows)) for index in columns}
    return "\n".join(
        "  ".join(
            row[index].ljust(widths[index]) if index in left else row[index].rjust(widths[index])
            for index in columns
        ).rstrip()
        for row in (header, *rows)
    )


def markdown(header: Sequence[str], rows: Rows, left: Sequence[int] = (0,)) -> str:
    """Return a Markdown table. The cells must already be Markdown; see `escape`."""
    rule = ["---" if index in left else "--:" for index in range(len(header))]
    return "\n".join(map(markdown_row, (header, rule, *rows)))


def markdown_row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def escape(text: str) -> str:
    return re.sub(
        r"([\\`*\[\]<>|$&~]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", printable(" ".join(text.split()))
    )
