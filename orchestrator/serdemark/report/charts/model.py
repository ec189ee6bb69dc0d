"""The content of a chart as plain data, independent of how it is drawn."""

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
    """One optional mark for each row. `quantity` defaults to the chart's."""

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
    """A labelled line through (x, y) points, in one panel."""

    label: str
    panel: str
    points: list[tuple[float, float]]


@dataclass(frozen=True)
class CurveChart:
    name: str
    title: str
    notes: list[str]
    curves: list[Curve]
    x_axis: Literal["size", "batch", "threads"] = "size"
    """Their y axes are time, size and throughput."""


Chart = RowChart | CurveChart
