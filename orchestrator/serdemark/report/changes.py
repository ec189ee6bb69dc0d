"""A comparison of two runs as text, as Markdown for a pull request, and as a chart."""

from collections import Counter
from collections.abc import Iterator, Sequence

from serdemark.analysis.case import Case
from serdemark.analysis.comparison import FLOORS_AGREE, LONE, VERDICTS, Change, Comparison
from serdemark.analysis.summary import Summary
from serdemark.report import layout, words
from serdemark.report.shapes import Chart, Panel, Ratio, Row, RowChart

_HEADER = ("library", "case", "old", "new", "new ÷ old", "95% interval", "bytes", "verdict")
_LEFT = (0, 1, 7)
_SET_UP = ("what differs", "old", "new")
_MOST_CHARTED = 80
_MOST_NAMED = 8
_MOST_FOLDED = 150
"""Hosts limit a comment to about 65,000 characters."""


def text(found: Comparison, limit: float | None) -> str:
    def table(header: Sequence[str], rows: layout.Rows, left: Sequence[int]) -> str:
        return layout.plain(header, [list(map(words.printable, row)) for row in rows], left)

    parts = []
    if found.changes:
        parts.append(table(_HEADER, [_cells(found, change) for change in found.changes], _LEFT))
    if set_up := found.machines + found.settings:
        parts.append(table(_SET_UP, set_up, (0, 1, 2)))
    warnings = (f"Warning: {warning}" for warning in _warnings(found))
    lines = [*_notes(found), *warnings, _headline(found, limit)]
    return "\n\n".join([*parts, "\n".join(map(words.printable, lines))])


def markdown(found: Comparison, limit: float | None) -> str:
    """What needs a look comes first; the rest is folded away."""

    def table(header: Sequence[str], rows: layout.Rows, left: Sequence[int]) -> str:
        return layout.markdown(header, [list(map(layout.escape, row)) for row in rows], left)

    moved = [c for c in found.changes if c.verdict in ("broke", "slower", "faster")]
    rest = found.changes[len(moved) :]
    parts = [f"**{layout.escape(_headline(found, limit))}**"]
    parts += [f"> **Warning:** {layout.escape(warning)}" for warning in _warnings(found)]
    if moved:
        parts.append(table(_HEADER, [_cells(found, change) for change in moved], _LEFT))
    if set_up := found.machines + found.settings:
        parts.append(table(_SET_UP, set_up, (0, 1, 2)))
    if rest:
        shown = _largest(rest, _MOST_FOLDED)
        some = f", of which the {len(shown)} that differ most" if len(shown) < len(rest) else ""
        parts += [
            f"<details><summary>The other cases: {len(rest)}{some}</summary>",
            table(_HEADER, [_cells(found, change) for change in shown], _LEFT),
            "</details>",
        ]
    return "\n\n".join([*parts, "\n".join(f"- {layout.escape(n)}" for n in _notes(found))])


def charts(found: Comparison) -> list[Chart]:
    timed = [change for change in found.changes if change.ratio]
    shown = sorted(_largest(timed, _MOST_CHARTED), key=lambda change: -(change.ratio or 0))
    if not shown:
        return []
    manifest = found.new.run.manifest
    rows, marks = [], []
    for change in shown:
        worker, ratio = manifest.workers[change.new.language], change.ratio or 1
        label = f"{words.label(change.new, manifest)}: {_case(change.new)}"
        rows.append(Row(label, worker.title, worker.colour))
        sign = {"slower": " ▲", "faster": " ▼", "no verdict": " ?"}.get(change.verdict, "")
        marks.append(Ratio(ratio, *(change.interval or (ratio, ratio)), f"{ratio:.2f}×{sign}"))
    notes = ["Lines: the 95% interval, where known. ▲ slower, ▼ faster, ? no verdict."]
    if len(shown) < len(timed):
        notes.append(f"Of {len(timed)} cases, the {len(shown)} that matter most.")
    notes += [*_warnings(found), f"Old: {_origin(found.old)}\nNew: {_origin(found.new)}"]
    title = "New time over old"
    return [RowChart("compare", title, notes, rows, [Panel("", marks)], quantity="ratio")]


def _largest(changes: Sequence[Change], most: int) -> list[Change]:
    """Keep those with a verdict, then those furthest from no change, in their order."""

    def weight(at: int) -> tuple[bool, float]:
        ratio = changes[at].ratio or 1e9
        return changes[at].verdict not in ("slower", "faster"), -max(ratio, 1 / ratio)

    return [changes[at] for at in sorted(sorted(range(len(changes)), key=weight)[:most])]


def _case(case: Case) -> str:
    return f"{case.operation} {words.scenario(case)}, {case.api}"


def _cells(found: Comparison, change: Change) -> list[str]:
    sizes = [words.count(case.size_bytes) for case in (change.old, change.new)]
    return [
        words.label(change.new, found.new.run.manifest),
        _case(change.new),
        words.duration(change.old.ranked_ns),
        words.duration(change.new.ranked_ns),
        f"{change.ratio:.2f}" if change.ratio else "",
        f"{change.interval.low:.2f} to {change.interval.high:.2f}" if change.interval else "",
        " → ".join(sizes) if all(sizes) and sizes[0] != sizes[1] else "",
        change.verdict + (f" ({change.reason})" if change.reason else ""),
    ]


def _headline(found: Comparison, limit: float | None) -> str:
    counts = Counter(change.verdict for change in found.changes)
    said = ", ".join(f"{counts[v]} {v}" for v in VERDICTS if counts[v]) or "none was measured"
    line = f"Of the cases in both runs: {said}."
    if limit is None:
        return line
    if failures := found.failures(limit):
        return f"{line} The limit of {100 * limit:g}% fails for {len(failures)} of them."
    if counts["no verdict"] == len(found.changes):
        return f"{line} The limit of {100 * limit:g}% could not be checked."
    return f"{line} None is shown to be over the limit of {100 * limit:g}%."


def _warnings(found: Comparison) -> Iterator[str]:
    if found.machines:
        what = ", ".join(difference.what for difference in found.machines)
        yield f"the machines differ ({what}), so a change may not come from the code."
    if found.floors_disagree:
        old, new = (words.duration(side.floor_ns) for side in (found.old, found.new))
        yield (
            f"the probe floors disagree, {old} against {new}, by over {FLOORS_AGREE - 1:.0%}: the "
            "core ran at different speeds, so there is no verdict on any time. Make both runs "
            "again on one idle machine."
        )
    for name, side in (("old", found.old), ("new", found.new)):
        if not side.run.is_complete:
            yield f"the {name} run is partial: it was stopped before its end."


def _origin(summary: Summary) -> str:
    return f"{words.provenance(summary.run.manifest)} · floor {words.duration(summary.floor_ns)}"


def _notes(found: Comparison) -> Iterator[str]:
    yield f"Old: {_origin(found.old)}"
    yield f"New: {_origin(found.new)}"
    if not found.machines + found.settings:
        yield "Versions and settings are the same."
    if found.changes:
        yield words.collections(found.changes[0].new.gc)
    for name, cases in (("old", found.only_old), ("new", found.only_new)):
        if libraries := sorted({case.library for case in cases}):
            more = " and more" if len(libraries) > _MOST_NAMED else ""
            named = ", ".join(libraries[:_MOST_NAMED]) + more
            yield f"Cases only in the {name} run: {len(cases)}, of {named}."
    if any(change.ratio and not change.interval for change in found.changes):
        yield (
            f"A case from one process has no interval, so only a factor over {LONE} counts. "
            "To see smaller changes, use --profile default."
        )
