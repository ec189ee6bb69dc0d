"""The replies of the line protocol. docs/protocol.md describes them."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, NonNegativeInt, PositiveInt

Data = Annotated[str, Field(pattern=r"^x([0-9a-fA-F]{2})*( x([0-9a-fA-F]{2})*)*$")]


class Reply(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, allow_inf_nan=False)


class Hello(Reply):
    protocol: Literal[1]
    runtime: str
    clock_cost_ns: NonNegativeFloat
    clock_resolution_ns: NonNegativeFloat
    headroom_bytes: PositiveInt | None = None


class Encoded(Reply):
    data: Data
    first_ns: NonNegativeInt
    held: bool = False


class Decoded(Reply):
    values: str
    first_ns: NonNegativeInt
    overwritten: bool = False


class Timed(Reply):
    ns: list[NonNegativeInt]
    collections: NonNegativeInt | None = None
    allocated_bytes: NonNegativeInt | None = None
    jit_ns: NonNegativeInt | None = None


class Concurrent(Reply):
    calls: list[PositiveInt]
    ns: list[PositiveInt]
    untimed_ns: NonNegativeInt = 0


class LastData(Reply):
    index: NonNegativeInt
    data: Data


class LastValues(Reply):
    index: NonNegativeInt
    values: str


class Counted(Reply):
    bytes: NonNegativeInt | None = None
    allocations: NonNegativeInt | None = None


class Fixture(Reply):
    before: str | None = None
    after: str | None = None
