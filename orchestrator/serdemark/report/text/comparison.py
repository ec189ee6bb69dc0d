"""A comparison of two runs as text, as Markdown for a pull request, and as a chart."""

from collections import Counter
from collections.abc import Iterator, Sequence

from serdemark.records.manifest import Manifest
from serdemark.report import formatting, layout
from serdemark.report.charts.model import Chart, Panel, Ratio, Row, RowChart
from serdemark.results.comparison import MAX_FLOOR_RATIO, VERDICTS, Change, Comparison
from serdemark.results.result import Result
from serdemark.results.summary import Results
from serdemark.text import printable

_HEADER = ("library", "benchmark", "old", "new", "new ÷ old", "95% interval", "bytes", "verdict")
_LEFT = (0, 1, 7)
_SETUP_HEADER = ("what differs", "old", "new")
_MAX_CHARTED = 80
_MAX_NAMED = 8
_MAX_FOLDED = 150
"""Hosts limit a comment to about 65,000 characters."""


def text(comparison: Comparison, limit: float | None) -> str:
    parts = []
    if comparison.changes:
        rows = [_cells(comparison, change) for change in comparison.changes]
        parts.append(layout.plain(_HEADER, rows, _LEFT))
    if differences := comparison.machines + comparison.settings:
        parts.append(layout.plain(_SETUP_HEADER, differences, (0, 1, 2)))
    warnings = (f"Warning: {warning}" for warning in _warnings(comparison))
    lines = [*_notes(comparison), *warnings, _headline(comparison, limit)]
    return "\n\n".join([*parts, "\n".join(map(printable, lines))])


def markdown(comparison: Comparison, limit: float | None) -> str:
    """Return the comparison as Markdown, with the unchanged results folded away."""

    def table(header: Sequence[str], rows: layout.Rows, left: Sequence[int]) -> str:
        return layout.markdown(header, [list(map(layout.escape, row)) for row in rows], left)

    significant = ("broke", "slower", "faster")
    changed = [change for change in comparison.changes if change.verdict in significant]
    unchanged = comparison.changes[len(changed) :]
    parts = [f"**{layout.escape(_headline(comparison, limit))}**"]
    parts += [f"> **Warning:** {layout.escape(warning)}" for warning in _warnings(comparison)]
    if changed:
        parts.append(table(_HEADER, [_cells(comparison, change) for change in changed], _LEFT))
    if differences := comparison.machines + comparison.settings:
        parts.append(table(_SETUP_HEADER, differences, (0, 1, 2)))
    if unchanged:
        shown = _largest(unchanged, _MAX_FOLDED)
        qualifier = f", of which the {len(shown)} that differ most" * (len(shown) < len(unchanged))
        parts += [
            f"<details><summary>The other results: {len(unchanged)}{qualifier}</summary>",
            table(_HEADER, [_cells(comparison, change) for change in shown], _LEFT),
            "</details>",
        ]
    parts.append("\n".join(f"- {layout.escape(note)}" for note in _notes(comparison)))
    if not comparison.could_judge(limit):
        parts.append(layout.escape(_headline(comparison, limit)))
    return "\n\n".join(parts)


def charts(comparison: Comparison) -> list[Chart]:
    timed = [change for change in comparison.changes if change.ratio]
    shown = [(change, change.ratio) for change in _largest(timed, _MAX_CHARTED) if change.ratio]
    shown.sort(key=lambda pair: -pair[1].value)
    if not shown:
        return []
    manifest = comparison.new.run.manifest
    rows, marks = [], []
    for change, ratio in shown:
        language = change.new.id.language
        label = f"{formatting.label(change.new, manifest)}: {_operation(change.new, manifest)}"
        rows.append(Row(label, manifest.workers[language].title, manifest.workers[language].colour))
        sign = {"slower": " ▲", "faster": " ▼", "no verdict": " ?"}.get(change.verdict, "")
        low, high = ratio.interval or (ratio.value, ratio.value)
        marks.append(Ratio(ratio.value, low, high, f"{ratio.value:.2f}×{sign}"))
    notes = ["Lines: the 95% interval, where known. ▲ slower, ▼ faster, ? no verdict."]
    if len(shown) < len(timed):
        notes.append(f"Of {len(timed)} results, the {len(shown)} that matter most.")
    notes += _warnings(comparison)
    notes.append(f"Old: {_origin(comparison.old)}\nNew: {_origin(comparison.new)}")
    title = "New time over old"
    return [RowChart("compare", title, notes, rows, [Panel("", marks)], quantity="ratio")]


