"""Values with their schema, before they are checked and made a dataset."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from serdemark.data.importers.documents import Document
from serdemark.data.schema import Schema


@dataclass(frozen=True)
class Typed:
    """`documents` are spelled as in `values.jsonl`, inside the field `wrapper` if there is one.

    If the schema is the user's own for `format`, then `read` decodes a message to such a document.
    """

    schema: Schema
    documents: list[Document]
    wrapper: str | None = None
    forms: dict[str, "Typed"] = field(default_factory=dict)
    format: str = ""
    read: Callable[[bytes], Any] | None = None


def wrapped(value: Any, wrapper: str | None) -> Any:
    return {wrapper: value} if wrapper else value
