"""Choose one library for each language of a system, such that they all read each other."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from serdemark.advice.candidates import Candidates, CompatibleSet
from serdemark.advice.options import AdviceOptions, Objection
from serdemark.advice.system import Role, System
from serdemark.data.wire_formats import wire_format
from serdemark.records.base import ROUND_TRIP_OPERATIONS, Operation
from serdemark.results.load import LoadResult
from serdemark.results.result import BenchmarkResults
from serdemark.results.statistics import Quantity, total
from serdemark.spec import language_of

_Pool = Collection[BenchmarkResults]
_Penalty = Callable[[BenchmarkResults], int]
"""Ranks libraries before their times do: the lower, the better."""


class Pick(NamedTuple):
    """A language's library. `rivals` could take its place, and are slower or tied."""

    role: Role
    benchmark: BenchmarkResults
    objections: list[Objection]
    rivals: list[BenchmarkResults]


class Load(NamedTuple):
    """A library's result under load. It does the operation for `share` of the messages."""

    library: str
    operation: Operation
    share: float
    result: LoadResult


@dataclass(frozen=True, eq=False)
class Choice:
    """One format with its libraries. Times and sizes are for an average message of the system.

    In mode `each` they are for all `items` instead. `objections` exclude those that are allowed.
    """

    format: str
    picks: list[Pick]
    with_copy: bool
    has_schema_registry: bool

    @property
    def benchmarks(self) -> list[BenchmarkResults]:
        return [pick.benchmark for pick in self.picks]

    @property
    def writers(self) -> list[Pick]:
        return [pick for pick in self.picks if pick.role.write_share]

    @property
    def readers(self) -> list[Pick]:
        return [pick for pick in self.picks if pick.role.read_share]

    @property
    def is_eligible(self) -> bool:
        return not any(pick.objections for pick in self.picks)

    @property
    def items(self) -> int:
        return self.picks[0].benchmark.first.items or 1

    @cached_property
    def time(self) -> Quantity:
        return self.time_of(*ROUND_TRIP_OPERATIONS)

    def time_of(self, *operations: Operation) -> Quantity:
        return total([time for operation in operations for time in self._times(operation)])

    @cached_property
    def loads(self) -> list[Load]:
        """The results under load of every writer and reader. It is empty if any is missing."""
        parts = [
            (pick, name, share)
            for name in ROUND_TRIP_OPERATIONS
            for pick, share in self._shares(name)
        ]
        loads = [
            Load(pick.benchmark.id.library, name, share, result)
            for pick, name, share in parts
            if (result := pick.benchmark.under_load(name, with_copy=self.with_copy))
        ]
        return loads if len(loads) == len(parts) else []

    @property
    def header_bytes(self) -> int:
        return wire_format(self.format).registry_header_bytes if self.has_schema_registry else 0

    @property
    def size_bytes(self) -> float:
        sizes = (
            pick.role.write_share * (pick.benchmark.first.size_bytes or 0) for pick in self.writers
        )
        return round(sum(sizes) + self.header_bytes * self.items, 2)

    def _times(self, operation: Operation) -> Iterator[Quantity]:
        for pick, share in self._shares(operation):
            yield _time(pick.benchmark, operation, self.with_copy).scaled(share)

    def _shares(self, operation: Operation) -> list[tuple[Pick, float]]:
        if operation == "serialize":
            return [(pick, pick.role.write_share) for pick in self.writers]
        return [(pick, pick.role.read_share) for pick in self.readers]


def role_time(role: Role, benchmark: BenchmarkResults, with_copy: bool) -> Quantity:
    """Return what a library costs in a role. A role that costs nothing counts a round trip."""
    shares = (role.write_share, role.read_share) if role.write_share or role.read_share else (1, 1)
    operations: tuple[Operation, ...] = ("serialize", "deserialize")
    pairs = zip(operations, shares, strict=True)
    return total(
        [_time(benchmark, name, with_copy).scaled(share) for name, share in pairs if share]
    )


