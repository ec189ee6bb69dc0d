"""The benchmarks of one scenario that a recommendation chooses among."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from serdemark.advice import eligibility
from serdemark.advice.options import Objection
from serdemark.iterables import group_by
from serdemark.records.manifest import Manifest
from serdemark.results.interop import InteropResult
from serdemark.results.result import BenchmarkResults
from serdemark.results.summary import Results


class CompatibleSet(NamedTuple):
    """Libraries of one format, such that each of the readers reads each of the writers."""

    format: str
    writers: list[BenchmarkResults]
    readers: list[BenchmarkResults]


class Candidates:
    """The measured benchmarks of one scenario, and who among them reads whom."""

    def __init__(self, benchmarks: Sequence[BenchmarkResults], results: Results) -> None:
        self.benchmarks, self.manifest = benchmarks, results.run.manifest
        self._cells = {(row.writer, row.reader): row for row in results.interop}
        self._abilities = group_by(results.abilities, lambda row: row.library)

    def cell(self, writer: BenchmarkResults, reader: BenchmarkResults) -> InteropResult | None:
        return self._cells.get((writer.id, reader.id))

    def reads(self, writer: BenchmarkResults, reader: BenchmarkResults) -> bool:
        """Return whether a reader gets a writer's values, apart from the precision of times."""
        if "serialize" not in writer.by_operation or "deserialize" not in reader.by_operation:
            return False
        cell = self.cell(writer, reader)
        return writer is reader or (
            cell is not None and (cell.outcome == "same" or cell.rounds_times)
        )

    def rounds_times(self, writer: BenchmarkResults, reader: BenchmarkResults) -> bool:
        """Return whether the reader's application would lose the microseconds of a timestamp."""
        cell = self.cell(writer, reader)
        return reader.first.rounds_times or (cell is not None and cell.rounds_times)

    def objections(self, benchmark: BenchmarkResults) -> list[Objection]:
        abilities = self._abilities.get(benchmark.id.library, [])
        return list(eligibility.objections(benchmark.first.library, abilities))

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


def usual_json(
    benchmarks: Sequence[BenchmarkResults], manifest: Manifest
) -> dict[str, BenchmarkResults]:
    """Return each language's usual JSON library, on its first runtime, if it was measured."""
    return {
        benchmark.id.language: benchmark
        for benchmark in reversed(benchmarks)
        if benchmark.id.library == manifest.usual_json(benchmark.id.language)
    }
