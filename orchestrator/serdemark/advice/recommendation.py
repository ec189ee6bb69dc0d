"""Which format, and which libraries, a team should use for its languages."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from serdemark.data.wire_formats import wire_format
from serdemark.errors import UserError
from serdemark.records.base import ROUND_TRIP_OPERATIONS, Operation
from serdemark.records.interop import Ability
from serdemark.results.filtering import filtered
from serdemark.results.interop import InteropResult
from serdemark.results.ranks import beaten_by
from serdemark.results.result import BenchmarkResults, by_scenario
from serdemark.results.statistics import Quantity, Ratio, ratio, total
from serdemark.results.summary import Results
from serdemark.spec import BenchmarkId, Filter, Scenario, language_of, require_among

_BASELINE_FORMAT = "json"


@dataclass(frozen=True)
class System:
    """A team's languages, of which `writer` writes a message and `reader` reads it.

    With `with_copy`, a library that has classes of its own is charged the copy from and to the
    application's classes. `baseline` names what the team runs now, at one end or at both.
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
        return len({own.id.runtime_name for own in (*self.writers[:1], *self.readers[:1])}) > 1


@dataclass(frozen=True)
class Choice:
    """One format. If it `works_for_all`, every team's readers read every team's writers."""

    format: str
    pair: Pair
    teams: list[LanguagePick]
    works_for_all: bool


@dataclass(frozen=True)
class Recommendation:
    """`choices` has those that work for all first, and then the fastest first.

    `baseline` is what the team runs now, by default standard JSON. `unpaired` has a failed attempt
    for each format that both ends have and in which no pair works.
    """

    scenario: Scenario
    question: System
    choices: list[Choice]
    baseline: Pair | None
    unpaired: list[InteropResult]

    @cached_property
    def choices_for_all(self) -> list[Choice]:
        return [choice for choice in self.choices if choice.works_for_all]

    @cached_property
    def fastest(self) -> list[Choice]:
        """The choices that work for all, and that no other such choice beats."""
        fit = self.choices_for_all
        beaters = beaten_by([choice.pair.time for choice in fit])
        return [choice for at, choice in enumerate(fit) if not (at and beaters[at])]

    @property
    def smallest(self) -> list[Choice]:
        fit = self.choices_for_all
        least = min((choice.pair.size_bytes for choice in fit), default=0)
        return [choice for choice in fit if choice.pair.size_bytes == least]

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
        header = (
            wire_format(first.library.format).registry_header_bytes if has_schema_registry else 0
        )
        size = (first.size_bytes or 0) + header * (first.items or 1)
        return Pair(writer, reader, total((write, read)), write.value, read.value, size)

    @cached_property
    def compatible_sets(self) -> list[CompatibleSet]:
        """Every such set to which no further library could be added."""
        readers_of = {
            writer: frozenset(reader for reader in self.benchmarks if self.reads(writer, reader))
            for writer in self.benchmarks
        }
        shared: dict[frozenset[BenchmarkResults], None] = {}
        for readers in readers_of.values():
            shared |= dict.fromkeys([readers, *(readers & other for other in shared)])
        return [
            CompatibleSet(
                next(iter(readers)).first.library.format,
                [writer for writer in self.benchmarks if readers <= readers_of[writer]],
                [reader for reader in self.benchmarks if reader in readers],
            )
            for readers in shared
            if readers
        ]

    @cached_property
    def baselines(self) -> dict[str, BenchmarkResults]:
        """Each language's standard JSON: the first that is built in, or else its fastest.

        One that does another job, such as writing times as numbers, is the last resort.
        """

        def precedence(own: BenchmarkResults) -> tuple[bool, bool, float]:
            library = own.first.library
            if library.version is None and "+" not in own.id.library:
                return False, False, 0
            return (
                True,
                not library.does_standard_job,
                _time(own, False, *ROUND_TRIP_OPERATIONS).value,
            )

        able = [own for own in self.benchmarks if own.first.library.format == _BASELINE_FORMAT]
        chosen: dict[str, BenchmarkResults] = {}
        for own in sorted((own for own in able if own.round_trip()), key=precedence):
            chosen.setdefault(own.id.language, own)
        return chosen

    def recommend(self, question: System, ids: Collection[BenchmarkId]) -> Recommendation:
        """Choose among the benchmarks with these ids."""
        allowed = [own for own in self.benchmarks if own.id in ids]
        formats = sorted({own.first.library.format for own in allowed})
        choose = self._alone if len(question.languages) == 1 else self._across
        found = {name: choose(name, allowed, question) for name in formats}
        choices = [choice for choice in found.values() if choice]
        choices.sort(key=lambda choice: (not choice.works_for_all, choice.pair.time.value))
        baseline = self._baseline(question)
        attempts = (self._attempt(name, allowed, question) for name in formats if not found[name])
        unpaired = [attempt for attempt in attempts if attempt]
        return Recommendation(self.benchmarks[0].id.scenario, question, choices, baseline, unpaired)

    def _baseline(self, question: System) -> Pair | None:
        """An end that is not named has standard JSON if that works, or else its fastest library."""

        def options(language: str) -> list[BenchmarkResults]:
            own = [each for each in self.benchmarks if each.id.language == language]
            if language in map(language_of, question.baseline):
                return [each for each in own if each.id.library in question.baseline]
            return own if question.baseline else [each for each in own if each in standard]

        standard = list(self.baselines.values())
        pairs = (
            self.pair(writer, reader, question.with_copy, question.has_schema_registry)
            for writer, reader in product(options(question.writer), options(question.reader))
            if self.reads(writer, reader)
        )
        return min(
            pairs,
            key=lambda own: (-(own.writer in standard) - (own.reader in standard), own.time.value),
            default=None,
        )

    def _alone(
        self, format_name: str, allowed: Sequence[BenchmarkResults], question: System
    ) -> Choice | None:
        """Within one language, one library both writes and reads."""
        pool = [own for own in allowed if own.first.library.format == format_name]
        best = _leaders(pool, question.writer, question.with_copy, *ROUND_TRIP_OPERATIONS)
        if not best:
            return None
        pair = self.pair(best[0], best[0], question.with_copy, question.has_schema_registry)
        return Choice(
            format_name, pair, [LanguagePick(question.writer, best, best)], works_for_all=True
        )

    def _across(
        self, format_name: str, allowed: Sequence[BenchmarkResults], question: System
    ) -> Choice | None:
        """Prefer a set that serves all languages, then the fastest route, then the rest."""

        def cost(choice: Choice) -> tuple[bool, float, float]:
            times = [
                _time(own[0], question.with_copy, operation).value
                for team in choice.teams
                for operation, own in zip(
                    ROUND_TRIP_OPERATIONS, (team.writers, team.readers), strict=True
                )
                if own
            ]
            return not choice.works_for_all, choice.pair.time.value, round(sum(times))

        return min(self._options(format_name, allowed, question), key=cost, default=None)

    def _options(
        self, format_name: str, allowed: Sequence[BenchmarkResults], question: System
    ) -> Iterator[Choice]:
        with_copy = question.with_copy
        for compatible in (own for own in self.compatible_sets if own.format == format_name):
            writers, readers = ([own for own in side if own in allowed] for side in compatible[1:])
            teams = {
                language: LanguagePick(
                    language,
                    _leaders(writers, language, with_copy, "serialize"),
                    _leaders(readers, language, with_copy, "deserialize"),
                )
                for language in question.languages
            }
            writers, readers = teams[question.writer].writers, teams[question.reader].readers
            if writers and readers:
                pair = self.pair(writers[0], readers[0], with_copy, question.has_schema_registry)
                works_for_all = all(team.writers and team.readers for team in teams.values())
                route = [
                    LanguagePick(question.writer, writers, []),
                    LanguagePick(question.reader, [], readers),
                ]
                chosen = [*teams.values()] if works_for_all else route
                yield Choice(format_name, pair, chosen, works_for_all)

    def _attempt(
        self, format_name: str, allowed: Sequence[BenchmarkResults], question: System
    ) -> InteropResult | None:
        """Return what the format's fastest reader made of its fastest writer's bytes."""
        pool = [own for own in allowed if own.first.library.format == format_name]
        writers = _leaders(pool, question.writer, question.with_copy, "serialize")
        readers = _leaders(pool, question.reader, question.with_copy, "deserialize")
        is_possible = writers and readers and len(question.languages) > 1
        return self._cells.get((writers[0].id, readers[0].id)) if is_possible else None