def _largest(changes: Sequence[Change], max_count: int) -> list[Change]:
    """Keep the changes with a verdict, then the largest others, in their original order."""

    def weight(index: int) -> tuple[bool, float]:
        time_ratio = changes[index].ratio
        ratio = time_ratio.value if time_ratio and time_ratio.value else 1e9
        return changes[index].verdict not in ("slower", "faster"), -max(ratio, 1 / ratio)

    return [changes[index] for index in sorted(sorted(range(len(changes)), key=weight)[:max_count])]


def _operation(row: Result, manifest: Manifest) -> str:
    gc = formatting.gc_suffix(row.id, manifest)
    return f"{row.operation} {formatting.scenario(row)}, {row.id.api}{gc}"


def _cells(comparison: Comparison, change: Change) -> list[str]:
    sizes = [formatting.count(row.size_bytes) for row in (change.old, change.new)]
    interval = change.ratio and change.ratio.interval
    return [
        formatting.label(change.new, comparison.new.run.manifest),
        _operation(change.new, comparison.new.run.manifest),
        formatting.duration(change.old.time_ns),
        formatting.duration(change.new.time_ns),
        f"{change.ratio.value:.2f}" if change.ratio else "",
        f"{interval.low:.2f} to {interval.high:.2f}" if interval else "",
        " → ".join(sizes) if all(sizes) and sizes[0] != sizes[1] else "",
        change.verdict + (f" ({change.reason})" if change.reason else ""),
    ]


def _headline(comparison: Comparison, limit: float | None) -> str:
    """Summarize the verdicts. Undecided results come first, so that none is taken for a pass."""
    counts = Counter(change.verdict for change in comparison.changes)
    tallies = (f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])
    summary = ", ".join(tallies) or "none was measured"
    parts = [f"Of the results in both runs: {summary}."]
    percent = f"{100 * (limit or 0):g}%"
    if not comparison.could_judge(limit):
        undecided = f"{len(comparison.undecided(limit))} of {len(comparison.changes)} results"
        against = "" if limit is None else f" against the limit of {percent}"
        undecided = undecided if comparison.changes else "anything"
        parts.insert(0, f"Could not judge {undecided}{against}.")
    if failures := comparison.failures(limit):
        parts.append(f"The limit of {percent} fails for {len(failures)} of them.")
    elif limit is not None and comparison.could_judge(limit):
        parts.append(f"All are within the limit of {percent}.")
    return " ".join(parts)


def _warnings(comparison: Comparison) -> Iterator[str]:
    if comparison.machines:
        names = ", ".join(difference.name for difference in comparison.machines)
        yield f"the machines differ ({names}), so a change may not come from the code."
    if comparison.floors_disagree:
        old = formatting.duration(comparison.old.noise_floor_ns)
        new = formatting.duration(comparison.new.noise_floor_ns)
        yield (
            f"the noise floors disagree, {old} against {new}, by over {MAX_FLOOR_RATIO - 1:.0%}: "
            "the core ran at different speeds, so only a change well beyond that gap gets a "
            "verdict. Repeat both runs on one idle machine, or use `serdemark ab`."
        )
    for name, side in (("old", comparison.old), ("new", comparison.new)):
        if not side.run.is_complete:
            yield f"the {name} run is partial: it was interrupted."


def _origin(results: Results) -> str:
    floor = formatting.duration(results.noise_floor_ns)
    return f"{formatting.provenance(results.run.manifest)} · noise floor {floor}"


def _notes(comparison: Comparison) -> Iterator[str]:
    yield f"Old: {_origin(comparison.old)}"
    yield f"New: {_origin(comparison.new)}"
    if not comparison.machines + comparison.settings:
        yield "Versions and settings are the same."
    if comparison.changes:
        yield formatting.collections(change.new.id.gc for change in comparison.changes)
    for name, rows in (("old", comparison.only_old), ("new", comparison.only_new)):
        if libraries := sorted({row.id.library for row in rows}):
            suffix = " and more" if len(libraries) > _MAX_NAMED else ""
            listed = ", ".join(libraries[:_MAX_NAMED]) + suffix
            yield f"Results only in the {name} run: {len(rows)}, of {listed}."
    if any(change.ratio and not change.ratio.interval for change in comparison.changes):
        yield (
            "A time from one process has no interval, so only a large change counts. "
            "To see smaller changes, use --profile default."
        )
