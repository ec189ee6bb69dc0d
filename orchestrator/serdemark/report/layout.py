"""Format rows of text as a table, for a terminal or as Markdown."""

import re
import sys
from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from serdemark.text import printable

Rows = Sequence[Sequence[str]]
_MARKDOWN_SYNTAX = re.compile(r"([\\`*\[\]<>|$&~]|(?<![^\W_])_|_(?![^\W_]))")


def plain(header: Sequence[str], rows: Rows, left: Sequence[int] = (0,)) -> str:
    """Return an aligned table without its empty columns. Those not in `left` align right."""
    columns = [index for index in range(len(header)) if any(row[index] for row in rows)]
    table = Table(box=None, pad_edge=False)
    for index in columns:
        title = Text(printable(header[index]))
        table.add_column(title, justify="left" if index in left else "right")
    for row in rows:
        table.add_row(*(Text(printable(row[index])) for index in columns))
    lines = Console(width=sys.maxsize).render_lines(table, pad=False)
    return "\n".join("".join(segment.text for segment in line).rstrip() for line in lines)


def markdown(header: Sequence[str], rows: Rows, left: Sequence[int] = (0,)) -> str:
    """Return a Markdown table. The cells must already be Markdown; see `escape`."""
    rule = ["---" if index in left else "--:" for index in range(len(header))]
    return "\n".join(map(markdown_row, (header, rule, *rows)))


def markdown_row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def escape(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\1", printable(" ".join(text.split())))
