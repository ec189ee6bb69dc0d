"""Choose some of many messages or rows, without holding them all."""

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
    """`gaps` has the index of each kept item that did not follow the one before it in the file."""

    kept: list[_Item]
    total: int
    gaps: tuple[int, ...] = ()


def of_messages(messages: Iterable[_Item], options: ImportOptions) -> Sample[_Item]:
    """Keep together as many consecutive messages as the largest batch to compress holds."""
    return sample(messages, options.sample, max(options.batch_sizes, default=1))


def sample(items: Iterable[_Item], most: int | None, together: int = 1) -> Sample[_Item]:
    """Return a seeded random choice of stretches of `together` consecutive items, in their order.

    A sample is a pass over the items, and the noise filter cannot vouch for a long one.
    """
    room = MAX_PAYLOAD_BYTES if most else SAMPLE_BYTES
    most = most or max(SAMPLE_MESSAGES, together)
    lots, bar = random.Random(0), 0.0
    kept: list[tuple[float, int, list[_Item]]] = []
    size = count = total = 0
    for stretch in _stretches(items, min(together, most), room):
        if (lot := lots.random()) >= bar:
            heapq.heappush(kept, (lot, total, stretch))
            size, count = size + _size(stretch), count + len(stretch)
        total += len(stretch)
        while len(kept) > 1 and (count > most or size > room):
            bar, _, dropped = heapq.heappop(kept)
            size, count = size - _size(dropped), count - len(dropped)
    chosen: list[_Item] = []
    gaps, end = [], 0
    for _, start, stretch in sorted(kept, key=lambda entry: entry[1]):
        gaps += [len(chosen)] if chosen and start != end else []
        chosen += stretch
        end = start + len(stretch)
    return Sample(chosen, total, tuple(gaps))


def _stretches(items: Iterable[_Item], length: int, room: int) -> Iterator[list[_Item]]:
    stretch: list[_Item] = []
    size = 0
    for item in items:
        if len(stretch) == length or (stretch and size + item.size > room):
            yield stretch
            stretch, size = [], 0
        stretch.append(item)
        size += item.size
    if stretch:
        yield stretch


def _size(items: Iterable[_Sized]) -> int:
    return sum(item.size for item in items)