def _time(benchmark: BenchmarkResults, operation: Operation, with_copy: bool) -> Quantity:
    time = benchmark.time(operation, with_copy=with_copy)
    assert time is not None, "a compatible set has only benchmarks with this operation"
    return time


@dataclass(frozen=True)
class Chooser:
    """Finds the choices for one system in one scenario."""

    candidates: Candidates
    system: System
    options: AdviceOptions

    def best_by_format(self, pool: _Pool, *, ignore_objections: bool = False) -> list[Choice]:
        """Return each format's best choice: those without objections first, and then by time."""
        penalty = (lambda _: 0) if ignore_objections else self._objection_count
        by_format: dict[str, Choice] = {}
        for choice in self._ranked(pool, penalty):
            by_format.setdefault(choice.format, choice)
        return sorted(
            by_format.values(),
            key=lambda choice: (not (ignore_objections or choice.is_eligible), choice.time.value),
        )

    def equals_of_first(self, pool: _Pool) -> list[Choice]:
        """Return the choice of each compatible set that has the fewest objections, by time."""
        choices = self._ranked(pool, self._objection_count)
        counts = [sum(map(self._objection_count, choice.benchmarks)) for choice in choices]
        return [choice for choice, count in zip(choices, counts, strict=True) if count == counts[0]]

    def baseline(self, pool: Sequence[BenchmarkResults]) -> Choice | None:
        """Return what the user runs now, by default the usual JSON libraries.

        If the user names some libraries, each other language has its usual JSON library where that
        works, and otherwise its best library that does.
        """
        named = self.named_baseline()
        expected: dict[str, BenchmarkResults] = {}
        for benchmark in pool:
            language = benchmark.id.language
            if benchmark.id.library == named.get(
                language, self.candidates.manifest.usual_json(language)
            ):
                expected.setdefault(language, benchmark)
        if named:
            pool = [benchmark for benchmark in pool if benchmark.id.language not in named]

        def penalty(benchmark: BenchmarkResults) -> int:
            return 0 if benchmark in expected.values() else 1 + self._objection_count(benchmark)

        return next(
            iter(self._ranked([*expected.values(), *(pool if named else ())], penalty)), None
        )

    def named_baseline(self) -> dict[str, str]:
        by_language = {language_of(library): library for library in self.options.baseline}
        return {name: by_language[name] for name in self.system.languages if name in by_language}

    def _objection_count(self, benchmark: BenchmarkResults) -> int:
        return len(self._objections(benchmark))

    def _objections(self, benchmark: BenchmarkResults) -> list[Objection]:
        return [
            name for name in self.candidates.objections(benchmark) if name not in self.options.allow
        ]

    def _ranked(self, pool: _Pool, penalty: _Penalty) -> list[Choice]:
        """Return the best choice within each compatible set, the best first."""
        members = set(pool)
        choices = (
            self._within(compatible, members, penalty)
            for compatible in self.candidates.compatible_sets
        )
        return sorted(
            filter(None, choices),
            key=lambda choice: (sum(map(penalty, choice.benchmarks)), choice.time.value),
        )

    def _within(self, compatible: CompatibleSet, pool: _Pool, penalty: _Penalty) -> Choice | None:
        with_copy, picks = not self.options.without_copy, []
        for role in self.system.roles:
            able = [
                benchmark
                for benchmark in (compatible.writers if role.writes else compatible.readers)
                if benchmark.id.language == role.language
                and benchmark in pool
                and (benchmark in compatible.readers or not role.reads)
            ]
            if not able:
                return None
            lowest = min(map(penalty, able))
            times = {
                entry: role_time(role, entry, with_copy).value
                for entry in able
                if penalty(entry) == lowest
            }
            best, *rivals = sorted(times, key=times.__getitem__)
            picks.append(Pick(role, best, self._objections(best), rivals))
        return Choice(compatible.format, picks, with_copy, self.options.schema_registry)
