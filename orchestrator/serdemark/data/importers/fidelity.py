"""Tell the user wherever the JSON that libraries write will not be the document that they gave."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from serdemark.data.dataset import Dataset
from serdemark.data.importers.notes import listing
from serdemark.data.json_mapping import Mismatch, mismatches, to_json
from serdemark.data.schema import Ref
from serdemark.data.values import LongNumber

_MAX_EXAMPLES = 8
_QUOTE_LIMIT = 50
_NULL_DROPPED = "Both null and absent, which one typed field cannot tell apart; null is left out"
_NULL_ADDED = "Both null and absent, which one typed field cannot tell apart; null is written"
_UNQUOTED = "Numbers in quotes, which JSON libraries write without the quotes"


def changes(dataset: Dataset, given: Sequence[Any], wrapper: str | None) -> Iterator[str]:
    """Yield a sentence for each way in which the dataset's values depart from the documents."""
    schema = dataset.schema
    by_sentence: dict[str, dict[str, None]] = {}
    examples: dict[str, str] = {}
    for value, document in zip(dataset.values, given, strict=True):
        written = to_json(schema, Ref(schema.root), value)
        for own in mismatches(written.get(wrapper) if wrapper else written, document):
            if sentence := _common_sentence(own):
                by_sentence.setdefault(sentence, {})[own.path] = None
            elif own.path not in examples:
                examples[own.path] = _example(own)
    yield from (f"{sentence}: {listing(list(paths))}." for sentence, paths in by_sentence.items())
    yield from list(examples.values())[:_MAX_EXAMPLES]
    if rest := list(examples)[_MAX_EXAMPLES:]:
        yield f"JSON libraries also write these otherwise than the file has them: {listing(rest)}."


def _common_sentence(own: Mismatch) -> str | None:
    if own.cause == "extra key" and own.found is None:
        return _NULL_DROPPED
    if own.cause == "missing key" and own.expected is None:
        return _NULL_ADDED
    is_unquoted = isinstance(own.found, str) and own.found == json.dumps(own.expected)
    return _UNQUOTED if is_unquoted and isinstance(own.expected, int | float) else None


def _example(own: Mismatch) -> str:
    place, written, given = listing([own.path]), _quote(own.expected), _quote(own.found)
    if own.cause == "extra key":
        return f"JSON libraries do not write {place}, which is {given} in the file."
    if own.cause == "missing key":
        return f"JSON libraries write {place} as {written}, where the file does not have it."
    if isinstance(own.expected, float) and isinstance(own.found, int | float):
        return (
            f"Warning: {place} has more digits than its type holds, so {given} is rounded to "
            f"{written}. --as-text PATH keeps them all, as a string."
        )
    return f"JSON libraries write {place} as {written}, where the file has {given}."


def _quote(value: Any) -> str:
    text = value.text if isinstance(value, LongNumber) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _QUOTE_LIMIT else text[: _QUOTE_LIMIT - 1] + "…"