def recommend(
    results: Results,
    wanted: Filter,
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
    kept = filtered(results, wanted).measured
    if not kept:
        raise UserError(f"nothing of that was measured in {folder}. `serdemark report` says why.")
    if abilities and results.run.abilities is None:
        raise UserError(f"this run has no abilities. Add them with `serdemark abilities {folder}`.")
    named = wanted.languages or {row.id.language for row in kept}
    languages = [name for name in workers if name in named]
    require_among("language", filter(None, (writer, reader)), languages, "this choice")
    require_among("library", baseline, {row.id.library for row in results.measured}, "this run")
    ends = [*(name for name in map(language_of, baseline) if name in languages), *languages]
    writer = writer or next((name for name in ends if name != reader), languages[0])
    reader = reader or next((name for name in ends if name != writer), writer)
    if idle := [name for name in baseline if language_of(name) not in (writer, reader)]:
        raise UserError(
            f"--baseline {idle[0]} is in neither {writer} nor {reader}, which write and read "
            "here. Name one of their libraries, or change -l, --from or --to."
        )
    question = System(languages, writer, reader, with_copy, baseline, has_schema_registry)
    able = {(row.library, row.ability) for row in results.abilities if row.answer == "yes"}
    allowed = {row.id for row in kept if all((row.id.library, own) in able for own in abilities)}
    return [
        Candidates(benchmarks, results).recommend(question, allowed)
        for scenario, benchmarks in by_scenario(results.measured).items()
        if any(row.id.scenario == scenario for row in kept)
    ]


def fastest_by_language(
    benchmarks: Sequence[BenchmarkResults],
) -> dict[str, list[BenchmarkResults]]:
    """Return each language's fastest round trip with the copy, and then those that tie with it."""
    languages = dict.fromkeys(own.id.language for own in benchmarks)
    found = {name: _leaders(benchmarks, name, True, *ROUND_TRIP_OPERATIONS) for name in languages}
    return {name: best for name, best in found.items() if best}


def _time(own: BenchmarkResults, with_copy: bool, *operations: Operation) -> Quantity:
    time = own.time(*operations, with_copy=with_copy)
    assert time is not None, "only a benchmark that has these operations is timed"
    return time


def _leaders(
    pool: Sequence[BenchmarkResults], language: str, with_copy: bool, *operations: Operation
) -> list[BenchmarkResults]:
    """Return a language's fastest library, and then those that none of the pool beats."""
    able = [own for own in pool if own.id.language == language and own.time(*operations)]
    able.sort(key=lambda own: _time(own, with_copy, *operations).value)
    beaters = beaten_by([_time(own, with_copy, *operations) for own in able])
    return [own for at, own in enumerate(able) if not (at and beaters[at])]
