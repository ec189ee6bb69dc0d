"""Sample messages or rows from a stream, in bounded memory."""

import heapq
import random
from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple, Protocol, TypeVar

from serdemark.data.importers.limits import MAX_PAYLOAD_BYTES, SAMPLE_BYTES, SAMPLE_MESSAGES
from serdemark.spec import ImportOptions


class _Sized(Protocol):
    @property
    def size(self) -> int: ...


_Item = TypeVar("_Item", bound=_Sized)


class Sample(NamedTuple, Generic[_Item]):
    """Sampled items. `gaps` has the index of each that did not follow its predecessor."""

    items: list[_Item]
    total: int
    gaps: tuple[int, ...] = ()


def sample_messages(messages: Iterable[_Item], options: ImportOptions) -> Sample[_Item]:
    """Sample in chunks of consecutive messages, as long as the largest compression batch."""
    return sample(messages, options.sample, max(options.batch_sizes, default=1))


def sample(items: Iterable[_Item], max_count: int | None, chunk_length: int = 1) -> Sample[_Item]:
    """Return a seeded random sample of chunks of consecutive items, in their original order.

    It is small by default: one timing covers all items, and the noise filter needs short timings.
    """
    max_bytes = MAX_PAYLOAD_BYTES if max_count else SAMPLE_BYTES
    max_count = max_count or max(SAMPLE_MESSAGES, chunk_length)
    rng, min_priority = random.Random(0), 0.0
    heap: list[tuple[float, int, list[_Item]]] = []
    size = count = total = 0
    for chunk in _chunks(items, min(chunk_length, max_count), max_bytes):
        if (priority := rng.random()) >= min_priority:
            heapq.heappush(heap, (priority, total, chunk))
            size, count = size + _size(chunk), count + len(chunk)
        total += len(chunk)
        while len(heap) > 1 and (count > max_count or size > max_bytes):
            min_priority, _, dropped = heapq.heappop(heap)
            size, count = size - _size(dropped), count - len(dropped)
    sampled: list[_Item] = []
    gaps, end = [], 0
    for _, start, chunk in sorted(heap, key=lambda entry: entry[1]):
        gaps += [len(sampled)] if sampled and start != end else []
        sampled += chunk
        end = start + len(chunk)
    return Sample(sampled, total, tuple(gaps))


def _chunks(items: Iterable[_Item], length: int, max_bytes: int) -> Iterator[list[_Item]]:
    chunk: list[_Item] = []
    size = 0
    for item in items:
        if len(chunk) == length or (chunk and size + item.size > max_bytes):
            yield chunk
            chunk, size = [], 0
        chunk.append(item)
        size += item.size
    if chunk:
        yield chunk


def _size(items: Iterable[_Sized]) -> int:
    return sum(item.size for item in items)
