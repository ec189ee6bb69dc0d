"""The interop and the abilities of a run as flat rows. docs/interop.md describes each key."""

from collections.abc import Iterator
from dataclasses import dataclass

from serdemark.records.interop import Ability, Answer, Cell, Outcome
from serdemark.results.reader import Run
from serdemark.spec import BenchmarkId, language_of


@dataclass(frozen=True)
class InteropResult:
    """The result of a reader on a writer's bytes. An absent library is both ends of one row."""

    format: str
    writer: BenchmarkId
    reader: BenchmarkId
    outcome: Outcome
    detail: str
    rounds_times: bool = False

    @property
    def is_tried(self) -> bool:
        return self.outcome != "not tried"


@dataclass(frozen=True)
class AbilityResult:
    language: str
    library: str
    version: str | None
    format: str
    ability: Ability
    answer: Answer
    detail: str

    @property
    def is_tried(self) -> bool:
        return self.answer != "not tried"


def interop_results(run: Run) -> Iterator[InteropResult]:
    for matrix in run.interop.matrices if run.interop else ():
        cells = matrix.cells + [
            Cell(writer=index, reader=index, outcome="not tried", detail=reason)
            for index, reason in matrix.absent.items()
        ]
        for cell in sorted(cells, key=lambda cell: (cell.writer, cell.reader)):
            writer, reader = matrix.benchmarks[cell.writer], matrix.benchmarks[cell.reader]
            yield InteropResult(
                matrix.format, writer, reader, cell.outcome, cell.detail, cell.rounds_times
            )


def ability_results(run: Run) -> Iterator[AbilityResult]:
    for answer in run.abilities.answers if run.abilities else ():
        library = run.manifest.libraries[answer.library]
        traits = library.model_dump(include={"version", "format"})
        yield AbilityResult(**answer.model_dump(), **traits, language=language_of(answer.library))
