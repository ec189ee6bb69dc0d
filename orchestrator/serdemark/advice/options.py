"""The options of `recommend`, from the command line or from Python."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, Field
from pydantic.dataclasses import dataclass

from serdemark.records.events import Codec
from serdemark.records.interop import Ability
from serdemark.spec import Filter, PositiveCount, Repeatable

Objection = Literal["unmaintained", "unsafe", "unchecked", "fixed-schema"]
"""A reason not to recommend a library, unless the user allows it."""

SECONDS_PER_DAY = 86_400
RATE_PERIODS = {"s": 1, "min": 60, "h": 3_600, "day": SECONDS_PER_DAY}
RATE_FACTORS = {"": 1, "k": 1_000, "M": 1_000_000}
RATE = re.compile(rf"(\d{{1,12}}(?:\.\d+)?)([kM]?)(?:/({'|'.join(RATE_PERIODS)}))?")
_RETENTION = re.compile(r"(\d{1,6}(?:\.\d+)?)([hd])")


def _per_second(rate: object) -> object:
    if not isinstance(rate, str):
        return rate
    match = RATE.fullmatch(rate.strip())
    if not match or not float(match[1]):
        raise ValueError(
            "give a number above zero with no commas, then optionally k or M, then /s, /min, /h or "
            "/day, as in 50000/s or 2M/h"
        )
    return float(match[1]) * RATE_FACTORS[match[2]] / RATE_PERIODS[match[3] or "s"]


def _days(retention: object) -> object:
    if not isinstance(retention, str):
        return retention
    if not (match := _RETENTION.fullmatch(retention.strip())):
        raise ValueError("give hours or days, as in 12h or 7d")
    return float(match[1]) / (24 if match[2] == "h" else 1)


_Positive = Annotated[float, Field(gt=0, lt=1e15)]
_Price = Annotated[float, Field(ge=0, lt=1e15)]


@dataclass(frozen=True, kw_only=True, config=ConfigDict(extra="forbid"))
class AdviceOptions(Filter):
    """A filter, the user's system, and what its messages cost.

    `writers` and `readers` are languages. `rate` is in messages a second, `retention` in days, and
    the prices are for a month.
    """

    writers: Repeatable[str] = ()
    readers: Repeatable[str] = ()
    baseline: Repeatable[str] = ()
    without_copy: bool = False
    abilities: Repeatable[Ability] = ()
    allow: Repeatable[Objection] = ()
    schema_registry: bool = False
    rate: Annotated[_Positive | None, BeforeValidator(_per_second)] = None
    codec: Codec | Literal["none"] = "zstd"
    batch: PositiveCount | None = None
    replicas: Annotated[int, Field(ge=1, le=1_000)] = 1
    retention: Annotated[_Positive, BeforeValidator(_days)] = 1
    core_price: _Price | None = None
    gb_price: _Price | None = None

    def __post_init__(self) -> None:
        has_storage = (self.replicas, self.retention) != (1, 1)
        if self.rate is None and (has_storage or self.has_prices):
            raise ValueError("replicas, retention and prices need a message rate. Give --rate")

    @property
    def filter(self) -> Filter:
        return Filter(**{name: getattr(self, name) for name in vars(Filter())})

    @property
    def has_both_prices(self) -> bool:
        """Whether money can decide. With one price, the other resource would count as free."""
        return self.core_price is not None and self.gb_price is not None

    @property
    def has_prices(self) -> bool:
        return self.core_price is not None or self.gb_price is not None
