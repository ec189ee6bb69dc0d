"""Draw charts as PNG and SVG. The layout is computed in inches, as layout engines are slow."""

import gc
import io
import math
import multiprocessing
import os
import signal
import sys
import textwrap
import threading
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter, FuncFormatter, LogLocator, MaxNLocator, NullLocator

from serdemark import files
from serdemark.report import formatting
from serdemark.report.charts.labels import Label
from serdemark.report.charts.model import (
    Bar,
    Candle,
    Chart,
    CurveChart,
    Panel,
    Ratio,
    Row,
    RowChart,
)

LOG_SPAN = 20
"""An axis is logarithmic when its largest value is this many times its smallest."""

_ROW_HEIGHT = 0.19
_CHARACTER_WIDTH = 0.066
_TEXT_COLUMN_WIDTH = 0.85
_NOTE_HEIGHT = 0.16
_TITLE_CHARACTER_WIDTH = 0.115
_RATIO_TICKS = (1.02, 1.05, 1.1, 1.25, 1.5, 2, 3, 5, 10, 30, 100, 1000)
_GREY, _KEY_COLOUR = "#555555", "#aaaaaa"
_TICK_FORMATTERS = {"time": formatting.round_duration, "size": formatting.round_size}


def save_all(charts: Sequence[Chart], folder: Path) -> None:
    save = partial(_save, folder=folder)
    if not charts or (pool := _pool(len(charts))) is None:
        list(map(save, charts))
        return
    gc.freeze()  # Or each child's collector would touch, and so copy, all of the run's events.
    try:
        list(pool.map(save, charts))
    finally:
        pool.shutdown(cancel_futures=True)
        gc.unfreeze()


def _pool(max_workers: int) -> ProcessPoolExecutor | None:
    if sys.platform != "linux":
        return None
    workers = min(max_workers, len(os.sched_getaffinity(0)), 8)
    try:
        return ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _exit_with_parent)
    except OSError:  # Its locks need /dev/shm, which some containers lack.
        return None


