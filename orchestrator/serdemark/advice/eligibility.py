"""The reasons for which a careful engineer would pass over a library."""

from collections.abc import Iterable, Iterator

from serdemark.advice.options import Objection
from serdemark.records.manifest import LibraryInfo
from serdemark.results.interop import AbilityResult

PREDICATES: dict[Objection, str] = {
    "unmaintained": "is unmaintained",
    "unsafe": "is unsafe on untrusted input",
    "unchecked": "may accept malformed input",
    "fixed-schema": "fails when a field is added",
}
_ADDED_FIELD = ("added-old-data", "added-new-data")


def objections(library: LibraryInfo, abilities: Iterable[AbilityResult]) -> Iterator[Objection]:
    """Yield what a library's manifest declares against it, or its tested abilities show."""
    failed = (row.ability for row in abilities if row.answer in ("no", "silent"))
    if library.unmaintained:
        yield "unmaintained"
    if library.unsafe:
        yield "unsafe"
    if "unchecked" in (library.differs or ()):
        yield "unchecked"
    if library.fixed_schema or any(ability in _ADDED_FIELD for ability in failed):
        yield "fixed-schema"
