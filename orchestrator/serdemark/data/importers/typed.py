"""Values paired with their schema, before they are validated and become a dataset."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from serdemark.data.importers.documents import Document
from serdemark.data.importers.source import BinaryReader
from serdemark.data.schema import Schema


@dataclass(frozen=True)
class Typed:
    """A schema and its documents. `originals` has the JSON that libraries should reproduce.

    Each document is nested in the field `wrapper`, if there is one. If the schema is the user's for
    the wire format `format`, then `read` decodes a message to such a document.
    """

    schema: Schema
    documents: list[Document]
    wrapper: str | None = None
    originals: Sequence[Document] = ()
    forms: dict[str, "Typed"] = field(default_factory=dict)
    format: str = ""
    read: Callable[[bytes], Any] | None = None


class UserFormat(ABC):
    """Gives messages their types: by a schema of the user's, or by inference."""

    binary: BinaryReader | None = None
    has_record_root = False
    """Whether a message must be an object, so that an array at the top is a set of messages."""
    allows_null = False
    """Whether null is a message, and not a tombstone."""

    def observe(self, documents: Iterable[Document]) -> Iterable[Document]:
        """Look at all of a file's messages as they stream by, before they are sampled."""
        return documents

    @abstractmethod
    def apply(self, documents: Sequence[Document], is_binary: bool, notes: list[str]) -> Typed:
        """Type the sampled messages. Binary ones are as `binary` or a container yields them."""
