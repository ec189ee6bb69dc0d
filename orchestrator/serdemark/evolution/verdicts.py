"""The verdict on one writer and one reader of different schema versions."""

from typing import Literal

from serdemark.records.base import Record

Direction = Literal["old code reads new data", "new code reads old data"]
RolloutVerdict = Literal["safe", "error", "silently wrong", "not tried"]


class Rollout(Record):
    """What a reader of one version of a schema made of a writer's data in the other version.

    `field` is where it went wrong. `size_bytes` is the mean size of that data's messages.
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
