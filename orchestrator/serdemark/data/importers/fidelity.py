"""Report where the JSON that libraries write will differ from the user's documents."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from serdemark.data.dataset import Dataset
from serdemark.data.differences import truncate
from serdemark.data.importers.notes import format_paths
from serdemark.data.json_mapping import Mismatch, mismatches, to_json
from serdemark.data.schema import Ref
from serdemark.data.values import HighPrecisionFloat

_MAX_EXAMPLES = 8
_NULL_DROPPED = "Both null and absent, which one typed field cannot tell apart; null is left out"
_NULL_ADDED = "Both null and absent, which one typed field cannot tell apart; null is written"
_UNQUOTED = "Numbers in quotes, which JSON libraries write without the quotes"


def changes(dataset: Dataset, documents: Sequence[Any], wrapper: str | None) -> Iterator[str]:
    """Yield a note for each way in which the dataset's values differ from the documents."""
    schema = dataset.schema
    paths_by_note: dict[str, dict[str, None]] = {}
    examples: dict[str, str] = {}
    for value, document in zip(dataset.values, documents, strict=True):
        written = to_json(schema, Ref(schema.root), value)
        for mismatch in mismatches(written.get(wrapper) if wrapper else written, document):
            if note := _shared_note(mismatch):
                paths_by_note.setdefault(note, {})[mismatch.path] = None
            elif mismatch.path not in examples:
                examples[mismatch.path] = _example(mismatch)
    yield from (f"{note}: {format_paths(list(paths))}." for note, paths in paths_by_note.items())
    yield from list(examples.values())[:_MAX_EXAMPLES]
    if remaining := list(examples)[_MAX_EXAMPLES:]:
        yield (f"JSON libraries also change these values: {format_paths(remaining)}.")


def _shared_note(mismatch: Mismatch) -> str | None:
    _, cause, expected, actual = mismatch
    if cause == "extra key" and actual is None:
        return _NULL_DROPPED
    if cause == "missing key" and expected is None:
        return _NULL_ADDED
    is_unquoted = isinstance(expected, int | float) and actual == json.dumps(expected)
    return _UNQUOTED if is_unquoted else None


def _example(mismatch: Mismatch) -> str:
    path = format_paths([mismatch.path])
    written, original = _quote(mismatch.expected), _quote(mismatch.actual)
    if mismatch.cause == "extra key":
        return f"JSON libraries do not write {path}, which is {original} in the file."
    if mismatch.cause == "missing key":
        return f"JSON libraries write {path} as {written}, where the file does not have it."
    if isinstance(mismatch.expected, float) and isinstance(mismatch.actual, int | float):
        return (
            f"Warning: {path} has more digits than its type holds, so {original} is rounded to "
            f"{written}. --as-text PATH keeps them all, as a string."
        )
    return f"JSON libraries write {path} as {written}, where the file has {original}."


def _quote(value: Any) -> str:
    is_precise = isinstance(value, HighPrecisionFloat)
    return truncate(value.text if is_precise else json.dumps(value, ensure_ascii=False))
