"""Report where the JSON that libraries write will differ from the user's documents."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from serdemark.data.dataset import Dataset
from serdemark.data.importers.notes import format_paths
from serdemark.data.json_mapping import Mismatch, mismatches, to_json
from serdemark.data.schema import Ref
from serdemark.data.values import HighPrecisionFloat

_MAX_EXAMPLES = 8
_MAX_QUOTE_LENGTH = 50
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
        yield (
            f"JSON libraries also write these differently from the file: {format_paths(remaining)}."
        )


def _shared_note(mismatch: Mismatch) -> str | None:
    if mismatch.cause == "extra key" and mismatch.actual is None:
        return _NULL_DROPPED
    if mismatch.cause == "missing key" and mismatch.expected is None:
        return _NULL_ADDED
    is_unquoted = isinstance(mismatch.actual, str) and mismatch.actual == json.dumps(
        mismatch.expected
    )
    return _UNQUOTED if is_unquoted and isinstance(mismatch.expected, int | float) else None


def _example(mismatch: Mismatch) -> str:
    path, written, original = (
        format_paths([mismatch.path]),
        _quote(mismatch.expected),
        _quote(mismatch.actual),
    )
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
    text = (
        value.text
        if isinstance(value, HighPrecisionFloat)
        else json.dumps(value, ensure_ascii=False)
    )
    return text if len(text) <= _MAX_QUOTE_LENGTH else text[: _MAX_QUOTE_LENGTH - 1] + "…"
