"""Values paired with their schema, before they are validated and become a dataset."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from serdemark.data.importers.documents import Document
from serdemark.data.schema import Schema


@dataclass(frozen=True)
class Typed:
    """A schema, and documents in the form of `values.jsonl`.

    Each document is nested in the field `wrapper`, if there is one. If the schema is the user's for
    the wire format `format`, then `read` decodes a message to such a document.
    """

    schema: Schema
    documents: list[Document]
    wrapper: str | None = None
    forms: dict[str, "Typed"] = field(default_factory=dict)
    format: str = ""
    read: Callable[[bytes], Any] | None = None
