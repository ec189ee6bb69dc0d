"""Recommend a format and libraries for a team's languages."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from serdemark.data.wire_formats import wire_format
from serdemark.errors import UserError
from serdemark.records.base import ROUND_TRIP_OPERATIONS, Operation
from serdemark.records.interop import Ability
from serdemark.results import ranks
from serdemark.results.filtering import filtered
from serdemark.results.interop import InteropResult
from serdemark.results.result import BenchmarkResults, by_scenario
from serdemark.results.statistics import Quantity, Ratio, ratio, total
from serdemark.results.summary import Results
from serdemark.spec import BenchmarkId, Filter, Scenario, language_of, require_among

_BASELINE_FORMAT = "json"
_Pool = Sequence[BenchmarkResults]


@dataclass(frozen=True)
class System:
    """The user's languages, of which `writer` writes a message and `reader` reads it.

    With `with_copy`, a library that has its own classes is charged for the copy from and to the
    application's classes. `baseline` names what the user runs now, at one end or at both.
    """

    languages: Sequence[str]
    writer: str
    reader: str
    with_copy: bool = True
    baseline: Sequence[str] = ()
    has_schema_registry: bool = False


@dataclass(frozen=True)
class Pair:
    """A writer, a reader that has read its bytes, and the time that the two take together."""

    writer: BenchmarkResults
    reader: BenchmarkResults
    time: Quantity
    write_ns: float
    read_ns: float
    size_bytes: float


class LanguagePick(NamedTuple):
    """One language's fastest writer and fastest reader, each followed by those that tie with it."""

    language: str
    writers: list[BenchmarkResults]
    readers: list[BenchmarkResults]

    @property
    def mixes_runtimes(self) -> bool:
        leaders = (*self.writers[:1], *self.readers[:1])
        return len({leader.id.runtime_name for leader in leaders}) > 1


@dataclass(frozen=True)
class Choice:
    """One format. If it `works_for_all`, every language's readers read every language's writers."""

    format: str
    pair: Pair
    picks: list[LanguagePick]
    works_for_all: bool


@dataclass(frozen=True)
class Recommendation:
    """The choices for one scenario: those that work for all first, then the fastest first.

    `baseline` is what the user runs now, by default standard JSON. `unpaired` has a failed attempt
    for each format that both ends have and in which no pair works.
    """

    scenario: Scenario
    system: System
    choices: list[Choice]
    baseline: Pair | None
    unpaired: list[InteropResult]

    @cached_property
    def choices_for_all(self) -> list[Choice]:
        return [choice for choice in self.choices if choice.works_for_all]

    @cached_property
    def fastest(self) -> list[Choice]:
        """The choices that work for all, and that no other such choice beats."""
        by_format = {choice.format: choice for choice in self.choices_for_all}
        times = {name: choice.pair.time for name, choice in by_format.items()}
        return [by_format[name] for name in ranks.fastest(times)]

    @property
    def smallest(self) -> list[Choice]:
        choices = self.choices_for_all
        min_size = min((choice.pair.size_bytes for choice in choices), default=0)
        return [choice for choice in choices if choice.pair.size_bytes == min_size]

    def against_baseline(self, choice: Choice) -> Ratio | None:
        return ratio(choice.pair.time, self.baseline.time) if self.baseline else None


class CompatibleSet(NamedTuple):
    """Libraries of one format, such that each of the readers reads each of the writers."""

    format: str
    writers: list[BenchmarkResults]
    readers: list[BenchmarkResults]


