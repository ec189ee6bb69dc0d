"""Which libraries are fastest in each of several runs. No time is compared with another run's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from serdemark.results.ranks import beaten_by
from serdemark.results.result import BenchmarkResults, by_scenario
from serdemark.results.summary import Results
from serdemark.spec import BenchmarkId, Scenario


@dataclass(frozen=True)
class Standing:
    """One scenario in one run. A round trip counts the copy from and to the application's types.

    `winners` has, for each language, the libraries that none of that language beats.
    """

    benchmarks: Mapping[BenchmarkId, BenchmarkResults]
    winners: Mapping[str, set[BenchmarkId]]


def standings(every: Sequence[Results]) -> dict[Scenario, list[Standing]]:
    """Only the libraries that all the runs with that language measured can win."""
    scenarios = [by_scenario(results.measured) for results in every]
    found = {}
    for scenario in sorted({key for own in scenarios for key in own}):
        measured = [{b.id: b for b in own.get(scenario, []) if b.round_trip()} for own in scenarios]
        found[scenario] = [Standing(own, _winners(own, measured)) for own in measured]
    return found


def changes_winner(language: str, columns: Sequence[Standing]) -> bool:
    """A winner changes only if no library is among the fastest in all the runs."""
    winners = [own.winners[language] for own in columns if own.winners.get(language)]
    return len(winners) > 1 and not set.intersection(*winners)


def _winners(
    own: Mapping[BenchmarkId, BenchmarkResults],
    every: Sequence[Mapping[BenchmarkId, BenchmarkResults]],
) -> dict[str, set[BenchmarkId]]:
    winners = {}
    for language in sorted({key.language for key in own}):
        having = [other for other in every if any(key.language == language for key in other)]
        rivals = [k for k in own if k.language == language and all(k in other for other in having)]
        beaters = beaten_by([own[key].round_trip(with_copy=True) for key in rivals])
        winners[language] = {key for key, by in zip(rivals, beaters, strict=True) if not by}
    return winners
