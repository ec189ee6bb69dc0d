"""A chart as plain data, between deciding what it shows and drawing it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from serdemark.results.statistics import Ohlc


@dataclass(frozen=True)
class Row:
    label: str
    language: str
    colour: str


@dataclass(frozen=True)
class Candle:
    marks: Ohlc
    text: str


@dataclass(frozen=True)
class Bar:
    value: float
    text: str


@dataclass(frozen=True)
class Ratio:
    """A ratio, and the ends of its interval."""

    value: float
    low: float
    high: float
    text: str


Mark = Candle | Bar | Ratio


@dataclass(frozen=True)
class Panel:
    """A mark, or none, for each row. Its `quantity` is by default the chart's."""

    title: str
    marks: Sequence[Mark | None]
    quantity: str = ""


@dataclass(frozen=True)
class RowChart:
    """Panels side by side, which share their rows and, as a rule, their axis.

    `quantity` names the axis: time, size, ratio, or a metric's own label. A chart that
    `is_small` is legible at 800 pixels wide.
    """

    name: str
    title: str
    notes: list[str]
    rows: list[Row]
    panels: list[Panel]
    quantity: str
    shares_axis: bool = True
    direction: str = "less is better"
    is_small: bool = False


@dataclass(frozen=True)
class Curve:
    """Each point is a place across and up."""

    label: str
    panel: str
    points: list[tuple[float, float]]


@dataclass(frozen=True)
class CurveChart:
    name: str
    title: str
    notes: list[str]
    curves: list[Curve]
    across: Literal["size", "batch"] = "size"
    """Time is drawn against the size of the output, and size against that of a batch."""


Chart = RowChart | CurveChart
