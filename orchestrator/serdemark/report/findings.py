"""The findings that qualify a run's numbers, worded once for the terminal and the page."""

from collections.abc import Iterable, Iterator

from serdemark.iterables import of_type
from serdemark.noise import is_undisturbed
from serdemark.records.events import OverBudget, Resume, TaskEnd
from serdemark.report import formatting
from serdemark.results.result import FLAGS, Result
from serdemark.results.statistics import CROSS_RUN_TIE
from serdemark.results.summary import Results
from serdemark.text import quantity


def lossy(results: Results) -> list[str]:
    """Describe each lossy library, as in `node/avsc changes statuses[0].id, in tweets`."""
    datasets: dict[str, dict[str, None]] = {}
    for row in (row for row in results.rows if row.status == "lossy"):
        path = next((change.path for change in row.changes), "") or "the data"
        finding = f"{formatting.name(row.id, results.run.manifest)} changes {path}"
        datasets.setdefault(finding, {})[row.id.dataset] = None
    return [f"{finding}, in {', '.join(names)}" for finding, names in datasets.items()]


def shortened(results: Results) -> Iterator[str]:
    """Name the results that took fewer samples."""
    for row in (row for row in results.rows if "time-budget" in row.flags):
        name = formatting.name(row.id, results.run.manifest)
        context = f"{row.operation} {formatting.scenario(row)}, {row.id.api}"
        yield f"{name}, {context}: {quantity(row.samples or 0, 'sample')}"


def unmaintained(rows: Iterable[Result]) -> list[str]:
    notices = {row.id.library: row.library.unmaintained for row in rows}
    return [f"{name} is unmaintained. {notice}" for name, notice in notices.items() if notice]


def interruptions(results: Results) -> Iterator[str]:
    run = results.run
    if not run.is_complete:
        yield "This run is partial: it was interrupted, or is still running."
    if resumes := sum(isinstance(event, Resume) for event in run.events):
        yield f"It was interrupted and resumed {'once' if resumes == 1 else f'{resumes} times'}."
    if omitted := [work for event in of_type(run.events, OverBudget) for work in event.left_out]:
        yield f"To keep to its --budget, the run left out {formatting.joined(omitted)}."


def origins(results: Results) -> Iterator[str]:
    """Describe the consequences if the samples come from several runs or machines."""
    all_origins = results.run.origins
    if (runs := len({origin.run for origin in all_origins})) > 1:
        yield (
            f"This merges {runs} runs of one kind of machine. Times from different runs are told "
            f"apart only by {CROSS_RUN_TIE - 1:.0%} or more."
        )
    if (machines := len(all_origins)) > runs:
        yield f"{machines} machines measured this. Each round of a scenario ran on one of them."
    if any(isinstance(event, TaskEnd) and event.shared_host for event in results.run.events):
        yield "Several Dask workers shared a host, and so may have disturbed each other."


def conditions(results: Results) -> Iterator[str]:
    run = results.run
    yield from interruptions(results)
    yield from origins(results)
    if run.manifest.plan and not run.manifest.controls.priority_raised:
        yield "The run could not raise its priority, so other programs could disturb it more."
    if results.quiet_share is not None:
        yield (
            f"The machine was quiet for {results.quiet_share:.0%} of the samples. "
            f"{_counted(results)}"
        )
    if results.measured:
        yield formatting.collections(row.id.gc for row in results.measured)


def _counted(results: Results) -> str:
    if not results.is_filtered:
        return "All samples count."
    noisy_count = sum(
        not all(
            is_undisturbed(block, results.noise_floor_ns) for block in measurements.counted_blocks
        )
        for measurements in results.measurements.values()
    )
    exception = f", except in {quantity(noisy_count, 'result')} that had too few" * bool(
        noisy_count
    )
    return f"Only those count{exception}."


def doubts(results: Results) -> dict[str, str]:
    """Return the meaning of each flag that occurs."""
    flags = {flag for row in results.rows for flag in row.flags}
    return {flag: FLAGS[flag] for flag in sorted(flags)}
