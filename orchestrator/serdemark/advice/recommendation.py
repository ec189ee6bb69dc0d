"""Recommend a format and libraries for the user's system."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from serdemark.advice.candidates import Candidates
from serdemark.advice.choice import Choice, Chooser, Pick, role_time
from serdemark.advice.options import AdviceOptions
from serdemark.advice.system import System, systems_of
from serdemark.errors import UserError
from serdemark.iterables import unique
from serdemark.results.filtering import selected
from serdemark.results.interop import InteropResult
from serdemark.results.result import BenchmarkResults, by_scenario
from serdemark.results.statistics import Outcome, Quantity, ratio, ratios
from serdemark.results.summary import Results
from serdemark.spec import Scenario, require_among


@dataclass(frozen=True)
class Recommendation:
    """The choices for one system in one scenario.

    `pool` has the benchmarks that pass the filters. The baseline comes from `baseline_pool`, so
    that it stays when a filter leaves it out of the choices.
    """

    chooser: Chooser
    pool: Sequence[BenchmarkResults]
    baseline_pool: Sequence[BenchmarkResults]

    @property
    def scenario(self) -> Scenario:
        return self.chooser.candidates.benchmarks[0].id.scenario

    @property
    def system(self) -> System:
        return self.chooser.system

    @property
    def options(self) -> AdviceOptions:
        return self.chooser.options

    @cached_property
    def choices(self) -> list[Choice]:
        """A choice for each format that works: the eligible ones first, and then by time."""
        return self.chooser.best_by_format(self.pool)

    @cached_property
    def baseline(self) -> Choice | None:
        return self.chooser.baseline(self.baseline_pool)

    @property
    def eligible(self) -> list[Choice]:
        return [choice for choice in self.choices if choice.is_eligible]

    @cached_property
    def fastest(self) -> dict[Choice, Outcome]:
        """The first eligible choice, and those that it is not known to beat."""
        outcomes = {choice: compare(choice, self.eligible[0]) for choice in self.eligible}
        return {choice: outcome for choice, outcome in outcomes.items() if outcome != "slower"}

    @property
    def smallest(self) -> list[Choice]:
        min_size = min((choice.size_bytes for choice in self.eligible), default=0)
        return [choice for choice in self.eligible if choice.size_bytes == min_size]

    @cached_property
    def passed_over(self) -> Choice | None:
        """The fastest choice of all, if it beats the first eligible one."""
        if not self.eligible:
            return None
        fastest = self.chooser.best_by_format(self.pool, ignore_objections=True)[0]
        is_faster = compare(fastest, self.eligible[0]) == "faster"
        return fastest if is_faster and not fastest.is_eligible else None

    @property
    def unmeasured_languages(self) -> list[str]:
        measured = {benchmark.id.language for benchmark in self.chooser.candidates.benchmarks}
        return [language for language in self.system.languages if language not in measured]

    def close_rivals(self, pick: Pick) -> dict[BenchmarkResults, Outcome]:
        """Return the libraries that a pick is not known to beat."""
        best, *times = (
            role_time(pick.role, entry, not self.options.without_copy)
            for entry in (pick.benchmark, *pick.rivals)
        )
        outcomes = zip(pick.rivals, ratios((time, best) for time in times), strict=True)
        return {rival: result.outcome for rival, result in outcomes if result.outcome != "slower"}

    def works_for_all(self, choice: Choice) -> bool:
        """Return whether the libraries also work with their roles reversed."""
        return all(
            self.chooser.candidates.reads(*pair) for pair in product(choice.benchmarks, repeat=2)
        )

    def time_rounders(self, choice: Choice) -> list[BenchmarkResults]:
        """Return the readers that would lose the microseconds of a timestamp."""
        pairs = product(choice.writers, choice.readers)
        rounds_times = self.chooser.candidates.rounds_times
        return unique(
            reader.benchmark
            for writer, reader in pairs
            if rounds_times(writer.benchmark, reader.benchmark)
        )

    def failures(self) -> Iterator[InteropResult]:
        """Yield a failed pair for each format that every language has, and that has no choice."""
        candidates, system = self.chooser.candidates, self.system
        formats = {benchmark.format for benchmark in self.pool} - {
            choice.format for choice in self.choices
        }
        for name in sorted(formats):
            members = [benchmark for benchmark in self.pool if benchmark.format == name]
            if not {member.id.language for member in members} >= {*system.languages}:
                continue
            for writer, reader in product(system.writers, system.readers):
                ends = (
                    [member for member in members if member.id.language == end]
                    for end in (writer, reader)
                )
                pairs = list(product(*ends))
                cells = [cell for pair in pairs if (cell := candidates.cell(*pair))]
                if cells and not any(candidates.reads(*pair) for pair in pairs):
                    yield cells[0]
                    break


def compare(
    choice: Choice, other: Choice, times: tuple[Quantity, Quantity] | None = None
) -> Outcome:
    """Compare two choices by their times, or by other `times` that are based on those."""
    if choice.benchmarks == other.benchmarks:
        return "tie"
    return ratio(*(times or (choice.time, other.time))).outcome


def recommend(results: Results, options: AdviceOptions) -> list[Recommendation]:
    """Return a recommendation for each scenario and system.

    Scenarios that lack one of a system's languages are left out, unless all of them do.
    """
    folder, workers = results.run.folder, results.run.manifest.workers
    selected_rows = selected(results, options.filter).measured
    if not selected_rows:
        raise UserError(f"nothing of that was measured in {folder}. `serdemark report` says why.")
    if options.abilities and results.run.abilities is None:
        raise UserError(f"this run has no abilities. Add them with `serdemark abilities {folder}`.")
    measured_libraries = {row.id.library for row in results.measured}
    for row in results.rows:
        if row.id.library in {*options.baseline} - measured_libraries:
            raise UserError(
                f"{row.id.library} is {row.status} in this run, so it has no time. Give "
                "another --baseline."
            )
    require_among("library", options.baseline, measured_libraries, "this run")
    named = {*options.languages, *options.writers, *options.readers}
    present = named | {row.id.language for row in selected_rows}
    systems = systems_of(options, [name for name in workers if name in present])
    able = {(row.library, row.ability) for row in results.abilities if row.answer == "yes"}
    selected_ids = {row.id for row in selected_rows}
    recommendations = []
    for benchmarks in by_scenario(results.measured).values():
        if selected_ids.isdisjoint(benchmark.id for benchmark in benchmarks):
            continue
        candidates = Candidates(benchmarks, results)
        pool = [
            benchmark
            for benchmark in benchmarks
            if benchmark.id in selected_ids
            and able >= {*product([benchmark.id.library], options.abilities)}
        ]
        on_runtimes = [
            benchmark for benchmark in benchmarks if _is_on_runtime(benchmark, results, options)
        ]
        recommendations += [
            Recommendation(Chooser(candidates, system, options), pool, on_runtimes)
            for system in systems
        ]
    return [
        advice for advice in recommendations if not advice.unmeasured_languages
    ] or recommendations


def best_by_language(
    benchmarks: Sequence[BenchmarkResults], results: Results
) -> Iterator[list[BenchmarkResults]]:
    """Yield each language's best library in a scenario, and its usual JSON library if measured."""
    candidates = Candidates(benchmarks, results)
    for language in unique(benchmark.id.language for benchmark in benchmarks):
        chooser = Chooser(candidates, System.of_peers([language]), AdviceOptions())
        choices = [*chooser.best_by_format(benchmarks)[:1], chooser.baseline(benchmarks)]
        if choices[0]:
            yield [choice.benchmarks[0] for choice in choices if choice]


def _is_on_runtime(benchmark: BenchmarkResults, results: Results, options: AdviceOptions) -> bool:
    runtimes = options.runtimes_among(results.run.manifest.workers[benchmark.id.language].runtimes)
    return not runtimes or benchmark.id.runtime_name in runtimes
