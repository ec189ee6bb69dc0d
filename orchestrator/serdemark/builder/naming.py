"""Turn any text into identifiers that every language and schema compiler leaves as they are."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from xml.parsers import expat

# Each word is letters, then digits: compilers disagree on how to case anything else.
_WORD = re.compile(r"(?:[A-Z]+(?![a-z])|[A-Z]?[a-z]+)[0-9]*")
_LONGEST = 60
_XML_ESCAPE = re.compile(r"_[xX](?:[0-9A-Fa-f]{4}){1,2}_")


@dataclass(frozen=True)
class Affixes:
    """What generated code puts before and after a name, to make other names beside it."""

    before: str
    after: str

    def around(self, name: str) -> set[str]:
        before, after = ["", *self.before.split()], ["", *self.after.split()]
        return {start + name + end for start in before for end in after}


OF_FIELDS = Affixes(
    "get set has clear add all mutable mutate isset release allocated oneof create start",
    "count list map size length bytes value valuelist valuemap builder builderlist orbuilder "
    "orbuilderlist case fieldnumber array vector vectorblock",
)
OF_TYPES = Affixes(
    "new create get getrootas finish verify list nullable dictionarystring",
    "box entry builder orbuilder verify start end buffer formatter",
)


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

    def __init__(self, reserved: Iterable[str], suffix: str, affixes: Affixes = OF_FIELDS) -> None:
        self._taken = {word.replace("_", "").lower() for word in reserved}
        self._claimed: set[str] = set()
        self._suffix = suffix
        self._affixes = affixes

    def claim(self, text: str) -> Identifier:
        words = _words(text) or (self._suffix,)
        candidate, attempt = words, 0
        while not self._is_free("".join(candidate)):
            attempt += 1
            candidate = (*words, f"{self._suffix}{attempt if attempt > 1 else ''}")
        name = "".join(candidate)
        self._claimed.add(name)
        self._taken.update(self._affixes.around(name))
        return Identifier(candidate)

    def _is_free(self, name: str) -> bool:
        return name not in self._taken and self._claimed.isdisjoint(self._affixes.around(name))


def xml_name(key: str) -> str:
    """Return a key as an XML name, with `_xHHHH_` for what that cannot hold, as in SQL/XML."""

    def spell(at: int, character: str) -> str:
        if _fits_xml(character, first=at == 0) and not _XML_ESCAPE.match(key, at):
            return character
        return f"_x{ord(character):0{4 if ord(character) <= 0xFFFF else 8}X}_"

    return "".join(spell(at, character) for at, character in enumerate(key))


def _fits_xml(character: str, *, first: bool) -> bool:
    if not (character.isalnum() or character in "_-."):
        return False
    try:
        expat.ParserCreate().Parse(f"<{'' if first else 'a'}{character}/>", True)
    except expat.ExpatError:
        return False
    return True


def _words(text: str) -> tuple[str, ...]:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()[:_LONGEST]
    joined = re.sub(r"[^A-Za-z0-9]+(?=[0-9])", "", plain)
    if joined[:1].isdigit():
        joined = "n" + joined
    return tuple(word.lower() for word in _WORD.findall(joined))
