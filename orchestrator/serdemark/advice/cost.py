"""The cost of a writer and a reader at a given message rate."""

import re
from typing import NamedTuple

from serdemark.advice.recommendation import Pair
from serdemark.errors import UserError

SECONDS_PER_DAY = 86_400
_PERIODS = {"s": 1, "min": 60, "h": 3_600, "day": SECONDS_PER_DAY}
_FACTORS = {"": 1, "k": 1_000, "M": 1_000_000}
_RATE = re.compile(rf"(\d{{1,12}}(?:\.\d+)?)([kM]?)(?:/({'|'.join(_PERIODS)}))?")


class Cost(NamedTuple):
    """One thread's speed, scaled to a rate. Compression is zstd on the largest measured batches."""

    writer_cores: float
    reader_cores: float
    bytes_per_second: float
    bytes_per_day: float
    compressed_bytes_per_day: float | None

    @property
    def cores(self) -> float:
        return self.writer_cores + self.reader_cores


def parse_rate(text: str) -> float:
    """Parse a rate such as `50000/s` or `2M/h` into messages per second."""
    match = _RATE.fullmatch(text.strip())
    if not match or not float(match[1]):
        raise UserError(
            f"--rate {text} is not a rate above zero. Write it as in 50000/s, 50k/s, 2M/min, "
            "2M/h or 2M/day."
        )
    return float(match[1]) * _FACTORS[match[2]] / _PERIODS[match[3] or "s"]


def cost_of(pair: Pair, rate: float) -> Cost:
    batched = pair.writer.first.in_batches
    return Cost(
        rate * pair.write_ns / 1e9,
        rate * pair.read_ns / 1e9,
        rate * pair.size_bytes,
        rate * pair.size_bytes * SECONDS_PER_DAY,
        rate * batched.bytes_per_message * SECONDS_PER_DAY if batched else None,
    )
