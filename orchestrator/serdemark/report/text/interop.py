"""The matrices of who reads whom, and the table of abilities, as text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

from serdemark.iterables import group_by
from serdemark.records.interop import Ability
from serdemark.records.manifest import Manifest
from serdemark.report import formatting, layout
from serdemark.results.interop import InteropResult
from serdemark.results.summary import Results
from serdemark.text import printable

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
    "truncation": "An error on truncated input",
    "shared-references": "Shared references",
    "cycles": "Cycles",
    "no-default-constructor": "A class with no default constructor",
    "untyped-reader": "Reads without being told the class",
}
_CELLS = {"same": ".", "changed": "C", "refused": "R"}
_ANSWERS = {"yes": "yes", "no": "no", "silent": "NO!", "not tried": "-"}
_MAX_DETAIL_LENGTH = 200


def matrices(rows: Iterable[InteropResult]) -> list[list[InteropResult]]:
    return list(group_by(rows, lambda row: (row.writer.scenario, row.format)).values())


def overview(results: Results) -> Iterator[str]:
    """Count the outcomes of interop and abilities, for the end of a table of times."""
    rows = []
    for matrix in matrices(results.interop):
        pairs = [str(row.outcome) for row in matrix if row.is_tried and row.writer != row.reader]
        counts = [str(pairs.count(outcome)) for outcome in _CELLS]
        rows += [[_title(matrix[0], results.run.manifest), *counts]] if pairs else []
    if rows:
        yield layout.plain(["Pairs of a writer and another reader", *_CELLS], rows)
    if results.abilities:
        rows = [
            [title, *(str(_answers(results, key).count(answer)) for answer in _ANSWERS)]
            for key, title in ABILITIES.items()
        ]
        yield layout.plain(["Libraries, by ability", *_ANSWERS], rows)


def interop(results: Results) -> str:
    if not results.interop:
        return "No two of these libraries share a format, so there is no pair to try."
    parts = [_matrix(matrix, results.run.manifest) for matrix in matrices(results.interop)]
    legend = "A row writes, and a column reads. Marks: . same, C changed, R refused."
    return "\n\n".join([*parts, legend])


def abilities(results: Results) -> str:
    by_library = group_by(results.abilities, lambda row: row.library)
    numbers = {ability: str(number) for number, ability in enumerate(get_args(Ability), 1)}
    causes: dict[tuple[str, str], list[str]] = {}
    for library, answers in by_library.items():
        reasons: dict[str, list[str]] = {}
        for row in answers:
            needs_detail = row.answer != "yes" or row.ability != "truncation"
            if row.detail and needs_detail:
                reasons.setdefault(_shortened(row.detail), []).append(numbers[row.ability])
        for reason, ability_numbers in reasons.items():
            causes.setdefault((", ".join(ability_numbers), reason), []).append(library)
    explanations = [
        f"{', '.join(names)} ({ability_numbers}): {reason}"
        for (ability_numbers, reason), names in causes.items()
    ]
    rows = [[name, *(_ANSWERS[row.answer] for row in by_library[name])] for name in by_library]
    legend = [f"{numbers[key]:>2}  {title}" for key, title in ABILITIES.items()]
    legend.append("no: with an error. NO!: with none, and other data came back. -: not tried.")
    table = layout.plain(["library", *numbers.values()], rows)
    return "\n\n".join("\n".join(lines) for lines in (explanations, [table], legend) if lines)


def _answers(results: Results, ability: Ability) -> list[str]:
    return [row.answer for row in results.abilities if row.ability == ability]


def _title(row: InteropResult, manifest: Manifest) -> str:
    writer = row.writer
    scale = f" × {writer.scale}" if writer.scale > 1 else ""
    settings = [value for value in (writer.mode, writer.api) if value not in ("whole", "bytes")]
    title = ", ".join([f"{row.format} on {writer.dataset}{scale}", *settings])
    return printable(title + formatting.gc_suffix(writer, manifest))


def _matrix(matrix: Sequence[InteropResult], manifest: Manifest) -> str:
    tried = {(row.writer, row.reader): row for row in matrix if row.is_tried}
    names = {end: formatting.name(end, manifest) for pair in tried for end in pair}
    ends = sorted(names, key=lambda end: names[end])
    numbers = {end: str(number) for number, end in enumerate(ends, 1)}
    cells = {pair: _CELLS[row.outcome] for pair, row in tried.items()}
    rows = []
    for writer in ends:
        marks = (cells.get((writer, reader), "") for reader in ends)
        rows.append([f"{numbers[writer]:>2} {names[writer]}", *marks])
    lines = [_title(matrix[0], manifest), layout.plain(["", *numbers.values()], rows)]
    for reader in ends:
        causes: dict[str, list[str]] = {}
        for writer in ends:
            if (row := tried.get((writer, reader))) and row.detail:
                causes.setdefault(_shortened(row.detail), []).append(numbers[writer])
        for cause, writers in causes.items():
            lines.append(f"{names[reader]} from {', '.join(writers)}: {cause}")
    return "\n".join(line for line in [*lines, *map(_shortened, not_tried(matrix))] if line)


def not_tried(rows: Iterable[InteropResult]) -> list[str]:
    """Return the reason for each library that could not write or could not read."""
    lines = (f"{row.reader.library}: {row.detail}" for row in rows if not row.is_tried)
    return list(dict.fromkeys(lines))


def _shortened(detail: str) -> str:
    return printable(detail[:_MAX_DETAIL_LENGTH] + ("…" if detail[_MAX_DETAIL_LENGTH:] else ""))
