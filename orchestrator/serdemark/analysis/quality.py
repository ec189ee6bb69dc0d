"""How far a run can be trusted, in plain words."""

from statistics import median

from serdemark.analysis.summary import Summary

_MOST_DOUBTED = {"good": 0.05, "fair": 0.25}
_WIDEST = {"good": 0.05, "fair": 0.12}


def verdict(summary: Summary) -> str | None:
    cases = [case for case in summary.cases if case.status == "ok"]
    if not cases:
        return None
    doubted = sum(bool({"noisy", "unsettled"} & set(case.flags)) for case in cases)
    facts = f"{doubted} of {len(cases)} cases are noisy or unsettled"
    margins = [case.margin for case in cases if case.margin is not None]
    if summary.run.manifest.profile.rounds == 1:
        return (
            f"Quality: a first look, from one process a case; {facts}. "
            "For intervals and places, use --profile default."
        )
    if margins:
        facts += f", and the typical 95% interval is ±{median(margins):.1%}"
    for grade, advice in (
        ("good", "The ranking can be used"),
        ("fair", "Trust the large gaps only"),
    ):
        is_narrow = bool(margins) and median(margins) <= _WIDEST[grade]
        if is_narrow and doubted <= _MOST_DOUBTED[grade] * len(cases):
            return f"Quality: {grade}; {facts}. {advice}."
    return f"Quality: poor; {facts}. Do not rank by this run: `serdemark doctor` may tell why."
