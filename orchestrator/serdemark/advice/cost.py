"""What a writer and a reader cost at some rate of messages."""

import re
from typing import NamedTuple

from serdemark.advice.recommendation import Pair
from serdemark.errors import UserError

SECONDS_A_DAY = 86_400
_PERIODS = {"s": 1, "min": 60, "h": 3_600, "day": SECONDS_A_DAY}
_FACTORS = {"": 1, "k": 1_000, "M": 1_000_000}
_RATE = re.compile(rf"(\d{{1,12}}(?:\.\d+)?)([kM]?)(?:/({'|'.join(_PERIODS)}))?")


class Cost(NamedTuple):
    """One thread's speed, scaled. The last is with zstd in the largest batches, if measured."""

    writer_cores: float
    reader_cores: float
    bytes_per_second: float
    bytes_per_day: float
    compressed_bytes_per_day: float | None

    @property
    def cores(self) -> float:
        return self.writer_cores + self.reader_cores


def parse_rate(text: str) -> float:
    """Return the messages a second that a text such as `50000/s` or `2M/h` stands for."""
    found = _RATE.fullmatch(text.strip())
    if not found or not float(found[1]):
        raise UserError(
            f"--rate {text} is not a rate above zero. Write it as in 50000/s, 50k/s, 2M/min, "
            "2M/h or 2M/day."
        )
    return float(found[1]) * _FACTORS[found[2]] / _PERIODS[found[3] or "s"]


def cost_of(pair: Pair, rate: float) -> Cost:
    batched = pair.writer.first.in_batches
    return Cost(
        rate * pair.write_ns / 1e9,
        rate * pair.read_ns / 1e9,
        rate * pair.size_bytes,
        rate * pair.size_bytes * SECONDS_A_DAY,
        rate * batched.bytes_per_message * SECONDS_A_DAY if batched else None,
    )