class Candidates:
    """The measured benchmarks of one scenario, and who among them reads whom."""

    def __init__(self, benchmarks: Sequence[BenchmarkResults], results: Results) -> None:
        self.benchmarks = benchmarks
        self._cells = {(row.writer, row.reader): row for row in results.interop}

    def reads(self, writer: BenchmarkResults, reader: BenchmarkResults) -> bool:
        if "serialize" not in writer.by_operation or "deserialize" not in reader.by_operation:
            return False
        cell = self._cells.get((writer.id, reader.id))
        return writer is reader or (cell is not None and cell.outcome == "same")

    def pair(
        self,
        writer: BenchmarkResults,
        reader: BenchmarkResults,
        with_copy: bool,
        has_schema_registry: bool = False,
    ) -> Pair:
        write, read = _time(writer, with_copy, "serialize"), _time(reader, with_copy, "deserialize")
        first = writer.first
        header = wire_format(writer.format).registry_header_bytes if has_schema_registry else 0
        size = (first.size_bytes or 0) + header * (first.items or 1)
        return Pair(writer, reader, total((write, read)), write.value, read.value, size)

    @cached_property
    def compatible_sets(self) -> list[CompatibleSet]:
        """The maximal compatible sets: no further library could be added to any."""
        readers_of = {
            writer: frozenset(reader for reader in self.benchmarks if self.reads(writer, reader))
            for writer in self.benchmarks
        }
        reader_sets: dict[frozenset[BenchmarkResults], None] = {}
        for readers in readers_of.values():
            reader_sets |= dict.fromkeys([readers, *(readers & other for other in reader_sets)])
        return [
            CompatibleSet(
                next(iter(readers)).format,
                [writer for writer in self.benchmarks if readers <= readers_of[writer]],
                [reader for reader in self.benchmarks if reader in readers],
            )
            for readers in reader_sets
            if readers
        ]

    @cached_property
    def baselines(self) -> dict[str, BenchmarkResults]:
        """Each language's standard JSON: the first that is built in, or else its fastest.

        One that does another job, such as writing times as numbers, is the last resort.
        """

        def precedence(benchmark: BenchmarkResults) -> tuple[bool, bool, float]:
            library = benchmark.first.library
            if library.version is None and "+" not in benchmark.id.library:
                return False, False, 0
            time = _time(benchmark, False, *ROUND_TRIP_OPERATIONS)
            return True, not library.does_standard_job, time.value

        by_language: dict[str, BenchmarkResults] = {}
        json_pool = _of_format(self.benchmarks, _BASELINE_FORMAT)
        eligible = filter(BenchmarkResults.round_trip, json_pool)
        for benchmark in sorted(eligible, key=precedence):
            by_language.setdefault(benchmark.id.language, benchmark)
        return by_language

    def recommend(self, system: System, ids: Collection[BenchmarkId]) -> Recommendation:
        """Choose among the benchmarks with these ids."""
        allowed = [benchmark for benchmark in self.benchmarks if benchmark.id in ids]
        formats = sorted({benchmark.format for benchmark in allowed})
        choose = self._choose_within if len(system.languages) == 1 else self._choose_across
        by_format = {name: choose(name, allowed, system) for name in formats}
        choices = [choice for choice in by_format.values() if choice]
        choices.sort(key=lambda choice: (not choice.works_for_all, choice.pair.time.value))
        baseline = self._baseline(system)
        attempts = (self._attempt(name, allowed, system) for name in formats if not by_format[name])
        unpaired = [attempt for attempt in attempts if attempt]
        return Recommendation(self.benchmarks[0].id.scenario, system, choices, baseline, unpaired)

    def _baseline(self, system: System) -> Pair | None:
        """Return the baseline. An unnamed end has standard JSON if it works, else its fastest."""

        def options(language: str) -> list[BenchmarkResults]:
            pool = [benchmark for benchmark in self.benchmarks if benchmark.id.language == language]
            if language in map(language_of, system.baseline):
                return [benchmark for benchmark in pool if benchmark.id.library in system.baseline]
            return [benchmark for benchmark in pool if system.baseline or benchmark in standard]

        standard = list(self.baselines.values())
        pairs = (
            self.pair(writer, reader, system.with_copy, system.has_schema_registry)
            for writer, reader in product(options(system.writer), options(system.reader))
            if self.reads(writer, reader)
        )

        def preference(pair: Pair) -> tuple[int, float]:
            return -(pair.writer in standard) - (pair.reader in standard), pair.time.value

        return min(pairs, key=preference, default=None)

    def _choose_within(self, format_name: str, allowed: _Pool, system: System) -> Choice | None:
        """Choose within one language, where one library both writes and reads."""
        pool = _of_format(allowed, format_name)
        best = _leaders(pool, system.writer, system.with_copy, *ROUND_TRIP_OPERATIONS)
        if not best:
            return None
        pair = self.pair(best[0], best[0], system.with_copy, system.has_schema_registry)
        pick = LanguagePick(system.writer, best, best)
        return Choice(format_name, pair, [pick], works_for_all=True)

    def _choose_across(self, format_name: str, allowed: _Pool, system: System) -> Choice | None:
        """Choose across languages: prefer a set that serves all, then the fastest route."""

        def cost(choice: Choice) -> tuple[bool, float, float]:
            writers = (writer for pick in choice.picks for writer in pick.writers[:1])
            readers = (reader for pick in choice.picks for reader in pick.readers[:1])
            times = [_time(writer, system.with_copy, "serialize").value for writer in writers]
            times += [_time(reader, system.with_copy, "deserialize").value for reader in readers]
            return not choice.works_for_all, choice.pair.time.value, round(sum(times))

        return min(self._options(format_name, allowed, system), key=cost, default=None)

    def _options(self, format_name: str, allowed: _Pool, system: System) -> Iterator[Choice]:
        with_copy = system.with_copy
        for compatible in self.compatible_sets:
            if compatible.format != format_name:
                continue
            writers = [writer for writer in compatible.writers if writer in allowed]
            readers = [reader for reader in compatible.readers if reader in allowed]
            picks = {
                language: LanguagePick(
                    language,
                    _leaders(writers, language, with_copy, "serialize"),
                    _leaders(readers, language, with_copy, "deserialize"),
                )
                for language in system.languages
            }
            writers, readers = picks[system.writer].writers, picks[system.reader].readers
            if writers and readers:
                pair = self.pair(writers[0], readers[0], with_copy, system.has_schema_registry)
                works_for_all = all(pick.writers and pick.readers for pick in picks.values())
                route = [LanguagePick(system.writer, writers, [])]
                route += [LanguagePick(system.reader, [], readers)]
                shown_picks = [*picks.values()] if works_for_all else route
                yield Choice(format_name, pair, shown_picks, works_for_all)

    def _attempt(self, format_name: str, allowed: _Pool, system: System) -> InteropResult | None:
        """Return the interop result of the format's fastest writer and fastest reader."""
        pool = _of_format(allowed, format_name)
        writers = _leaders(pool, system.writer, system.with_copy, "serialize")
        readers = _leaders(pool, system.reader, system.with_copy, "deserialize")
        is_possible = writers and readers and len(system.languages) > 1
        return self._cells.get((writers[0].id, readers[0].id)) if is_possible else None


