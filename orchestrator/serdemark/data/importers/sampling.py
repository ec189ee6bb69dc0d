"""Sample messages or rows from a stream, in bounded memory."""

import heapq
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, Protocol, TypeVar

from serdemark.data.importers.limits import MAX_PAYLOAD_BYTES, SAMPLE_BYTES, SAMPLE_MESSAGES
from serdemark.spec import ImportOptions

MAX_SIZE_ERROR = 0.05
_MAX_ENLARGEMENT = 8


class _Sized(Protocol):
    @property
    def size(self) -> int: ...


_Item = TypeVar("_Item", bound=_Sized)


class Sample(NamedTuple, Generic[_Item]):
    """Items from the whole stream, in order. `size_error` compares their mean size with its mean.

    `stretches` has consecutive items for batches, if `items` is not the whole stream. `gaps` has
    the index of each of those that did not follow its predecessor.
    """

    items: list[_Item]
    total: int
    size_error: float
    stretches: Sequence[_Item] = ()
    gaps: tuple[int, ...] = ()


def sample_rows(rows: Iterable[_Item], max_count: int | None) -> Sample[_Item]:
    reservoir = _Reservoir[_Item](max_count)
    for row in rows:
        reservoir.add([row])
    return reservoir.sample()


def sample_messages(messages: Iterable[_Item], options: ImportOptions) -> Sample[_Item]:
    """Sample single messages, and stretches that are as long as the largest compression batch."""
    length = max(options.batch_sizes, default=1)
    singles = _Reservoir[_Item](options.sample)
    stretches = _Reservoir[_Item](options.sample and max(options.sample, length))
    stretch: list[_Item] = []
    size = 0
    for message in messages:
        singles.add([message])
        if len(stretch) == length or size + message.size > stretches.capacity_bytes:
            stretches.add(stretch)
            stretch, size = [], 0
        stretch.append(message)
        size += message.size
    sample = singles.sample()
    if len(sample.items) == sample.total or length == 1:
        return sample._replace(gaps=())
    # A short last stretch could not fill a batch.
    if len(stretch) == length or not stretches.total:
        stretches.add(stretch)
    consecutive = stretches.sample()
    return sample._replace(stretches=consecutive.items, gaps=consecutive.gaps)


@dataclass(order=True)
class _Chunk(Generic[_Item]):
    priority: float
    start: int
    size: int
    items: list[_Item] = field(compare=False)


class _Reservoir(Generic[_Item]):
    """Keeps a seeded random choice of chunks of consecutive items.

    A sample is small by default: one timing covers all items, and the noise filter needs short
    timings. Unless the user sets its length, more is kept in case it has to be enlarged.
    """

    def __init__(self, max_count: int | None) -> None:
        self.total = 0
        self._max_count = max_count or SAMPLE_MESSAGES
        self._max_bytes = MAX_PAYLOAD_BYTES if max_count else SAMPLE_BYTES
        self._max_factor = 1 if max_count else _MAX_ENLARGEMENT
        self.capacity_bytes = self._max_factor * self._max_bytes
        self._random = random.Random(0)
        self._heap: list[_Chunk[_Item]] = []
        self._min_priority = 0.0
        self._total_bytes = self._kept_count = self._kept_bytes = 0

    def add(self, items: list[_Item]) -> None:
        size = sum(item.size for item in items)
        if items and (priority := self._random.random()) >= self._min_priority:
            heapq.heappush(self._heap, _Chunk(priority, self.total, size, items))
            self._kept_count += len(items)
            self._kept_bytes += size
            self._shrink(self._max_factor)
        self.total += len(items)
        self._total_bytes += size

    def sample(self) -> Sample[_Item]:
        """Return the smallest sample whose mean size is near the stream's, or else the nearest."""
        samples: list[Sample[_Item]] = []
        factor = self._max_factor
        while factor:
            self._shrink(factor)
            samples.insert(0, self._kept())
            factor //= 2
        return min(samples, key=lambda sample: max(abs(sample.size_error), MAX_SIZE_ERROR))

    def _shrink(self, factor: int) -> None:
        max_count, max_bytes = factor * self._max_count, factor * self._max_bytes
        while self._heap[1:2] and (self._kept_count > max_count or self._kept_bytes > max_bytes):
            dropped = heapq.heappop(self._heap)
            self._min_priority = dropped.priority
            self._kept_count -= len(dropped.items)
            self._kept_bytes -= dropped.size

    def _kept(self) -> Sample[_Item]:
        items: list[_Item] = []
        gaps, end = [], 0
        for chunk in sorted(self._heap, key=lambda chunk: chunk.start):
            gaps += [len(items)] if items and chunk.start != end else []
            items += chunk.items
            end = chunk.start + len(chunk.items)
        expected_bytes = self._total_bytes * len(items) / max(self.total, 1)
        size_error = self._kept_bytes / expected_bytes - 1 if expected_bytes else 0.0
        return Sample(items, self.total, size_error, gaps=tuple(gaps))
