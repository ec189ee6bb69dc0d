"""The times of one operation of one subject, from the blocks of its processes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from serdemark import gate
from serdemark.analysis.intervals import ratio_interval
from serdemark.analysis.ohlc import ohlc
from serdemark.model import Block, Planned, Profile, Series

_LONG_CALL_NS = 1e9


def quiet_share(blocks: Sequence[Block], floor: int) -> float:
    return round(fmean(gate.passes(block, floor) for block in blocks), 3)


@dataclass(frozen=True)
class Timing:
    planned: Planned
    profile: Profile
    floor: int
    gated: bool

    def figures(self, every: Sequence[Series]) -> dict[str, Any]:
        """Return the fields of a `Case` that rest on the samples."""
        gc, calls = self.planned.subject.gc, self.planned.calls_per_operation
        chosen = self.chosen(every)
        is_noisy = 2 * len(self._quiet(every)) <= min(self.profile.rounds, len(every))
        used = [block for _, blocks in chosen for block in blocks]
        samples = self.samples(used)
        marks, ranked = ohlc(samples), calls * gate.call_ns(used, gc)
        processes = [calls * gate.call_ns(blocks, gc) for _, blocks in chosen]
        interval = ratio_interval(ranked, processes) if self.profile.rounds > 1 else None
        counters = [block.collections for block in used if block.collections is not None]
        doubts = {
            "noisy": is_noisy,
            "unsettled": not all(series.settled for series, _ in chosen),
            "collection": gc == "excluded" and any(counters),
            "time-budget": any(series.out_of_time for series, _ in chosen),
            "long-call": marks.median > _LONG_CALL_NS,
            "partial": len(every) < self.profile.rounds,
        }
        each = self.planned.subject.mode == "each"
        return {
            **{f"{mark}_ns": round(ns, 2) for mark, ns in marks._asdict().items()},
            "mean_ns": round(ranked if gc == "included" else fmean(samples), 2),
            "interval_low_ns": interval and round(interval.low, 2),
            "interval_high_ns": interval and round(interval.high, 2),
            "flags": [flag for flag, applies in doubts.items() if applies],
            "processes": len(chosen),
            "samples": len(samples),
            "batch": max(block.batch for block in used) // calls,
            "process_ns": [round(ns, 2) for ns in processes],
            "process_spreads": [round(ohlc(self.samples(own)).spread, 4) for _, own in chosen],
            "quiet_share": quiet_share([b for series in every for b in series.blocks], self.floor),
            "collections": sum(counters) if counters else None,
            "items": calls if self.planned.is_a_pass else None,
            "per_item_ns": round(ranked / calls, 2) if each else None,
        }

    def chosen(self, every: Sequence[Series]) -> list[tuple[Series, list[Block]]]:
        """Return the processes and blocks that the figures rest on."""
        quiet = self._quiet(every) if self.gated else []
        return quiet or [(series, self.best_available(series.blocks)) for series in every]

    def _quiet(self, every: Sequence[Series]) -> list[tuple[Series, list[Block]]]:
        gc = self.planned.subject.gc
        return [(s, own) for s in every if (own := gate.counted(s, gc, self.floor, self.profile))]

    def best_available(self, blocks: Sequence[Block]) -> list[Block]:
        """The quiet blocks, if there are a few; otherwise all of them."""
        gc = self.planned.subject.gc
        quiet = gate.usable(blocks, gc, self.floor) if self.gated else []
        enough = len(quiet) >= min(gate.LEAST_BLOCKS, len(blocks) / 2)
        return quiet if enough else gate.without_collections(blocks, gc)

    def samples(self, blocks: Iterable[Block]) -> list[float]:
        calls = self.planned.calls_per_operation
        return [ns * calls / block.batch for block in blocks for ns in block.ns]
