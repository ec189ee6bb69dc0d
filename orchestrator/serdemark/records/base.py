"""The base class and the field types that all records share."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Int = Annotated[int, Field(gt=-(2**64), lt=2**64)]
"""A larger number occurs only in a corrupt file, and would overflow the statistics."""
NonNegativeInt = Annotated[Int, Field(ge=0)]
PositiveInt = Annotated[Int, Field(ge=1)]
Operation = Literal[
    "serialize",
    "deserialize",
    "open",
    "from_plain",
    "to_plain",
    "serialize_plain",
    "deserialize_plain",
]
ROUND_TRIP_OPERATIONS: tuple[Operation, Operation] = ("serialize", "deserialize")
COPIES: dict[Operation, Operation] = {"serialize": "from_plain", "deserialize": "to_plain"}
"""The copy from or to the application's classes that goes with writing, and with reading."""
COMBINED: dict[Operation, Operation] = {
    "serialize": "serialize_plain",
    "deserialize": "deserialize_plain",
}
"""Writing and reading, each together with its copy in one call."""
LOAD_OPERATIONS = (*ROUND_TRIP_OPERATIONS, *COMBINED.values())


def saved_as(key: str) -> Any:
    return Field(validation_alias=key, serialization_alias=key)


class Record(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        validate_by_name=True,
        serialize_by_alias=True,
        allow_inf_nan=False,
    )
