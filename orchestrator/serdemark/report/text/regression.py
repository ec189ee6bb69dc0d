"""The verdict of `serdemark ab`, as text or as Markdown for a pull request."""

from serdemark.report import formatting, layout
from serdemark.results.regression import CONFIDENCE, Finding, Regression

_HEADER = ("benchmark", "base", "change", "difference", f"{CONFIDENCE:.0%} interval", "verdict")
_LEFT = (0, 5)


def render(regression: Regression, *, as_markdown: bool) -> str:
    rows = list(map(_cells, regression.findings))
    processes = max(finding.change.processes or 0 for finding in regression.findings)
    method = f"Each side ran in {processes} fresh processes, sampled in turns. " * bool(processes)
    footer = method + formatting.provenance(regression.results.run.manifest)
    if not as_markdown:
        return f"{layout.plain(_HEADER, rows, _LEFT)}\n\n{footer}\n{_headline(regression)}"
    table = layout.markdown(_HEADER, [list(map(layout.escape, row)) for row in rows], _LEFT)
    return f"**{layout.escape(_headline(regression))}**\n\n{table}\n\n{layout.escape(footer)}"


def _headline(regression: Regression) -> str:
    library = regression.findings[0].change.id.library.rpartition("@")[0]
    limit = f"{100 * regression.limit:g}%"
    return {
        "broke": f"Failed: the change breaks {library}.",
        "too slow": f"Failed: the change makes {library} over {limit} slower.",
        "could not tell": f"Could not tell whether the change makes {library} over {limit} slower.",
        "within the limit": f"Passed: the change does not make {library} over {limit} slower.",
    }[regression.verdict]


def _cells(finding: Finding) -> list[str]:
    interval = finding.ratio and finding.ratio.interval
    api = "" if finding.change.id.api == "bytes" else f", {finding.change.id.api}"
    return [
        f"{finding.change.operation} {formatting.scenario(finding.change)}{api}",
        formatting.duration(finding.base.time_ns),
        formatting.duration(finding.change.time_ns),
        f"{finding.ratio.value - 1:+.1%}" if finding.ratio else "",
        f"{interval.low - 1:+.1%} to {interval.high - 1:+.1%}" if interval else "",
        finding.verdict + (f" ({finding.reason})" if finding.reason else ""),
    ]
