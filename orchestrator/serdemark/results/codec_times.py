"""Pool the compression times of outputs that are nearly the same.

The driver runs the same codec for every library, so its time depends only on the bytes. Without
pooling, the noise between two timings of the same bytes would count as one library's saving.
"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from typing import TypeVar

from serdemark.iterables import group_by
from serdemark.results.measurements import Compressed, InKafka
from serdemark.results.result import Result

_MAX_SIZE_DIFFERENCE = 0.05
_Entry = TypeVar("_Entry", Compressed, InKafka)


def with_pooled_codec_times(rows: Sequence[Result]) -> list[Result]:
    """Give each row the median times of its format's outputs that have about the same size."""

    def group_key(row: Result) -> tuple[object, ...]:
        return row.id.scenario, row.library.format, row.operation

    groups = group_by((row for row in rows if row.compressed), group_key)

    def pooled(row: Result) -> Result:
        size = row.size_bytes or 0
        similar_rows = [
            other
            for other in groups[group_key(row)]
            if abs((other.size_bytes or 0) - size) <= _MAX_SIZE_DIFFERENCE * size
        ]
        return replace(
            row,
            compressed=_with_medians(row.compressed, [other.compressed for other in similar_rows]),
            in_kafka=_with_medians(row.in_kafka, [other.in_kafka for other in similar_rows]),
        )

    return [pooled(row) if row.compressed else row for row in rows]


def _with_medians(entries: Sequence[_Entry], pool: Sequence[Sequence[_Entry]]) -> list[_Entry]:
    """Replace each entry's times with the medians of the pool's entries that have its settings."""
    by_settings = group_by((entry for row_entries in pool for entry in row_entries), _settings)

    def with_medians(entry: _Entry) -> _Entry:
        timings = by_settings[_settings(entry)]
        return entry._replace(
            compress_ns=round(median(timing.compress_ns for timing in timings), 2),
            decompress_ns=round(median(timing.decompress_ns for timing in timings), 2),
        )

    return list(map(with_medians, entries))


def _settings(entry: Compressed | InKafka) -> tuple[str, int, bool]:
    has_header = isinstance(entry, InKafka) and entry.has_registry_header
    return entry.codec, entry.messages_per_batch, has_header
