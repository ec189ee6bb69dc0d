"""The verdict on one writer and one reader of different schema versions."""

from typing import Literal

from serdemark.records.base import Record

Direction = Literal["old code reads new data", "new code reads old data"]
RolloutVerdict = Literal["safe", "error", "silently wrong", "not tried"]


class Rollout(Record):
    """The result of one reader decoding one writer's data from the other schema version.

    `field` is where it failed. `size_bytes` is the mean size of the writer's messages.
    """

    direction: Direction
    format: str
    writer: str
    reader: str
    verdict: RolloutVerdict
    field: str = ""
    detail: str = ""
    needs_writer_schema: bool = False
    size_bytes: float | None = None
