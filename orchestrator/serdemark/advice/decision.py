"""Decide whether a choice saves enough to be worth the change."""

from functools import partial
from typing import Literal, NamedTuple

from serdemark.advice.choice import Choice
from serdemark.advice.cost import Estimate
from serdemark.advice.recommendation import Recommendation
from serdemark.iterables import group_by

_NOMINAL_RATE = 1.0
MIN_CPU_SHARE, MIN_BYTES_SHARE = 0.25, 0.25
"""The fraction of the CPU time, or of the bytes sent, that a change must save."""
MIN_CORES_FOR_LIBRARIES, MIN_CORES_FOR_FORMAT, MIN_BYTES_PER_DAY = 0.25, 1.0, 100e9
"""What a change must also save when the rate is known. A migration must save more."""
MIN_LANGUAGE_SHARE = 0.05
"""The fraction of the CPU time that one language's change of library must save."""

Action = Literal["adopt", "stay", "change libraries", "change format", "measure again"]
Verdict = Literal[
    "worthwhile",
    "too noisy",
    "costs more",
    "more cores",
    "more bytes",
    "few cores",
    "few bytes",
    "small share",
    "no gain",
]
"""Whether a change is worth making, and otherwise the first rule that it fails."""

_STEPS: tuple[Action, ...] = ("change libraries", "change format")


class Decision(NamedTuple):
    """What to do. `choice` is what to run, or for `measure again` what may be worth running."""

    action: Action
    choice: Choice


def decide(advice: Recommendation) -> Decision | None:
    """Return the least disruptive option that no other beats by enough, if any is eligible."""
    if not advice.eligible:
        return None
    estimates = [estimate(advice, choice) for choice in advice.eligible]
    costs = {option: option.on_basis_of(*estimates).cost for option in estimates}
    estimates.sort(key=lambda option: costs[option].cores)
    if advice.options.has_both_prices:
        estimates.sort(key=lambda option: costs[option].monthly_cost or 0)
    if advice.baseline is None or any(
        "unsafe" in pick.objections for pick in advice.baseline.picks
    ):
        return Decision("adopt", estimates[0].choice)
    current = estimate(advice, advice.baseline)
    decision = Decision("stay", current.choice)
    for action in _STEPS:
        keeps_format = action == "change libraries"
        options = (
            option
            for option in estimates
            if (option.choice.format == advice.baseline.format) == keeps_format
        )
        by_verdict = group_by(options, partial(verdict_on, current=current))
        if "worthwhile" in by_verdict:
            winner = by_verdict["worthwhile"][0]
            current = _fewest_changes(advice, winner, current) if keeps_format else winner
            decision = Decision(action, current.choice)
        elif "too noisy" in by_verdict:
            return Decision("measure again", by_verdict["too noisy"][0].choice)
    return decision


def estimate(advice: Recommendation, choice: Choice) -> Estimate:
    """Return a choice's cost. Without a rate, only its ratios to other costs have a meaning."""
    return Estimate(choice, advice.options, advice.options.rate or _NOMINAL_RATE)


def _fewest_changes(advice: Recommendation, option: Estimate, current: Estimate) -> Estimate:
    """Keep the current library in each language where the option's would save little."""
    for kept in current.choice.benchmarks:
        pool = [
            kept if benchmark.id.language == kept.id.language else benchmark
            for benchmark in option.choice.benchmarks
        ]
        compatible = advice.chooser.best_by_format(pool)
        if kept not in advice.pool or not compatible or not compatible[0].is_eligible:
            continue
        mixed = estimate(advice, compatible[0])
        mixed_cores, option_cores, current_cores = (
            side.on_basis_of(mixed, option, current).cost.cores for side in (mixed, option, current)
        )
        is_small_loss = mixed_cores - option_cores < MIN_LANGUAGE_SHARE * current_cores
        if is_small_loss and verdict_on(mixed, current) == "worthwhile":
            option = mixed
    return option


def min_cores_for(choice: Choice, current: Choice) -> float:
    """Return the cores that a change must save when the rate is known."""
    return MIN_CORES_FOR_LIBRARIES if choice.format == current.format else MIN_CORES_FOR_FORMAT


def verdict_on(option: Estimate, current: Estimate) -> Verdict:
    """Judge a change from the current choice to an option."""
    option, current = option.on_basis_of(current), current.on_basis_of(option)
    saving, has_rate = option.saving_over(current), option.options.rate is not None
    current_cost = current.cost
    saved_cores, saved_bytes = current_cost.cores - option.cost.cores, saving.sent_bytes_per_day
    core_share = MIN_CPU_SHARE * current_cost.cores
    byte_share = MIN_BYTES_SHARE * current_cost.sent_bytes_per_day
    core_threshold = max(core_share, min_cores_for(option.choice, current.choice) * has_rate)
    byte_threshold = max(byte_share, MIN_BYTES_PER_DAY * has_rate)
    rules: list[tuple[bool, Verdict]] = [
        (option.options.has_both_prices and (saving.monthly_cost or 0) < 0, "costs more"),
        (saved_bytes >= byte_threshold and -saved_cores >= core_threshold, "more cores"),
        (saved_bytes >= byte_threshold, "worthwhile"),
        (saved_cores >= core_threshold and -saved_bytes >= byte_threshold, "more bytes"),
        (saved_cores >= core_threshold and saving.outcome == "too noisy", "too noisy"),
        (saved_cores >= core_threshold and saving.outcome == "faster", "worthwhile"),
        (saved_cores >= core_share and saving.outcome != "tie", "few cores"),
        (saved_bytes >= byte_share, "few bytes"),
        ((saving.cores or 0) > 0 or saved_bytes > 0, "small share"),
    ]
    return next((verdict for applies, verdict in rules if applies), "no gain")