def _exit_with_parent() -> None:
    """Make this pool process exit with its parent, which it would otherwise wait on forever."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers an interrupt.

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def draw(chart: Chart) -> Figure:
    mpl.rcParams.update(
        {
            "font.size": 8.5,
            "text.parse_math": False,
            "text.hinting": "none",
            "svg.fonttype": "none",
            "svg.hashsalt": "serdemark",
            "axes.axisbelow": True,
            "grid.color": "#dddddd",
        }
    )
    return _draw_rows(chart) if isinstance(chart, RowChart) else _draw_curves(chart)


@mpl.rc_context()  # A notebook that starts a run keeps its own style.
def _save(chart: Chart, folder: Path) -> None:
    figure = draw(chart)
    png, svg = io.BytesIO(), io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(png, format="png", dpi=110, pil_kwargs={"compress_level": 3})
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    files.replace(folder / f"{chart.name}.png", png.getvalue())
    files.replace(folder / f"{chart.name}.svg", svg.getvalue())


def _frame(chart: Chart, width: float, plot_height: float, top: float) -> tuple[Figure, float]:
    """Return a figure with its title and notes, and the height at which the plots start."""
    lines = (line for note in chart.notes for line in note.splitlines())
    notes = [part for line in lines for part in textwrap.wrap(line, int(width / 0.058))]
    bottom = 0.62 + _NOTE_HEIGHT * len(notes)
    figure = Figure(figsize=(width, bottom + plot_height + top))
    write = partial(figure.text, transform=figure.dpi_scale_trans)
    write(0.15, bottom + plot_height + top - 0.32, chart.title, fontsize=13, fontweight="bold")
    write(0.15, 0.1, "\n".join(notes), fontsize=7.5, color=_GREY, va="bottom", linespacing=1.5)
    return figure, bottom


def _axes(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    figure_width, figure_height = figure.get_size_inches()
    scale = (figure_width, figure_height, figure_width, figure_height)
    return figure.add_axes(np.divide((left, bottom, width, height), scale).tolist())


def _draw_rows(chart: RowChart) -> Figure:
    panel_count = len(chart.panels)
    label_width = 0.3 + _CHARACTER_WIDTH * max(len(row.label) for row in chart.rows)
    panel_width = 1.65 if chart.is_small else {1: 6.6, 2: 3.6}.get(panel_count, 2.7)
    height, is_tall = _ROW_HEIGHT * (len(chart.rows) + 0.4), len(chart.rows) > 25
    has_candles = any(isinstance(mark, Candle) for panel in chart.panels for mark in panel.marks)
    top = 0.75 + 0.4 * has_candles + 0.2 * is_tall + 0.2 * (panel_count > 1)
    content_width = label_width + panel_count * (panel_width + _TEXT_COLUMN_WIDTH)
    width = max(8.0, 0.3 + _TITLE_CHARACTER_WIDTH * len(chart.title), content_width)
    figure, bottom = _frame(chart, width, height, top)
    for index, panel in enumerate(chart.panels):
        left = label_width + index * (panel_width + _TEXT_COLUMN_WIDTH)
        axes = _axes(figure, left, bottom, panel_width, height)
        axes.set(ylim=(len(chart.rows) - 0.3, -0.7), yticks=[])
        axes.tick_params(top=is_tall, labeltop=is_tall, length=2, labelsize=8)
        if chart.quantity == "ratio":
            _ratio_axis(axes, panel)
        else:
            _amount_axis(axes, chart, panel, panel_width)
        axes.set_title(panel.title, fontsize=9.5, y=1, pad=18 if is_tall else 5)
        _draw_marks(axes, chart.rows, panel, panel_width, labelled=index == 0)
    if has_candles:
        _draw_key(_axes(figure, 0.15, bottom + height + top - 1.05, 7.5, 0.36))
    languages = dict(sorted((row.language, row.colour) for row in chart.rows))
    figure.legend(
        handles=[Patch(color=colour, label=name) for name, colour in languages.items()],
        loc="upper left",
        bbox_to_anchor=(0.06, bottom + height + top - 0.36),
        bbox_transform=figure.dpi_scale_trans,
        ncols=len(languages),
        frameon=False,
    )
    return figure


def _draw_key(axes: Axes) -> None:
    """Draw one candle, with a label under each of its marks."""
    marks = {0.4: "fastest", 1.2: "20%", 1.8: "median", 2.4: "80%", 3.3: "slowest"}
    low, open_, median, close, high = marks
    axes.set(xlim=(0, 7.5), ylim=(-2.2, 0.8))
    axes.set_axis_off()
    axes.plot([low, high], [0, 0], color=_KEY_COLOUR, lw=1.4)
    axes.add_collection(PolyCollection([_box(open_, close, 0, 0.55)], color=_KEY_COLOUR))
    axes.plot(median, 0, "|", color="black", markersize=7)
    for x, label in marks.items():
        axes.text(x, -1.5, label, ha="center", va="center", fontsize=7.5, color=_GREY)
    axes.text(3.7, 0, "How to read a row's samples. Left is faster.", va="center", color=_GREY)


def _amount_axis(axes: Axes, chart: RowChart, panel: Panel, inches: float) -> None:
    low, high = _extent(chart.panels if chart.shares_axis else [panel])
    is_log = high > LOG_SPAN * low
    axes.set_xscale("log" if is_log else "linear")
    axes.set_xlim((low / 1.5, high * 1.2) if is_log else (0, high * 1.03))
    quantity = panel.quantity or chart.quantity
    format_tick = _TICK_FORMATTERS.get(quantity, formatting.count)
    _ticks(axes.xaxis, format_tick, math.log10(high / low) if is_log else None, inches)
    scale = ", logarithmic" if is_log else ""
    axes.set_xlabel(f"{quantity}{scale} ({chart.direction})", color=_GREY)


def _ratio_axis(axes: Axes, panel: Panel) -> None:
    """Set up an axis with 1 in the middle. A very wide interval runs off the edge."""
    ratios = [mark for mark in panel.marks if isinstance(mark, Ratio)]
    furthest = max(max(mark.value, 1 / mark.value) for mark in ratios)
    widest = max(max(mark.high, 1 / mark.low) for mark in ratios)
    reach = max(1.12, min(widest, 1.5 * furthest) ** 1.08)
    above = [tick for tick in _RATIO_TICKS if reach**0.14 < tick < reach]
    ticks = [1, *above, *(1 / tick for tick in above)]
    axes.set(xscale="log", xlim=(1 / reach, reach))
    axes.set_xticks(ticks, [f"{tick:.3g}×" if tick >= 1 else f"{tick:.2g}×" for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.grid(True)
    axes.axvline(1, color=_GREY, lw=1)
    axes.set_xlabel("new time over old, logarithmic (less is better)", color=_GREY)


def _extent(panels: Sequence[Panel]) -> tuple[float, float]:
    marks = (mark for panel in panels for mark in panel.marks if mark)
    extents = (mark.marks if isinstance(mark, Candle) else [mark.value] for mark in marks)
    values = [value for extent in extents for value in extent if value > 0]
    return min(values, default=1), max(values, default=1)


def _ticks(
    axis: Axis, format_tick: Callable[[float], str], decades: float | None, inches: float
) -> None:
    if decades is None:
        axis.set_major_locator(MaxNLocator(int(inches / 0.65), steps=[1, 2, 2.5, 5, 10]))
    else:
        inches_per_decade = inches / max(decades, 0.1)
        subs = (1, 2, 5) if inches_per_decade > 1.9 else (1, 3) if inches_per_decade > 1.1 else (1,)
        max_ticks = 99 if inches_per_decade > 0.5 else int(inches * 2)
        axis.set_major_locator(LogLocator(subs=subs, numticks=max_ticks))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: format_tick(value)))
    axis.grid(True)


def _draw_marks(
    axes: Axes, rows: Sequence[Row], panel: Panel, inches: float, *, labelled: bool
) -> None:
    figure, row_transform, start = axes.figure, axes.get_yaxis_transform(), axes.get_xlim()[0]

    def write(x: float, index: int, text: str, **style: Any) -> None:
        figure.add_artist(Label(x, index, text, transform=row_transform, va="center", **style))

    stripes = [_box(0, 1, index, 0.5) for index in range(0, len(rows), 2)]
    background = PolyCollection(stripes, color="#f3f3f3", lw=0, transform=row_transform, zorder=0)
    axes.add_collection(background)
    boxes, colours, candles, dots = [], [], [], []
    for index, (row, mark) in enumerate(zip(rows, panel.marks, strict=True)):
        if labelled:
            write(-0.06 / inches, index, row.label, ha="right")
        if mark is None:
            continue
        write(1 + 0.06 / inches, index, mark.text, fontsize=8)
        if isinstance(mark, Ratio):
            ends = [mark.low, mark.value, mark.high]
            axes.plot(ends, [index] * 3, "-o", markevery=[1], color=row.colour, ms=5, lw=1.4)
            continue
        if isinstance(mark, Bar) and start:
            # A bar's length means nothing on a logarithmic axis, so there a dot marks its end.
            dots.append((max(start, mark.value), index, row.colour))
            continue
        colours.append(row.colour)
        if isinstance(mark, Bar):
            boxes.append(_box(0, mark.value, index, 0.33))
        else:
            boxes.append(_box(mark.marks.open, mark.marks.close, index, 0.33))
            candles.append((index, mark.marks))
    # The edge keeps a narrow body's colour in sight beside its median mark.
    edge = 1.8 if candles else 0.0
    style: dict[str, Any] = {"lw": edge, "joinstyle": "miter", "snap": False}
    axes.add_collection(PolyCollection(boxes, color=colours, zorder=2, **style))
    if dots:
        xs, ys, dot_colours = zip(*dots, strict=True)
        axes.scatter(xs, ys, s=45, c=dot_colours, zorder=2)
    if candles:
        indices = [index for index, _ in candles]
        lows, _, medians, _, highs = zip(*(marks for _, marks in candles), strict=True)
        axes.hlines(indices, lows, highs, colors=colours, lw=1.4)
        tops, bottoms = ([index + shift for index in indices] for shift in (-0.3, 0.3))
        axes.vlines(medians, tops, bottoms, colors="black", lw=0.8, zorder=3, snap=False)


def _box(left: float, right: float, index: float, half: float) -> list[tuple[float, float]]:
    top, bottom = index - half, index + half
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _draw_curves(chart: CurveChart) -> Figure:
    labels = list(dict.fromkeys(curve.label for curve in chart.curves))
    panels = list(dict.fromkeys(curve.panel for curve in chart.curves))
    palette, markers = mpl.colormaps["tab10"], "osD^v<>PX*"
    styles = {}
    for index, label in enumerate(labels):
        marker = markers[index // 10 % 10]
        styles[label] = Line2D([], [], color=palette(index % 10), marker=marker, label=label)
    height = max(4.5, 0.19 * len(labels))
    step = 5 if len(panels) <= 2 else 3.2
    width = 0.8 + step * len(panels) + _CHARACTER_WIDTH * max(map(len, labels))
    figure, bottom = _frame(chart, max(8.0, width), height, 0.8)
    points = [point for curve in chart.curves for point in curve.points]
    scales = {
        "size": _time_against_size,
        "batch": _size_against_batch,
        "threads": _throughput_against_threads,
    }
    for index, panel in enumerate(panels):
        axes = _axes(figure, 0.9 + step * index, bottom, step - 0.9, height)
        axes.set_title(panel)
        for curve in (curve for curve in chart.curves if curve.panel == panel):
            style = styles[curve.label]
            xs, ys = zip(*curve.points, strict=True)
            axes.plot(xs, ys, color=style.get_color(), marker=style.get_marker(), ms=4, lw=1)
        scales[chart.x_axis](axes, points, height)
    figure.legend(handles=list(styles.values()), loc="center right", frameon=False)
    return figure


def _time_against_size(axes: Axes, points: Sequence[tuple[float, float]], height: float) -> None:
    sizes, times = zip(*points, strict=True)
    axes.set(xscale="log", yscale="log", ylim=(min(times) / 1.5, max(times) * 1.5))
    axes.set(xlabel="size of the output, logarithmic", ylabel="time, logarithmic (less is better)")
    _ticks(axes.xaxis, formatting.round_size, math.log10(max(sizes) / min(sizes)), 4.1)
    _ticks(axes.yaxis, formatting.round_duration, math.log10(max(times) / min(times)), height)


def _throughput_against_threads(
    axes: Axes, points: Sequence[tuple[float, float]], height: float
) -> None:
    threads, rates = zip(*points, strict=True)
    axes.set(xscale="log", yscale="log", ylim=(min(rates) / 1.5, max(rates) * 1.5))
    axes.set(
        xlabel="threads, logarithmic", ylabel="messages a second, logarithmic (more is better)"
    )
    axes.set_xticks(sorted({*threads}), list(map(formatting.count, sorted({*threads}))))
    axes.xaxis.set_minor_locator(NullLocator())
    _ticks(axes.yaxis, EngFormatter().format_eng, math.log10(2 * max(rates) / min(rates)), height)


def _size_against_batch(axes: Axes, points: Sequence[tuple[float, float]], height: float) -> None:
    batches = sorted({batch for batch, _ in points})
    axes.set(xscale="log", ylim=(0, 1.05 * max(size for _, size in points)))
    axes.set(xlabel="messages in a batch, logarithmic", ylabel="size a message (less is better)")
    axes.set_xticks(batches, list(map(formatting.count, batches)))
    axes.xaxis.set_minor_locator(NullLocator())
    _ticks(axes.yaxis, formatting.round_size, None, height)