def recommend(
    results: Results,
    filter_: Filter,
    writer: str | None = None,
    reader: str | None = None,
    *,
    with_copy: bool = True,
    abilities: Sequence[Ability] = (),
    baseline: Sequence[str] = (),
    has_schema_registry: bool = False,
) -> list[Recommendation]:
    """Return a recommendation for each scenario, for the languages that a filter names.

    Unless they are given, the first of those in the run's order writes, and the second reads.
    The baseline stays, even where the filter leaves it out of the choices.
    """
    folder, workers = results.run.folder, results.run.manifest.workers
    selected_rows = filtered(results, filter_).measured
    if not selected_rows:
        raise UserError(f"nothing of that was measured in {folder}. `serdemark report` says why.")
    if abilities and results.run.abilities is None:
        raise UserError(f"this run has no abilities. Add them with `serdemark abilities {folder}`.")
    named = filter_.languages or {row.id.language for row in selected_rows}
    languages = [name for name in workers if name in named]
    require_among("language", filter(None, (writer, reader)), languages, "this choice")
    require_among("library", baseline, {row.id.library for row in results.measured}, "this run")
    ends = [*(name for name in map(language_of, baseline) if name in languages), *languages]
    writer = writer or next((name for name in ends if name != reader), languages[0])
    reader = reader or next((name for name in ends if name != writer), writer)
    if unused := [name for name in baseline if language_of(name) not in (writer, reader)]:
        raise UserError(
            f"--baseline {unused[0]} is in neither {writer} nor {reader}, which write and read "
            "here. Name one of their libraries, or change -l, --from or --to."
        )
    system = System(languages, writer, reader, with_copy, baseline, has_schema_registry)
    able = {(row.library, row.ability) for row in results.abilities if row.answer == "yes"}
    allowed = {row.id for row in selected_rows if able >= {*product([row.id.library], abilities)}}
    return [
        Candidates(benchmarks, results).recommend(system, allowed)
        for scenario, benchmarks in by_scenario(results.measured).items()
        if any(row.id.scenario == scenario for row in selected_rows)
    ]


def fastest_by_language(benchmarks: _Pool) -> dict[str, list[BenchmarkResults]]:
    """Return each language's fastest round trip with the copy, and then those that tie with it."""
    languages = dict.fromkeys(benchmark.id.language for benchmark in benchmarks)
    leaders = {name: _leaders(benchmarks, name, True, *ROUND_TRIP_OPERATIONS) for name in languages}
    return {name: best for name, best in leaders.items() if best}


def _of_format(pool: _Pool, format_name: str) -> _Pool:
    return [benchmark for benchmark in pool if benchmark.format == format_name]


def _time(benchmark: BenchmarkResults, with_copy: bool, *operations: Operation) -> Quantity:
    time = benchmark.time(*operations, with_copy=with_copy)
    assert time is not None, "only a benchmark that has these operations is timed"
    return time


def _leaders(
    pool: _Pool, language: str, with_copy: bool, *operations: Operation
) -> list[BenchmarkResults]:
    """Return a language's fastest library in the pool, and then those that tie with it."""
    rivals = (benchmark for benchmark in pool if benchmark.id.language == language)
    return ranks.fastest_benchmarks(rivals, *operations, with_copy=with_copy)
