"""Find the string fields that have so few distinct values that they are probably enums."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from serdemark.data.schema import IDENTIFIER
from serdemark.data.values import child

MAX_SYMBOLS = 20
_MAX_COUNTED = 1_000
_SYMBOL = re.compile(r"[^\W\d][\w .:/+-]{0,39}")
_CONSTANT = re.compile(r"[A-Z][A-Z_]+")


def count(counts: Counter[str], text: str, occurrences: int = 1) -> None:
    """Count a string, unless it is new and there are already too many."""
    if text in counts or len(counts) < _MAX_COUNTED:
        counts[text] += occurrences


def can_be_enum(strings: Collection[str]) -> bool:
    """Whether these are all of a field's strings, and Avro accepts each as a symbol."""
    return 0 < len(strings) < _MAX_COUNTED and all(map(IDENTIFIER.fullmatch, strings))


def count_strings(values: Iterable[Any]) -> dict[str, Counter[str]]:
    """Count the first 1,000 distinct strings at each path in JSON values."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)

    def visit(value: Any, path: str) -> None:
        match value:
            case dict():
                for key, item in value.items():
                    visit(item, child(path, key))
            case list():
                for item in value:
                    visit(item, f"{path}[]")
            case str():
                count(counts[path], value)

    for value in values:
        visit(value, "")
    return dict(counts)


def is_enum_like(counts: Counter[str]) -> bool:
    """Return whether a field's strings are few and short, and either repeat or are constants."""
    if len(counts) > MAX_SYMBOLS or not all(map(_SYMBOL.fullmatch, filter(None, counts))):
        return False
    return counts.total() >= 1.5 * len(counts) or all(map(_CONSTANT.fullmatch, counts))
