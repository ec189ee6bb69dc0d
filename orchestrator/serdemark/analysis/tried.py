"""The trials of a run as flat rows. docs/interop.md describes each key."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from serdemark.model import Ability, Answer, Api, Mode, Outcome
from serdemark.store.reader import Run


@dataclass(frozen=True)
class Crossing:
    """A library that took no part has one row, with itself at both ends."""

    dataset: str
    scale: int
    mode: Mode
    api: Api
    format: str
    writer: str
    writer_runtime: str
    reader: str
    reader_runtime: str
    outcome: Outcome | Literal["not tried"]
    detail: str

    @property
    def is_tried(self) -> bool:
        return self.outcome != "not tried"

    @property
    def contest(self) -> tuple[str, int, Mode, Api]:
        return self.dataset, self.scale, self.mode, self.api

    @property
    def source(self) -> tuple[str, str]:
        return self.writer, self.writer_runtime

    @property
    def target(self) -> tuple[str, str]:
        return self.reader, self.reader_runtime


@dataclass(frozen=True)
class Capacity:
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


def crossings(run: Run) -> Iterator[Crossing]:
    for matrix in run.interop.matrices if run.interop else ():
        cells: list[tuple[int, int, Outcome | Literal["not tried"], str]] = [
            *((cell.writer, cell.reader, cell.outcome, cell.detail) for cell in matrix.cells),
            *((at, at, "not tried", reason) for at, reason in matrix.absent.items()),
        ]
        for source, target, outcome, detail in sorted(cells):
            writer, reader = matrix.parties[source], matrix.parties[target]
            yield Crossing(
                **writer.model_dump(include={"dataset", "scale", "mode", "api"}),
                format=matrix.format,
                writer=writer.library,
                writer_runtime=writer.runtime,
                reader=reader.library,
                reader_runtime=reader.runtime,
                outcome=outcome,
                detail=detail,
            )


def capacities(run: Run) -> Iterator[Capacity]:
    for trial in run.abilities.trials if run.abilities else ():
        library = run.manifest.libraries[trial.library]
        yield Capacity(
            **trial.model_dump(),
            language=trial.library.partition("/")[0],
            version=library.version,
            format=library.format,
        )
