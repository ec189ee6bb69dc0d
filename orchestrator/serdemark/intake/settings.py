"""The flags that settle how a file is read, and the limits on what it may hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

MEGABYTE = 1_000_000
MOST_BYTES = 500 * MEGABYTE
MOST_PAYLOAD_BYTES = 50 * MEGABYTE
MOST_DEPTH = 100
MOST_RECORD_FIELDS = 500
MOST_FIELDS = 5_000
SAMPLE_MESSAGES = 1_000
SAMPLE_BYTES = 2 * MEGABYTE

DateOrder = Literal["day-first", "month-first"]
Decimal = Literal["point", "comma"]


@dataclass(frozen=True)
class Settings:
    """What is None is told from the file, unless that would be a guess."""

    schema: Path | None = None
    root: str | None = None
    as_text: Sequence[str] = ()
    sample: int | None = None
    encoding: str | None = None
    delimiter: str | None = None
    header_row: int | None = None
    decimal: Decimal | None = None
    date_order: DateOrder | None = None
