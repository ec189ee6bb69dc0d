"""Decide which charts a run gets, and what each shows. `drawing` draws them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import product

from serdemark.analysis.case import Case
from serdemark.analysis.ohlc import Ohlc
from serdemark.analysis.summary import Summary
from serdemark.model import BOTH_WAYS, Api, Manifest
from serdemark.report import words
from serdemark.report.shapes import Bar, Candle, Chart, Curve, CurveChart, Panel, Row, RowChart

_CANDLES = "Whiskers: fastest and slowest sample. Body: the middle 60%. Black mark: the median."
_APIS: tuple[Api, ...] = ("bytes", "stream", "text")


def plan(summary: Summary) -> list[Chart]:
    measured = [case for case in summary.cases if case.status == "ok"]
    planner = _Planner(summary)
    charts: list[Chart] = []
    for cases in _grouped(measured, lambda case: case.scenario):
        charts += map(planner.operation, _grouped(cases, lambda case: (case.api, case.operation)))
        both = [case for case in cases if case.operation in BOTH_WAYS]
        charts += map(planner.language, _grouped(both, lambda case: case.language))
        charts += planner.amounts(both)
    both = [case for case in measured if case.operation in BOTH_WAYS]
    for cases in _grouped(both, lambda case: (case.dataset, case.mode, case.api, case.language)):
        if len({case.scale for case in cases}) > 1:
            charts.append(planner.scaling(cases))
    return charts


def _grouped(cases: Iterable[Case], key: Callable[[Case], Hashable]) -> list[list[Case]]:
    groups = defaultdict(list)
    for case in cases:
        groups[key(case)].append(case)
    return list(groups.values())


def _api(case: Case) -> str:
    return "" if case.api == "bytes" else case.api


def _candle(case: Case) -> Candle:
    marks = Ohlc(*(getattr(case, f"{mark}_ns") for mark in Ohlc._fields))
    signs = ("†" if case.batch != 1 else "") + ("*" if case.flags else "")
    return Candle(marks, f"{words.duration(case.ranked_ns)} {signs}".rstrip())


class _Planner:
    def __init__(self, summary: Summary) -> None:
        self._summary = summary
        self._manifest: Manifest = summary.run.manifest

    def operation(self, cases: Sequence[Case]) -> RowChart:
        """All languages together."""
        first = cases[0]
        cases = sorted(cases, key=lambda case: case.ranked_ns or 0)
        return RowChart(
            name=words.slug(first, first.operation, _api(first)),
            title=f"{words.OPERATIONS[first.operation]}: {words.job(first)}, {first.api} API",
            notes=self._time_notes(cases),
            rows=[self._row(case) for case in cases],
            panels=[Panel("", [_candle(case) for case in cases])],
            quantity="time",
        )

    def language(self, cases: Sequence[Case]) -> RowChart:
        """One language, with its operations and APIs side by side."""
        first = cases[0]
        cells = {(case.contestant, case.api, case.operation): case for case in cases}
        contestants = _grouped(cases, lambda case: case.contestant)
        contestants.sort(
            key=lambda own: (own[0].round_trip_ns is None, own[0].round_trip_ns or own[0].ranked_ns)
        )
        panels = []
        for api, operation in product(_APIS, BOTH_WAYS):
            found = [cells.get((own[0].contestant, api, operation)) for own in contestants]
            if any(found):
                marks = [_candle(case) if case else None for case in found]
                panels.append(Panel(f"{operation}, {api}", marks))
        return RowChart(
            name=words.slug(first, first.language),
            title=f"{self._manifest.workers[first.language].title}: {words.job(first)}",
            notes=["Sorted by round trip.", *self._time_notes(cases)],
            rows=[self._row(own[0]) for own in contestants],
            panels=panels,
            quantity="time",
        )

    def amounts(self, cases: Sequence[Case]) -> Iterator[RowChart]:
        """Size, memory and the cold call, each through the first API that a library has."""
        owners = [
            {case.operation: case for case in own if case.api == own[0].api}
            for own in _grouped(cases, lambda case: case.contestant)
        ]
        firsts = sorted(
            (next(iter(own.values())) for own in owners), key=lambda c: c.size_bytes or 0
        )
        scenario, provenance = words.job(cases[0]), words.provenance(self._manifest)
        sizes = (("as written", "size"), ("after zlib 6", "zlib"), ("after zstd 3", "zstd"))
        panels = [
            Panel(title, [_bar(getattr(case, f"{key}_bytes"), words.count) for case in firsts])
            for title, key in sizes
        ]
        yield RowChart(
            name=words.slug(cases[0], "size"),
            title=f"Size in bytes: {scenario}",
            notes=[provenance],
            rows=[self._row(case) for case in firsts],
            panels=[panel for panel in panels if any(panel.marks)],
            quantity="size",
            shares_axis=False,
        )
        for name, title, key, wording in (
            ("memory", "Bytes allocated", "allocated_bytes", words.count),
            ("cold", "First call in a fresh process, with set-up", "cold_ns", words.duration),
        ):
            bars = [
                (next(iter(own.values())), [getattr(own.get(op), key, None) for op in BOTH_WAYS])
                for own in owners
            ]
            bars = [(case, pair) for case, pair in bars if pair != [None, None]]
            bars.sort(key=lambda bar: (None in bar[1], sum(value or 0 for value in bar[1])))
            if bars:
                yield RowChart(
                    name=words.slug(cases[0], name),
                    title=f"{title}: {scenario}",
                    notes=[provenance],
                    rows=[self._row(case) for case, _ in bars],
                    panels=[
                        Panel(operation, [_bar(pair[side], wording) for _, pair in bars])
                        for side, operation in enumerate(BOTH_WAYS)
                    ],
                    quantity="time" if name == "cold" else "size",
                )

    def scaling(self, cases: Sequence[Case]) -> CurveChart:
        """One language's times against the size of the output, over several scales."""
        first = cases[0]
        curves = [
            Curve(
                words.label(own[0], self._manifest),
                own[0].operation,
                sorted((case.size_bytes or 0, case.ranked_ns or 0) for case in own),
            )
            for own in _grouped(cases, lambda case: (case.contestant, case.operation))
        ]
        each = "each" if first.mode == "each" else ""
        title = self._manifest.workers[first.language].title
        return CurveChart(
            name=words.file_name(first.dataset, each, "scaling", first.language, _api(first)),
            title=f"Time against size in {title}: {first.dataset}, {first.mode}, {first.api} API",
            notes=[words.provenance(self._manifest)],
            curves=curves,
        )

    def _row(self, case: Case) -> Row:
        worker = self._manifest.workers[case.language]
        return Row(words.label(case, self._manifest), worker.title, worker.colour)

    def _time_notes(self, cases: Sequence[Case]) -> list[str]:
        blocks = "Quiet blocks only" if self._summary.gated else "All blocks, quiet or not"
        notes = [_CANDLES, f"{blocks}; garbage collections {cases[0].gc}."]
        if cases[0].gc == "included":
            notes.append("The figures and the order are those of the means.")
        if any(case.batch != 1 for case in cases):
            notes.append("† A sample is the mean of a batch of calls, so its candle is narrower.")
        if flags := sorted({flag for case in cases for flag in case.flags}):
            notes.append(f"* Flagged: {', '.join(flags)}.")
        return [*notes, words.provenance(self._manifest)]


def _bar(value: float | None, wording: Callable[[float], str]) -> Bar | None:
    return None if value is None else Bar(value, wording(value))
