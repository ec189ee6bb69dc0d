"""What a reader must know before any figure, worded once for the terminal and the page."""

from collections.abc import Iterator

from serdemark.analysis.case import FLAGS, Case
from serdemark.analysis.summary import Summary
from serdemark.model import Resume
from serdemark.report import words


def change(case: Case) -> str:
    """Say what a lossy library did, as in `changes statuses[0].id`."""
    path, found, _ = (case.reason or "").partition(": gave ")
    return f"changes {path if found else 'the data'}"


def lossy(summary: Summary) -> list[str]:
    places: dict[str, dict[str, None]] = {}
    for case in summary.cases:
        if case.status == "lossy":
            finding = f"{words.label(case, summary.run.manifest)} {change(case)}"
            places.setdefault(finding, {})[case.dataset] = None
    return [f"{finding}, in {', '.join(datasets)}" for finding, datasets in places.items()]


def shortened(summary: Summary) -> Iterator[str]:
    """Name the cases that took fewer samples."""
    for case in summary.cases:
        if "time-budget" in case.flags:
            name = words.label(case, summary.run.manifest)
            where = f"{case.operation} {words.scenario(case)}, {case.api}"
            yield f"{name}, {where}: {words.count(case.samples)} samples"


def conditions(summary: Summary) -> Iterator[str]:
    if not summary.run.is_complete:
        yield "This run is partial: it was stopped before its end."
    if stops := sum(isinstance(event, Resume) for event in summary.run.events):
        yield f"It was stopped and resumed {'once' if stops == 1 else f'{stops} times'}."
    if summary.run.manifest.plan and not summary.run.manifest.controls.priority_raised:
        yield "The run had no right to raise its priority, so other programs could disturb it more."
    if summary.quiet_share is not None:
        used = "The figures use those." if summary.gated else "The figures use all blocks."
        yield (
            f"The core was quiet during {summary.quiet_share:.0%} of the blocks, by a floor of "
            f"{words.duration(summary.floor_ns)}. {used}"
        )
    yield from map(words.collections, sorted({c.gc for c in summary.cases if c.status == "ok"}))


def doubts(summary: Summary) -> dict[str, str]:
    """The meaning of each flag that occurs."""
    return {flag: FLAGS[flag] for flag in sorted({f for c in summary.cases for f in c.flags})}
