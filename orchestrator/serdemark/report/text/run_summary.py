"""The one-screen summary that ends a run: what to use, its reliability, and what is missing."""

from collections.abc import Iterator, Sequence

from serdemark.advice.recommendation import Recommendation, recommend
from serdemark.data.wire_formats import wire_format
from serdemark.iterables import group_by
from serdemark.records.events import Status
from serdemark.report import findings, formatting, layout
from serdemark.report.text import recommendation
from serdemark.results.quality import quality_of
from serdemark.results.result import Result
from serdemark.results.summary import Results
from serdemark.spec import Filter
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
    recommendations = recommend(results, Filter()) if results.measured else []
    sections = ["\n".join(_choices(advice, results)) for advice in recommendations[:_MAX_SCENARIOS]]
    if hidden_count := len(recommendations[_MAX_SCENARIOS:]):
        sections.append(f"The report has {quantity(hidden_count, 'more scenario')}.")
    reliability = [*findings.interruptions(results), *findings.origins(results)]
    if quality := quality_of(results):
        reliability.append(f"Quality: {quality.grade}. {quality.facts}")
        reliability.append(quality.advice)
    for lines in (reliability, list(_missing(results))):
        sections += ["\n".join(map(printable, lines))] if lines else []
    return "\n\n".join(sections if recommendations else ["Nothing was measured.", *sections])


def _choices(advice: Recommendation, results: Results) -> Iterator[str]:
    manifest = results.run.manifest
    first = next(row for row in results.measured if row.id.scenario == advice.scenario)
    yield printable(f"{formatting.heading(first, manifest)}:")
    yield printable(recommendation.headline(advice, results))
    best, rows = advice.choices[:_MAX_CHOICES], []
    for choice in best:
        pair = choice.pair
        ends = (formatting.label(end.first, manifest) for end in (pair.writer, pair.reader))
        rows.append([*recommendation.cells(advice, choice), " to ".join(dict.fromkeys(ends))])
    if rows:
        yield layout.plain(recommendation.header(advice), rows, left=(0, 4, 5))
    named_rows = [end.first for choice in best for end in (choice.pair.writer, choice.pair.reader)]
    yield from map(printable, findings.unmaintained(named_rows))
    if any(wire_format(choice.format).needs_writer_schema for choice in best):
        yield recommendation.AVRO_NOTE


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
    if row.status == "lossy":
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
