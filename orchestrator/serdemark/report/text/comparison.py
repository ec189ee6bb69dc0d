"""A comparison of two runs as text, as Markdown for a pull request, and as a chart."""

from collections import Counter
from collections.abc import Iterator, Sequence

from serdemark.report import formatting, layout
from serdemark.report.charts.model import Chart, Panel, Ratio, Row, RowChart
from serdemark.results.comparison import FLOORS_AGREE, VERDICTS, Change, Comparison
from serdemark.results.result import Result
from serdemark.results.summary import Results
from serdemark.text import printable

_HEADER = ("library", "benchmark", "old", "new", "new ÷ old", "95% interval", "bytes", "verdict")
_LEFT = (0, 1, 7)
_SET_UP = ("what differs", "old", "new")
_MAX_CHARTED = 80
_MAX_NAMED = 8
_MAX_FOLDED = 150
"""Hosts limit a comment to about 65,000 characters."""


def text(found: Comparison, limit: float | None) -> str:
    parts = []
    if found.changes:
        parts.append(layout.plain(_HEADER, [_cells(found, own) for own in found.changes], _LEFT))
    if set_up := found.machines + found.settings:
        parts.append(layout.plain(_SET_UP, set_up, (0, 1, 2)))
    warnings = (f"Warning: {warning}" for warning in _warnings(found))
    lines = [*_notes(found), *warnings, _headline(found, limit)]
    return "\n\n".join([*parts, "\n".join(map(printable, lines))])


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
        shown = _largest(rest, _MAX_FOLDED)
        some = f", of which the {len(shown)} that differ most" if len(shown) < len(rest) else ""
        parts += [
            f"<details><summary>The other results: {len(rest)}{some}</summary>",
            table(_HEADER, [_cells(found, change) for change in shown], _LEFT),
            "</details>",
        ]
    parts.append("\n".join(f"- {layout.escape(note)}" for note in _notes(found)))
    if not found.could_judge(limit):
        parts.append(layout.escape(_headline(found, limit)))
    return "\n\n".join(parts)


def charts(found: Comparison) -> list[Chart]:
    timed = [change for change in found.changes if change.ratio]
    shown = [(own, own.ratio) for own in _largest(timed, _MAX_CHARTED) if own.ratio]
    shown.sort(key=lambda pair: -pair[1].value)
    if not shown:
        return []
    manifest = found.new.run.manifest
    rows, marks = [], []
    for change, ratio in shown:
        language = change.new.id.language
        label = f"{formatting.label(change.new, manifest)}: {_operation(change.new)}"
        rows.append(
            Row(label, manifest.workers[language].title, formatting.colour(language, manifest))
        )
        sign = {"slower": " ▲", "faster": " ▼", "no verdict": " ?"}.get(change.verdict, "")
        low, high = ratio.interval or (ratio.value, ratio.value)
        marks.append(Ratio(ratio.value, low, high, f"{ratio.value:.2f}×{sign}"))
    notes = ["Lines: the 95% interval, where known. ▲ slower, ▼ faster, ? no verdict."]
    if len(shown) < len(timed):
        notes.append(f"Of {len(timed)} results, the {len(shown)} that matter most.")
    notes += [*_warnings(found), f"Old: {_origin(found.old)}\nNew: {_origin(found.new)}"]
    title = "New time over old"
    return [RowChart("compare", title, notes, rows, [Panel("", marks)], quantity="ratio")]


def _largest(changes: Sequence[Change], most: int) -> list[Change]:
    """Keep those with a verdict, then those furthest from no change, in their order."""

    def weight(at: int) -> tuple[bool, float]:
        found = changes[at].ratio
        ratio = found.value if found and found.value else 1e9
        return changes[at].verdict not in ("slower", "faster"), -max(ratio, 1 / ratio)

    return [changes[at] for at in sorted(sorted(range(len(changes)), key=weight)[:most])]


def _operation(row: Result) -> str:
    return f"{row.operation} {formatting.scenario(row)}, {row.id.api}"


def _cells(found: Comparison, change: Change) -> list[str]:
    sizes = [formatting.count(row.size_bytes) for row in (change.old, change.new)]
    interval = change.ratio and change.ratio.interval
    return [
        formatting.label(change.new, found.new.run.manifest),
        _operation(change.new),
        formatting.duration(change.old.time_ns),
        formatting.duration(change.new.time_ns),
        f"{change.ratio.value:.2f}" if change.ratio else "",
        f"{interval.low:.2f} to {interval.high:.2f}" if interval else "",
        " → ".join(sizes) if all(sizes) and sizes[0] != sizes[1] else "",
        change.verdict + (f" ({change.reason})" if change.reason else ""),
    ]


def _headline(found: Comparison, limit: float | None) -> str:
    """What could not be judged comes first, so that it is never taken for a pass."""
    counts = Counter(change.verdict for change in found.changes)
    said = ", ".join(f"{counts[v]} {v}" for v in VERDICTS if counts[v]) or "none was measured"
    parts = [f"Of the results in both runs: {said}."]
    percent = f"{100 * (limit or 0):g}%"
    if not found.could_judge(limit):
        some = f"{len(found.undecided(limit))} of {len(found.changes)} results"
        against = "" if limit is None else f" against the limit of {percent}"
        parts.insert(0, f"Could not judge {some if found.changes else 'anything'}{against}.")
    if failures := found.failures(limit):
        parts.append(f"The limit of {percent} fails for {len(failures)} of them.")
    elif limit is not None and found.could_judge(limit):
        parts.append(f"All are within the limit of {percent}.")
    return " ".join(parts)


def _warnings(found: Comparison) -> Iterator[str]:
    if found.machines:
        what = ", ".join(difference.name for difference in found.machines)
        yield f"the machines differ ({what}), so a change may not come from the code."
    if found.floors_disagree:
        old, new = (formatting.duration(side.noise_floor_ns) for side in (found.old, found.new))
        yield (
            f"the noise floors disagree, {old} against {new}, by over {FLOORS_AGREE - 1:.0%}: the "
            "core ran at different speeds, so only a change well beyond that gap gets a verdict. "
            "Make both runs again on one idle machine, or use `serdemark ab`."
        )
    for name, side in (("old", found.old), ("new", found.new)):
        if not side.run.is_complete:
            yield f"the {name} run is partial: it was stopped before its end."


def _origin(results: Results) -> str:
    floor = formatting.duration(results.noise_floor_ns)
    return f"{formatting.provenance(results.run.manifest)} · noise floor {floor}"


def _notes(found: Comparison) -> Iterator[str]:
    yield f"Old: {_origin(found.old)}"
    yield f"New: {_origin(found.new)}"
    if not found.machines + found.settings:
        yield "Versions and settings are the same."
    if found.changes:
        yield formatting.collections(found.changes[0].new.id.gc)
    for name, rows in (("old", found.only_old), ("new", found.only_new)):
        if libraries := sorted({row.id.library for row in rows}):
            more = " and more" if len(libraries) > _MAX_NAMED else ""
            named = ", ".join(libraries[:_MAX_NAMED]) + more
            yield f"Results only in the {name} run: {len(rows)}, of {named}."
    if any(change.ratio and not change.ratio.interval for change in found.changes):
        yield (
            "A time from one process has no interval, so only a large change counts. "
            "To see smaller changes, use --profile default."
        )
