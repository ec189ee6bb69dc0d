"""Convert any text to identifiers that every language and schema compiler leaves unchanged."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from xml.parsers import expat

# Each word is letters, then digits: compilers disagree on how to case anything else.
_WORD = re.compile(r"(?:[A-Z]+(?![a-z])|[A-Z]?[a-z]+)[0-9]*")
_MAX_LENGTH = 60
_XML_ESCAPE = re.compile(r"_[xX](?:[0-9A-Fa-f]{4}){1,2}_")


@dataclass(frozen=True)
class Affixes:
    """The prefixes and suffixes with which code generators derive other names from a name."""

    prefixes: str
    suffixes: str

    def derive(self, name: str) -> set[str]:
        prefixes, suffixes = ["", *self.prefixes.split()], ["", *self.suffixes.split()]
        return {prefix + name + suffix for prefix in prefixes for suffix in suffixes}


NO_AFFIXES = Affixes("", "")
FOR_FIELDS = Affixes(
    "get set has clear add all mutable mutate isset release allocated oneof create start",
    "count list map size length bytes value valuelist valuemap builder builderlist orbuilder "
    "orbuilderlist case fieldnumber array vector vectorblock",
)
FOR_TYPES = Affixes(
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
    """Allocates identifiers that differ from each other and from reserved words in any casing."""

    def __init__(self, reserved: Iterable[str], suffix: str, affixes: Affixes = FOR_FIELDS) -> None:
        self._blocked = {word.replace("_", "").lower() for word in reserved}
        self._claimed: set[str] = set()
        self._suffix = suffix
        self._affixes = affixes

    def claim(self, text: str) -> Identifier:
        words = _split_words(text) or (self._suffix,)
        candidate, attempt = words, 0
        while not self._is_free("".join(candidate)):
            attempt += 1
            candidate = (*words, f"{self._suffix}{attempt if attempt > 1 else ''}")
        name = "".join(candidate)
        self._claimed.add(name)
        self._blocked.update(self._affixes.derive(name))
        return Identifier(candidate)

    def _is_free(self, name: str) -> bool:
        return name not in self._blocked and self._claimed.isdisjoint(self._affixes.derive(name))


def xml_name(key: str) -> str:
    """Return a key as an XML name, escaping invalid characters as `_xHHHH_`, as in SQL/XML."""

    def escape(index: int, char: str) -> str:
        if _is_xml_name_char(char, first=index == 0) and not _XML_ESCAPE.match(key, index):
            return char
        return f"_x{ord(char):0{4 if ord(char) <= 0xFFFF else 8}X}_"

    return "".join(escape(index, char) for index, char in enumerate(key))


def _is_xml_name_char(char: str, *, first: bool) -> bool:
    if not (char.isalnum() or char in "_-."):
        return False
    try:
        expat.ParserCreate().Parse(f"<{'' if first else 'a'}{char}/>", True)
    except expat.ExpatError:
        return False
    return True


def _split_words(text: str) -> tuple[str, ...]:
    text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()[:_MAX_LENGTH]
    joined = re.sub(r"[^A-Za-z0-9]+(?=[0-9])", "", text)
    if joined[:1].isdigit():
        joined = "n" + joined
    return tuple(word.lower() for word in _WORD.findall(joined))
