"""The results as text."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from serdemark.analysis import conversion, quality
from serdemark.analysis.case import Case
from serdemark.analysis.conversion import Row
from serdemark.analysis.summary import Summary
from serdemark.model import BOTH_WAYS, Manifest, Operation
from serdemark.report import findings, layout, trials, words

_HEADER = (
    "library",
    *("serialize", "±", "place"),
    *("deserialize", "±", "place"),
    "round trip",
    "per item",
    "+ copy",
    "open",
    "bytes",
    "zstd",
    "cold write",
    "cold read",
    "flags",
)


def render(summary: Summary) -> str:
    manifest = summary.run.manifest
    measured = [case for case in summary.cases if case.status == "ok"]
    measured.sort(key=lambda case: (case.scenario, case.api))
    sections = [*_listed("These cannot carry this data:", findings.lossy(summary))]
    sections += [
        _table(list(cases), manifest)
        for _, cases in groupby(measured, key=lambda case: (case.scenario, case.api))
    ]
    sections += _problems(summary)
    sections += _listed("These took fewer samples:", list(findings.shortened(summary)))
    sections += trials.overview(summary)
    return "\n\n".join([*sections, "\n".join(_notes(summary, measured))])


def _listed(heading: str, lines: Sequence[str]) -> Iterator[str]:
    if lines:
        yield "\n  ".join([heading, *map(words.printable, lines)])


def _table(cases: Sequence[Case], manifest: Manifest) -> str:
    rows = conversion.rows_of(cases)
    both = BOTH_WAYS
    rows.sort(key=lambda row: (not set(both) <= row.keys(), conversion.total_ns(row, *both)))
    figure = "mean" if cases[0].gc == "included" else "median"
    lines = [
        words.printable(f"{words.job(cases[0])}, {cases[0].api} API: {figure} times"),
        layout.plain(_HEADER, [_cells(row, manifest) for row in rows], left=(0, len(_HEADER) - 1)),
    ]
    lines += [
        f"With the copy added, {words.label(upset.with_copy, manifest)} overtakes "
        f"{words.label(upset.alone, manifest)} at {upset.alone.operation}."
        for upset in conversion.upsets(rows)
    ]
    return "\n".join(lines)


def _cells(row: Row, manifest: Manifest) -> list[str]:
    def time(*operations: Operation) -> str:
        return words.duration(conversion.total_ns(row, *operations) or None)

    def ranked(operation: Operation) -> tuple[str, str, str]:
        case = row.get(operation)
        if case is None or case.margin is None:
            return time(operation), "", ""
        return time(operation), f"{case.margin:.0%}", str(case.rank)

    def cold(operation: Operation) -> str:
        return words.duration(row[operation].cold_ns if operation in row else None)

    first = next(iter(row.values()))
    total = first.round_trip_ns
    return [
        words.label(first, manifest),
        *ranked("serialize"),
        *ranked("deserialize"),
        words.duration(total),
        words.duration(total / first.items if total and first.items else None),
        time("from_plain", "to_plain"),
        time("open"),
        words.count(first.size_bytes),
        words.count(first.zstd_bytes),
        cold("serialize"),
        cold("deserialize"),
        ", ".join(sorted({flag for case in row.values() for flag in case.flags})),
    ]


def _problems(summary: Summary) -> Iterator[str]:
    for status in ("failed", "lossy", "unavailable", "unsupported"):
        places: dict[tuple[str, str], dict[str, None]] = {}
        for case in summary.cases:
            if case.status == status:
                key = (words.label(case, summary.run.manifest), case.reason or "")
                api = "" if case.api == "bytes" else f", {case.api}"
                places.setdefault(key, {})[words.scenario(case) + api] = None
        lines = [f"{name} on {'; '.join(at)}: {reason}" for (name, reason), at in places.items()]
        yield from _listed(f"{status.capitalize()}, so not ranked:", lines)


def _notes(summary: Summary, measured: Sequence[Case]) -> Iterator[str]:
    yield words.provenance(summary.run.manifest)
    yield from findings.conditions(summary)
    if any(case.rank for case in measured):
        yield "±: the 95% interval, from the spread between processes. Equal places are ties."
    if any(case.operation == "from_plain" for case in measured):
        yield "+ copy: from and to plain types, for a library that has classes of its own."
    yield from (f"{flag}: {meaning}." for flag, meaning in findings.doubts(summary).items())
    if judged := quality.verdict(summary):
        yield judged
