"""Turn any text into identifiers that every language and schema compiler leaves as they are."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

# Each word is letters, then digits: compilers disagree on how to case anything else.
_WORD = re.compile(r"(?:[A-Z]+(?![a-z])|[A-Z]?[a-z]+)[0-9]*")
_LONGEST = 60
# Schema compilers put these before a field's name to make its accessors.
_ACCESSORS = ("get", "set", "has", "clear", "add", "mutable", "isset")


@dataclass(frozen=True)
class Identifier:
    words: tuple[str, ...]

    @property
    def pascal(self) -> str:
        return "".join(word.capitalize() for word in self.words)

    @property
    def camel(self) -> str:
        return self.words[0] + self.pascal[len(self.words[0]) :]

    @property
    def snake(self) -> str:
        return "_".join(self.words)

    @property
    def upper(self) -> str:
        return self.snake.upper()


class Scope:
    """Hands out identifiers that differ from each other and from reserved words in any casing."""

    def __init__(self, reserved: Iterable[str], suffix: str) -> None:
        self._taken = {word.replace("_", "").lower() for word in reserved}
        self._claimed: set[str] = set()
        self._suffix = suffix

    def claim(self, text: str) -> Identifier:
        words = _words(text) or (self._suffix,)
        candidate, attempt = words, 0
        while not self._is_free("".join(candidate)):
            attempt += 1
            candidate = (*words, f"{self._suffix}{attempt if attempt > 1 else ''}")
        name = "".join(candidate)
        self._claimed.add(name)
        self._taken.update(prefix + name for prefix in ("", *_ACCESSORS))
        return Identifier(candidate)

    def _is_free(self, name: str) -> bool:
        return name not in self._taken and self._claimed.isdisjoint(p + name for p in _ACCESSORS)


def _words(text: str) -> tuple[str, ...]:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()[:_LONGEST]
    joined = re.sub(r"[^A-Za-z0-9]+(?=[0-9])", "", plain)
    if joined[:1].isdigit():
        joined = "n" + joined
    return tuple(word.lower() for word in _WORD.findall(joined))
