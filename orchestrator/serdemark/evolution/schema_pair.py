"""The interface of a writer's schema and a reader's schema, in one format."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from serdemark.data.dataset import Dataset
from serdemark.evolution.verdicts import Change, Finding, worst_first


class NoEquivalentError(Exception):
    """No generated schema can stand in for the user's. The message completes a sentence."""


class Message(NamedTuple):
    """A test message in the writer's schema. `path` is the field whose value it tests."""

    path: str
    value: Any
    data: bytes


class SchemaPair(ABC):
    """One direction of a schema change, judged on the user's own files."""

    format: ClassVar[str]

    @cached_property
    def messages(self) -> list[Message]:
        """The test messages, without duplicates."""
        by_data: dict[bytes, Message] = {}
        for message in self._generate_messages():
            by_data.setdefault(message.data, message)
        return list(by_data.values())

    @cached_property
    def trial_findings(self) -> list[list[Finding]]:
        """What the reference implementation makes of each test message."""
        return list(map(self._read_with_reference, self.messages))

    @cached_property
    def findings(self) -> list[Finding]:
        """The reference's findings, by the specification's rules and by trial, the worst first."""
        rules = list(self._rule_findings())
        trials = [finding for findings in self.trial_findings for finding in findings]
        if any(finding.verdict == "error" for finding in rules):  # A rule explains it better.
            trials = [finding for finding in trials if finding.verdict != "error"]
        return worst_first([*rules, *trials])

    @property
    def needs_writer_schema(self) -> bool:
        """Whether a reader that has only its own schema would fail."""
        return False

    @property
    def findings_for_all_libraries(self) -> list[Finding]:
        """The findings on what the data means, which no library can avoid or reveal."""
        return []

    def equivalent_dataset(self, has_unions: bool) -> Dataset:
        """Return a dataset whose generated schema is the writer's in all but its names."""
        raise NoEquivalentError("a generated one would lack your defaults and aliases")

    @abstractmethod
    def unchanged(self) -> "SchemaPair":
        """Return the pair of the writer's schema with itself."""

    @abstractmethod
    def changes(self) -> Iterator[Change]:
        """Yield the changes from the writer's schema to the reader's."""

    @abstractmethod
    def judge_output(self, message: Message, output: bytes) -> list[Finding]:
        """Judge what a library read of a message, and then wrote in the reader's schema."""

    @abstractmethod
    def save(self, folder: Path) -> dict[str, str]:
        """Write the schemas for a transcoder, and return its environment variables."""

    @abstractmethod
    def _generate_messages(self) -> Iterator[Message]: ...

    @abstractmethod
    def _rule_findings(self) -> Iterator[Finding]: ...

    @abstractmethod
    def _read_with_reference(self, message: Message) -> list[Finding]: ...
