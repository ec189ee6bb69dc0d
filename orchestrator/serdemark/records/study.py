"""A published study: its scenarios, its measurements and its claims."""

from typing import Literal

from pydantic import Field

from serdemark.records.base import Record
from serdemark.records.interop import Ability
from serdemark.spec import Api, Mode


class StudyScenario(Record):
    """What a study measured on one dataset."""

    dataset: str
    libraries: list[str]
    apis: list[Api] = ["bytes"]
    modes: list[Mode] = ["whole"]
    runtimes: list[str] = []


StudyMetric = Literal[
    "serialize",
    "deserialize",
    "open",
    "round_trip",
    "cold_serialize",
    "serialize_spread",
    "deserialize_spread",
    "size",
    "characters",
    "zlib",
    "serialize_bytes",
    "deserialize_bytes",
    "serialize_allocations",
    "deserialize_allocations",
]


class Published(Record):
    """A study's own measurements of one metric, by the selector of today's benchmark."""

    metric: StudyMetric
    unit: str
    figures: dict[str, float]


class Claim(Record):
    """For every metric, each of `these` divided by each of `those` lies within the bounds.

    With no `those`, the bounds are on the measurement itself. docs/studies.md has the details.
    """

    text: str
    metrics: list[StudyMetric]
    these: list[str]
    those: list[str] = []
    above: float = 0
    below: float | None = None


class AbilityClaim(Record):
    """Each library of `can` has an ability, and each of `cannot` lacks it."""

    text: str
    ability: Ability
    can: list[str] = []
    cannot: list[str] = []


class Study(Record):
    title: str
    credit: str
    note: str = ""
    scenarios: list[StudyScenario] = Field(min_length=1)
    published: list[Published] = []
    claims: list[Claim]
    abilities: list[AbilityClaim] = []

    @property
    def ability_libraries(self) -> list[str]:
        return [name for claim in self.abilities for name in (*claim.can, *claim.cannot)]
