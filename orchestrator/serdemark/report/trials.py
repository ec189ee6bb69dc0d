"""The matrices of who reads whom, and the table of abilities, as text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

from serdemark.analysis.summary import Summary
from serdemark.analysis.tried import Capacity, Crossing
from serdemark.model import Ability, Manifest
from serdemark.report import layout, words

ABILITIES: dict[Ability, str] = {
    "added-old-data": "A field added: reads old data",
    "added-new-data": "A field added: the old reader reads new data",
    "removed-old-data": "A field removed: reads old data",
    "removed-new-data": "A field removed: the old reader reads new data",
    "null-values": "Null values",
    "null-root": "A null root",
    "big-integers": "Integers past 2^53",
    "nan-infinity": "NaN and infinity",
    "astral-text": "Characters outside the BMP",
    "milliseconds": "Times to the millisecond",
    "microseconds": "Times to the microsecond",
    "large-object": "A 4 MB object",
    "truncation": "An error on cut input",
    "shared-references": "Shared references",
    "cycles": "Cycles",
    "no-default-constructor": "A class with no default constructor",
    "untyped-reader": "Reads without being told the class",
}
_CELLS = {"same": ".", "changed": "C", "refused": "R"}
_ANSWERS = {"yes": "yes", "no": "no", "silent": "NO!", "not tried": "-"}
_LONGEST_DETAIL = 200


def matrices(crossings: Iterable[Crossing]) -> list[list[Crossing]]:
    groups: dict[object, list[Crossing]] = {}
    for row in crossings:
        groups.setdefault((row.contest, row.format), []).append(row)
    return list(groups.values())


def overview(summary: Summary) -> Iterator[str]:
    """A few lines on each kind of trial, for the end of a table of times."""
    rows = []
    for own in matrices(summary.crossings):
        pairs = [str(row.outcome) for row in own if row.is_tried and row.source != row.target]
        counts = [str(pairs.count(outcome)) for outcome in _CELLS]
        rows += [[_title(own[0]), *counts]] if pairs else []
    if rows:
        yield layout.plain(["Pairs of a writer and another reader", *_CELLS], rows)
    if summary.capacities:
        rows = [
            [title, *(str(_answers(summary, key).count(answer)) for answer in _ANSWERS)]
            for key, title in ABILITIES.items()
        ]
        yield layout.plain(["Libraries, by ability", *_ANSWERS], rows)


def interop(summary: Summary) -> str:
    if not summary.crossings:
        return "No two of these libraries share a format, so there is nothing to cross."
    parts = [_matrix(own, summary.run.manifest) for own in matrices(summary.crossings)]
    legend = "A row writes, and a column reads. Marks: . same, C changed, R refused."
    return "\n\n".join([*parts, legend])


def abilities(summary: Summary) -> str:
    by_library: dict[str, list[Capacity]] = {}
    for row in summary.capacities:
        by_library.setdefault(row.library, []).append(row)
    numbers = {ability: str(at) for at, ability in enumerate(get_args(Ability), 1)}
    causes = []
    for library, own in by_library.items():
        reasons: dict[str, list[str]] = {}
        for row in own:
            is_told = row.answer != "yes" or row.ability != "truncation"
            if row.detail and is_told and "has no fixture" not in row.detail:
                reasons.setdefault(_cut(row.detail), []).append(numbers[row.ability])
        causes += [f"{library} ({', '.join(at)}): {reason}" for reason, at in reasons.items()]
    rows = [[name, *(_ANSWERS[row.answer] for row in own)] for name, own in by_library.items()]
    legend = [f"{numbers[key]:>2}  {title}" for key, title in ABILITIES.items()]
    legend.append("no: with an error. NO!: with none, and other data came back. -: not tried.")
    table = layout.plain(["library", *numbers.values()], rows)
    return "\n\n".join("\n".join(lines) for lines in (causes, [table], legend) if lines)


def _answers(summary: Summary, ability: Ability) -> list[str]:
    return [row.answer for row in summary.capacities if row.ability == ability]


def _title(row: Crossing) -> str:
    scale = f" × {row.scale}" if row.scale > 1 else ""
    more = [word for word in (row.mode, row.api) if word not in ("whole", "bytes")]
    return words.printable(", ".join([f"{row.format} on {row.dataset}{scale}", *more]))


def _matrix(own: Sequence[Crossing], manifest: Manifest) -> str:
    tried = {(row.source, row.target): row for row in own if row.is_tried}
    parties = sorted({party for pair in tried for party in pair})
    numbers = {party: str(at) for at, party in enumerate(parties, 1)}
    names = {party: words.name(*party, manifest) for party in parties}
    rows = [
        [
            f"{numbers[writer]:>2} {names[writer]}",
            *(_CELLS[tried[writer, r].outcome] if (writer, r) in tried else "" for r in parties),
        ]
        for writer in parties
    ]
    lines = [_title(own[0]), layout.plain(["", *numbers.values()], rows)]
    for reader in parties:
        causes: dict[str, list[str]] = {}
        for writer in parties:
            if (row := tried.get((writer, reader))) and row.detail:
                causes.setdefault(_cut(row.detail), []).append(numbers[writer])
        lines += [f"{names[reader]} from {', '.join(at)}: {why}" for why, at in causes.items()]
    lines += [f"{row.writer}: {_cut(row.detail)}" for row in own if not row.is_tried]
    return "\n".join(line for line in lines if line)


def _cut(detail: str) -> str:
    return words.printable(detail[:_LONGEST_DETAIL] + ("…" if detail[_LONGEST_DETAIL:] else ""))
