"""How far a run can be trusted, in plain words."""

from statistics import median
from typing import Literal, NamedTuple

from serdemark.results.summary import Results

Grade = Literal["a first look", "good", "fair", "poor"]
_GRADES: tuple[tuple[Grade, float, float, str], ...] = (
    ("good", 0.05, 0.05, "The ranking can be used."),
    ("fair", 0.25, 0.12, "Trust the large gaps only."),
)
"""Each grade's greatest share of doubted results, its widest typical interval, and its advice."""


class Quality(NamedTuple):
    grade: Grade
    facts: str
    advice: str


def quality_of(results: Results) -> Quality | None:
    rows = results.measured
    if not rows:
        return None
    doubted = sum(bool(row.time and row.time.is_doubted) for row in rows)
    facts = f"{doubted} of {len(rows)} results are noisy or unsettled"
    margins = [row.margin for row in rows if row.margin is not None]
    if results.run.manifest.profile.rounds == 1 or all(row.processes == 1 for row in rows):
        advice = "For intervals and ranks, run --profile default to its end."
        return Quality("a first look", f"Each time is from one process, and {facts}.", advice)
    facts += f", and the typical 95% interval is ±{median(margins):.1%}." if margins else "."
    for grade, most_doubted, widest, advice in _GRADES:
        if margins and median(margins) <= widest and doubted <= most_doubted * len(rows):
            return Quality(grade, facts, advice)
    return Quality("poor", facts, "Do not rank by this run: `serdemark doctor` may tell why.")
