"""The verdict of `serdemark ab`, as text or as Markdown for a pull request."""

from serdemark.report import formatting, layout
from serdemark.results.regression import CONFIDENCE, Finding, Regression

_HEADER = ("benchmark", "base", "change", "difference", f"{CONFIDENCE:.0%} interval", "verdict")
_LEFT = (0, 5)


def render(found: Regression, *, as_markdown: bool) -> str:
    rows = list(map(_cells, found.findings))
    processes = max(own.change.processes or 0 for own in found.findings)
    method = (
        f"Each side ran in {processes} fresh processes, sampled in turns. " if processes else ""
    )
    closing = method + formatting.provenance(found.results.run.manifest)
    if not as_markdown:
        return "\n\n".join([layout.plain(_HEADER, rows, _LEFT), f"{closing}\n{_headline(found)}"])
    table = layout.markdown(_HEADER, [list(map(layout.escape, row)) for row in rows], _LEFT)
    return "\n\n".join([f"**{layout.escape(_headline(found))}**", table, layout.escape(closing)])


def _headline(found: Regression) -> str:
    library = found.findings[0].change.id.library.rpartition("@")[0]
    limit = f"{100 * found.limit:g}%"
    return {
        "broke": f"Failed: the change breaks {library}.",
        "too slow": f"Failed: the change makes {library} over {limit} slower.",
        "could not tell": f"Could not tell whether the change makes {library} over {limit} slower.",
        "within the limit": f"Passed: the change does not make {library} over {limit} slower.",
    }[found.verdict]


def _cells(own: Finding) -> list[str]:
    interval = own.ratio and own.ratio.interval
    api = "" if own.change.id.api == "bytes" else f", {own.change.id.api}"
    return [
        f"{own.change.operation} {formatting.scenario(own.change)}{api}",
        formatting.duration(own.base.time_ns),
        formatting.duration(own.change.time_ns),
        f"{own.ratio.value - 1:+.1%}" if own.ratio else "",
        f"{interval.low - 1:+.1%} to {interval.high - 1:+.1%}" if interval else "",
        own.verdict + (f" ({own.reason})" if own.reason else ""),
    ]
