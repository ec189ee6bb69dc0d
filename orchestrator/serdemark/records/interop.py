"""The results of the untimed tests: interop matrices and abilities."""

from typing import Literal

from serdemark.records.base import Int, Record, saved_as
from serdemark.spec import BenchmarkId

Ability = Literal[
    "added-old-data",
    "added-new-data",
    "removed-old-data",
    "removed-new-data",
    "null-values",
    "null-root",
    "big-integers",
    "nan-infinity",
    "astral-text",
    "milliseconds",
    "microseconds",
    "large-object",
    "truncation",
    "shared-references",
    "cycles",
    "no-default-constructor",
    "untyped-reader",
]
Answer = Literal["yes", "no", "silent", "not tried"]
"""`silent` is a no that came with no error: the library returned something else."""
Outcome = Literal["same", "changed", "refused", "not tried"]


class Cell(Record):
    """The result of one library reading another's bytes. Both are indices in the matrix.

    `rounds_times` is set if the only change is that timestamps lose their microseconds.
    """

    writer: Int
    reader: Int
    outcome: Outcome
    detail: str = ""
    rounds_times: bool = False


class Matrix(Record):
    """The libraries of one format on one payload. `absent` says why some wrote or read nothing."""

    format: str
    benchmarks: list[BenchmarkId] = saved_as("parties")
    cells: list[Cell]
    absent: dict[Int, str] = {}


class Interop(Record):
    """The content of `interop.json.xz`."""

    matrices: list[Matrix]


class AbilityAnswer(Record):
    library: str
    ability: Ability
    answer: Answer
    detail: str = ""


class Abilities(Record):
    """The content of `abilities.json.xz`."""

    answers: list[AbilityAnswer] = saved_as("trials")
