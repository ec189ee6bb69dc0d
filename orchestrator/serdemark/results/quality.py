"""Grade how far a run's times can be trusted."""

from statistics import median
from typing import Literal, NamedTuple

from serdemark.results.summary import Results

Grade = Literal["a first look", "good", "fair", "poor"]
_FEW_DOUBTED_SHARE = 0.05
_GRADES: tuple[tuple[Grade, float, float, str], ...] = (
    ("good", _FEW_DOUBTED_SHARE, 0.05, "You can act on the ranking. Sizes are exact."),
    ("fair", 0.25, 0.12, "Trust only the large gaps. For the others, use an idle machine."),
)
"""Each grade, its maximum fraction of flagged results and median margin, and its advice."""
_ADAPTIVE_FACT = "Libraries that could not change a first choice were timed once. "
_ADAPTIVE_ADVICE = "You can act on the recommendation. Sizes are exact."
_WIDE_ADAPTIVE_ADVICE = (
    "You can act on the recommendation, which says where a gap is too small to tell. "
    "The default profile gives more precise times."
)
"""`decide` stops once a gap is established, so a wide margin alone is no sign of a busy machine."""


class Quality(NamedTuple):
    grade: Grade
    facts: str
    advice: str

    @property
    def is_provisional(self) -> bool:
        """Whether the run should be repeated before anyone acts on it."""
        return self.grade in ("a first look", "poor")

    @property
    def summary(self) -> str:
        return f"Quality: {self.grade}. {self.facts} {self.advice}"


def quality_of(results: Results) -> Quality | None:
    rows = results.measured
    if not rows:
        return None
    doubted = sum(bool(row.time and row.time.is_doubted) for row in rows)
    conditions = (
        f"{doubted} of {len(rows)} times may read slow, since the machine was busy or the library "
        "was still warming up."
        if doubted
        else "Every library had warmed up, and was timed while the machine was quiet."
    )
    if results.run.manifest.threads:
        conditions += " The tests under load are judged separately."
    margins = [row.margin for row in rows if row.margin is not None]
    profile = results.run.manifest.profile
    if (profile.rounds == 1 and not profile.is_adaptive) or all(row.processes == 1 for row in rows):
        advice = "Before you decide, run it again with `--profile decide`, to completion."
        facts = "Each time was measured once, so a gap of under a quarter may be chance. "
        facts += conditions
        return Quality("a first look", facts, advice)
    precision = f"A typical time is known to within {median(margins):.1%}. " if margins else ""
    if profile.is_adaptive:
        precision = precision.replace("A typical", "A contender's typical") + _ADAPTIVE_FACT
    facts = precision + conditions
    for grade, max_doubted_share, max_margin, advice in _GRADES:
        if margins and median(margins) <= max_margin and doubted <= max_doubted_share * len(rows):
            if not profile.is_adaptive or doubted > _FEW_DOUBTED_SHARE * len(rows):
                return Quality(grade, facts, advice)
            return Quality(
                grade, facts, _ADAPTIVE_ADVICE if grade == "good" else _WIDE_ADAPTIVE_ADVICE
            )
    advice = "Do not rank by this run. Run `serdemark doctor`, and try again on an idle machine."
    return Quality("poor", facts, advice)
