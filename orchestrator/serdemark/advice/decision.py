"""Decide whether a choice saves enough to be worth the change."""

from typing import Literal, NamedTuple

from serdemark.advice.choice import Choice
from serdemark.advice.cost import Estimate
from serdemark.advice.recommendation import Recommendation

_NOMINAL_RATE = 1.0
MIN_CPU_SHARE, MIN_BYTES_SHARE = 0.25, 0.25
"""The fraction of the CPU time, or of the bytes sent, that a change must save."""
MIN_CORES_FOR_LIBRARIES, MIN_CORES_FOR_FORMAT, MIN_BYTES_PER_DAY = 0.25, 1.0, 100e9
"""What a change must also save when the rate is known. A migration must save more."""
MIN_LANGUAGE_SHARE = 0.05
"""The fraction of the CPU time that one language's change of library must save."""

Action = Literal["adopt", "stay", "change libraries", "change format", "measure again"]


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
    for action, min_cores in _STEPS:
        keeps_format = action == "change libraries"
        options = (
            option
            for option in estimates
            if (option.choice.format == advice.baseline.format) == keeps_format
        )
        verdicts = [(option, _is_worthwhile(option, current, min_cores)) for option in options]
        if winner := next((option for option, verdict in verdicts if verdict), None):
            current = _fewest_changes(advice, winner, current) if keeps_format else winner
            decision = Decision(action, current.choice)
        elif doubtful := next((option for option, verdict in verdicts if verdict is None), None):
            return Decision("measure again", doubtful.choice)
    return decision


_STEPS: tuple[tuple[Action, float], ...] = (
    ("change libraries", MIN_CORES_FOR_LIBRARIES),
    ("change format", MIN_CORES_FOR_FORMAT),
)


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
        if is_small_loss and _is_worthwhile(mixed, current, MIN_CORES_FOR_LIBRARIES):
            option = mixed
    return option


def _is_worthwhile(option: Estimate, current: Estimate, min_cores: float) -> bool | None:
    """Return whether an option saves enough, or None if the run is too noisy to tell."""
    option, current = option.on_basis_of(current), current.on_basis_of(option)
    saving, cost, has_rate = (
        option.saving_over(current),
        current.cost,
        option.options.rate is not None,
    )
    cores = cost.cores - option.cost.cores
    core_threshold = max(MIN_CPU_SHARE * cost.cores, min_cores * has_rate)
    byte_threshold = max(MIN_BYTES_SHARE * cost.sent_bytes_per_day, MIN_BYTES_PER_DAY * has_rate)
    if option.options.has_both_prices and (saving.monthly_cost or 0) < 0:
        return False
    if saving.sent_bytes_per_day >= byte_threshold and -cores < core_threshold:
        return True
    if cores < core_threshold or -saving.sent_bytes_per_day >= byte_threshold:
        return False
    return None if saving.outcome == "too noisy" else saving.outcome == "faster"
