"""A study's published measurements beside a run's, and the verdict on each of its claims."""

from collections.abc import Iterator

from serdemark.records.study import Claim, Study, StudyMetric
from serdemark.report import formatting, layout
from serdemark.results import claims
from serdemark.results.claims import Finding
from serdemark.results.summary import Results

_TIMES = ("serialize", "deserialize", "open", "round_trip", "cold_serialize")


def markdown(
    results: Results, study: Study, heading: str = "#", fallback: Results | None = None
) -> str:
    """Return a study as Markdown. Results taken from the `fallback` run get a dagger."""
    parts = [f"{heading} {layout.escape(study.title)}", layout.escape(study.credit)]
    parts += [layout.escape(study.note)] if study.note else []
    for header, rows, left in _tables(results, study, fallback):
        parts.append(layout.markdown(header, [list(map(layout.escape, row)) for row in rows], left))
    return "\n\n".join(parts) + "\n"


def text(results: Results, study: Study) -> str:
    (_, rows, _), *published = _tables(results, study)
    lines = [f"{verdict:>17}  {claim}\n{'':19}{evidence}" for claim, verdict, evidence in rows]
    tables = [layout.plain(*table) for table in published]
    return "\n\n".join([f"{study.title}\n{study.credit}", "\n".join(lines), *tables])


def _tables(
    results: Results, study: Study, fallback: Results | None = None
) -> Iterator[tuple[list[str], list[list[str]], list[int]]]:
    rows = [_verdict(results, study, claim, fallback) for claim in study.claims]
    rows += [[claim.text, *claims.judge_ability(results, claim)] for claim in study.abilities]
    yield ["Claim", "Verdict", "The comparison that is worst for it"], rows, [0, 1, 2]
    rows = [
        [
            _metric(published.metric),
            selector,
            f"{formatting.count(value)} {published.unit}".rstrip(),
            _current_value(results, study, selector, published.metric, fallback),
        ]
        for published in study.published
        for selector, value in published.figures.items()
    ]
    if rows:
        yield ["Metric", "Benchmark", "Published", "Today"], rows, [0, 1]


def _verdict(results: Results, study: Study, claim: Claim, fallback: Results | None) -> list[str]:
    finding = claims.judge(results, study, claim)
    if fallback and finding.reason == "unavailable":
        text, verdict, evidence = _verdict(fallback, study, claim, None)
        return [text, f"{verdict} †", evidence]
    return [claim.text, finding.verdict, _evidence(claim, finding)]


def _current_value(
    results: Results, study: Study, selector: str, metric: StudyMetric, fallback: Results | None
) -> str:
    measurement = claims.measurement(results, study, selector, metric)
    if fallback and measurement == "unavailable":
        return f"{_current_value(fallback, study, selector, metric, None)} †"
    if isinstance(measurement, str):
        return measurement
    format_value = formatting.duration if metric in _TIMES else formatting.count
    return format_value(measurement.value)


def _evidence(claim: Claim, finding: Finding) -> str:
    if finding.ratio is None:
        return f"{finding.this}: {finding.reason}"
    bounds = f"{claim.above:g} to {claim.below:g}" if claim.below else f"over {claim.above:g}"
    bounds = bounds.replace("0 to", "under", 1) if not claim.above else bounds
    pair = f"{finding.this} ÷ {finding.that}" if finding.that else finding.this
    return f"{_metric(finding.metric)}: {pair} = {finding.ratio:.3g} (claimed: {bounds})"


def _metric(metric: StudyMetric) -> str:
    return metric.replace("_bytes", ", bytes allocated").replace("_", " ")
