"""The one-screen summary that ends a run: what to use, its reliability, and what is missing."""

from collections.abc import Iterator, Sequence

from serdemark.advice.options import AdviceOptions
from serdemark.advice.recommendation import Recommendation, recommend
from serdemark.iterables import group_by, unique
from serdemark.records.base import ROUND_TRIP_OPERATIONS
from serdemark.records.events import UNDER_LOAD, Status
from serdemark.report import findings, formatting, layout
from serdemark.report.text import advice_sentences, load, recommendation
from serdemark.results.quality import quality_of
from serdemark.results.ranks import beaten_by
from serdemark.results.result import Result, by_scenario
from serdemark.results.summary import Results
from serdemark.text import printable, quantity

_MAX_SCENARIOS, _MAX_CHOICES, _MAX_NAMES, _MAX_REASONS = 2, 4, 2, 3
_MAX_REASON_LENGTH = 130
_STATUS_TITLES: dict[Status, str] = {
    "lossy": "Changed the data",
    "failed": "Failed",
    "unavailable": "Could not be installed",
    "unsupported": "Unsupported",
    "skipped": "Left out",
}


def text(results: Results) -> str:
    spec, measured = results.run.manifest.spec, {row.id.language for row in results.measured}
    options = AdviceOptions(
        languages=tuple(name for name in (spec.languages if spec else ()) if name in measured)
    )
    recommendations = recommend(results, options) if measured else []
    groups = list(group_by(recommendations, lambda advice: advice.scenario).values())
    shown_count = 1 if groups and recommendation.is_overview(groups[0]) else _MAX_SCENARIOS
    sections = ["\n".join(_choices(group, results)) for group in groups[:shown_count]]
    for benchmarks in list(by_scenario(results.measured).values())[:shown_count]:
        sections += load.table(benchmarks, results.run.manifest)
    if hidden_count := len(groups[shown_count:]):
        sections.append(f"The report has {quantity(hidden_count, 'more scenario')}.")
    reliability = [*findings.interruptions(results), *findings.origins(results)]
    if quality := quality_of(results):
        reliability.append(f"Quality: {quality.grade}. {quality.facts}")
        reliability.append(quality.advice)
    for lines in (list(_own_libraries(results)), reliability, list(_missing(results))):
        sections += ["\n".join(map(printable, lines))] if lines else []
    return "\n\n".join(sections if recommendations else ["Nothing was measured.", *sections])


def _choices(group: Sequence[Recommendation], results: Results) -> Iterator[str]:
    if recommendation.is_overview(group):
        yield from recommendation.overview(group, results)
        return
    advice, manifest = group[0], results.run.manifest
    yield f"{recommendation.heading(advice, results)}:"
    yield printable(advice_sentences.headline(advice, results))
    best, rows = advice.choices[:_MAX_CHOICES], []
    for choice in best:
        labels = (formatting.label(benchmark.first, manifest) for benchmark in choice.benchmarks)
        rows.append([*recommendation.cells(advice, choice), ", ".join(labels)])
    if rows:
        yield layout.plain(recommendation.header(advice), rows, left=(0, 3, 4))
        notes = [*advice_sentences.warnings(advice, best), advice_sentences.baseline_note(advice)]
        yield from map(printable, notes)


def _own_libraries(results: Results) -> Iterator[str]:
    """Yield the rank of each of the user's libraries among those of its language."""
    manifest = results.run.manifest
    for benchmarks in list(by_scenario(results.measured).values())[:_MAX_SCENARIOS]:
        for entry in (entry for entry in benchmarks if entry.first.library.is_users_own):
            operations = [name for name in ROUND_TRIP_OPERATIONS if name in entry.by_operation]
            peers = (peer for peer in benchmarks if peer.id.language == entry.id.language)
            times = {
                peer: time for peer in peers if (time := peer.time(*operations, with_copy=True))
            }
            beaters, index = beaten_by(list(times.values())), list(times).index(entry)
            places = (
                1 + len(beaters[index]),
                len(times) - sum(index in others for others in beaters),
            )
            yield (
                f"Your {formatting.name(entry.id, manifest)} ranks "
                f"{'–'.join(map(str, unique(places)))} of "
                f"{len(times)} in {manifest.workers[entry.id.language].title}, at "
                f"{formatting.duration(times[entry].value)} to {' and '.join(operations)} "
                f"{formatting.scenario(entry.first)}."
            )


def _missing(results: Results) -> Iterator[str]:
    """Yield a line for each reason that rows have no numbers."""
    for status, title in _STATUS_TITLES.items():
        by_reason = group_by((row for row in results.rows if row.status == status), _reason)
        groups = sorted(by_reason.items(), key=lambda group: -len(group[1]))
        for reason, rows in groups[:_MAX_REASONS]:
            yield f"{title}: {_names(rows)}: {reason}."
        if rest := [row for _, rows in groups[_MAX_REASONS:] for row in rows]:
            yield f"{title}, for other reasons: {_names(rest)}."


def _reason(row: Result) -> str:
    """Return a row's reason without what is specific to its library, so that rows group."""
    if row.status == "lossy" and not (row.reason or "").startswith(UNDER_LOAD):
        return f"at {next((change.path for change in row.changes), '') or 'the top level'}"
    if row.is_fetch_failure:
        return "could not fetch their packages"
    line = (row.reason or "").partition("\n")[0].rstrip(".")
    return line if len(line) <= _MAX_REASON_LENGTH else f"{line[: _MAX_REASON_LENGTH - 1]}…"


def _names(rows: Sequence[Result]) -> str:
    names = list(dict.fromkeys(row.id.library for row in rows))
    remainder = names[_MAX_NAMES:]
    remainder = [f"{len(remainder)} more"] if len(remainder) > 1 else remainder
    return formatting.joined([*names[:_MAX_NAMES], *remainder])
