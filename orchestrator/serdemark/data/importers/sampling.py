"""Choose some of many messages or rows, without holding them all."""

import heapq
import random
from collections.abc import Iterable
from typing import Protocol, TypeVar

from serdemark.data.importers.limits import MOST_PAYLOAD_BYTES, SAMPLE_BYTES, SAMPLE_MESSAGES


class _Sized(Protocol):
    @property
    def size(self) -> int: ...


_Item = TypeVar("_Item", bound=_Sized)


def sample(items: Iterable[_Item], most: int | None) -> tuple[list[_Item], int]:
    """Return a seeded random choice of the items, in their order, and the count of all.

    A sample is a pass over the items, and the noise filter cannot vouch for a long one.
    """
    room = MOST_PAYLOAD_BYTES if most else SAMPLE_BYTES
    lots, bar = random.Random(0), 0.0
    kept: list[tuple[float, int, _Item]] = []
    size = count = 0
    for count, item in enumerate(items, 1):
        if (lot := lots.random()) >= bar:
            heapq.heappush(kept, (lot, count, item))
            size += item.size
        while len(kept) > (most or SAMPLE_MESSAGES) or (size > room and len(kept) > 1):
            bar, _, dropped = heapq.heappop(kept)
            size -= dropped.size
    return [item for _, _, item in sorted(kept, key=lambda entry: entry[1])], count
