"""The fastest libraries in each of several runs. No time is compared with another run's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from serdemark.records.base import ROUND_TRIP_OPERATIONS
from serdemark.results.ranks import fastest_benchmarks
from serdemark.results.result import BenchmarkResults, by_scenario
from serdemark.results.summary import Results
from serdemark.spec import BenchmarkId, Scenario

_Benchmarks = Mapping[BenchmarkId, BenchmarkResults]


@dataclass(frozen=True)
class Standing:
    """One scenario in one run. `winners` has each language's fastest round trips, with the copy."""

    benchmarks: _Benchmarks
    winners: Mapping[str, set[BenchmarkId]]


def standings(runs: Sequence[Results]) -> dict[Scenario, list[Standing]]:
    """Return each scenario's standing in each run."""
    scenarios_by_run = [by_scenario(results.measured) for results in runs]
    by_run = {}
    for scenario in sorted({scenario for scenarios in scenarios_by_run for scenario in scenarios}):
        columns = [_with_round_trips(scenarios.get(scenario, [])) for scenarios in scenarios_by_run]
        by_run[scenario] = [Standing(column, _winners(column, columns)) for column in columns]
    return by_run


def changes_winner(language: str, columns: Sequence[Standing]) -> bool:
    """Return whether no library of a language is among the fastest in all the runs."""
    winners = [column.winners[language] for column in columns if column.winners.get(language)]
    return len(winners) > 1 and not set.intersection(*winners)


def _with_round_trips(benchmarks: Sequence[BenchmarkResults]) -> _Benchmarks:
    return {benchmark.id: benchmark for benchmark in benchmarks if benchmark.round_trip()}


def _winners(column: _Benchmarks, columns: Sequence[_Benchmarks]) -> dict[str, set[BenchmarkId]]:
    """Return each language's winners among the libraries that all its runs measured."""
    winners = {}
    for language in sorted({benchmark_id.language for benchmark_id in column}):
        ids_by_run = ({key for key in other if key.language == language} for other in columns)
        shared_ids = set.intersection(*filter(None, ids_by_run))
        rivals = (benchmark for key, benchmark in column.items() if key in shared_ids)
        leaders = fastest_benchmarks(rivals, *ROUND_TRIP_OPERATIONS, with_copy=True)
        winners[language] = {benchmark.id for benchmark in leaders}
    return winners
