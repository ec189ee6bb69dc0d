"""Every result's samples in order, packed so that the page's size is bounded."""

import base64
import json
import zlib
from collections.abc import Iterator, Sequence
from itertools import groupby

from serdemark.report.page.content import key_of
from serdemark.results.samples import ProcessSamples, samples_of
from serdemark.results.summary import Results

MAX_POINTS = 700_000
"""The limit for the whole page. A point packs into under three bytes."""


def packed(results: Results) -> dict[str, str]:
    """Return each result's list of `Stretch` (see `types.d.ts`) as deflated JSON, in base64."""
    max_points = MAX_POINTS // max(1, len(results.measured))
    by_key = {}
    for row in results.measured:
        stretches = list(_stretches(samples_of(row, results)))
        total = sum(len(ns) for _, _, ns in stretches)
        width = 1 if total <= max_points else 2 * total // max_points + 1
        rows = []
        for process, use, ns in stretches:
            rows.append([process, use, len(ns), [*map(_rounded, _thinned(ns, width))]])
        text = json.dumps(rows, separators=(",", ":"))
        by_key[key_of(row)] = base64.b64encode(zlib.compress(text.encode())).decode()
    return by_key


def _stretches(processes: Sequence[ProcessSamples]) -> Iterator[tuple[int, str, list[float]]]:
    for process, samples in enumerate(processes):
        if samples.warmup_ns:
            yield process, "warmup", samples.warmup_ns
        for use, blocks in groupby(samples.blocks, lambda block: block.use):
            yield process, use, [ns for block in blocks for ns in block.ns]


def _thinned(ns: Sequence[float], width: int) -> Iterator[float]:
    """Of every `width` samples keep the fastest and the slowest, in their order."""
    if width <= 2:
        yield from ns
        return
    for start in range(0, len(ns), width):
        window = ns[start : start + width]
        extremes = {window.index(min(window)), window.index(max(window))}
        yield from (window[index] for index in sorted(extremes))


def _rounded(ns: float) -> float:
    rounded = float(f"{ns:.4g}")
    return int(rounded) if rounded.is_integer() else rounded
