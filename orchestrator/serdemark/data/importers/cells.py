"""Infer the type of each table column, and parse its cells."""

import re
from collections.abc import Iterator, Mapping, Sequence
from re import Pattern
from typing import Any

from serdemark.data import times
from serdemark.errors import UserError
from serdemark.spec import Decimal, ImportOptions

_GROUP_SEPARATORS = " \u00a0\u202f\u2009'’"
_NULL_MARKERS = {"", "-", "na", "n/a", "#n/a", "null", "none", "nan", "\\n"}
_BOOLEANS = {"true": True, "false": False}
_INTEGER_RANGE = range(-(2**63), 2**64)
_ZERO_PADDED = re.compile(r"0\d+$")
_OCTET = r"(25[0-5]|2[0-4]\d|1?\d?\d)"
_IP_ADDRESS = re.compile(rf"{_OCTET}(\.{_OCTET}){{3}}")
_PHONE = re.compile(r"\d{3}( \d{3}){2,3}")
_EXPONENT_LIKE_CODE = re.compile(r"\d\d+[eE]\d+")
_VERSION = re.compile(r"\d+\.\d*[1-9]0+")
_MAX_NUMBER_LENGTH = 60
_SNIFFED_CELLS = 100
_MAJORITY = 0.6


def _pattern(mark: str, group: str) -> Pattern[str]:
    """Match a number. A leading zero or plus sign indicates a code or phone number instead."""
    integer = rf"0|[1-9]\d*|[1-9]\d{{0,2}}(?:[{group}{_GROUP_SEPARATORS}]\d{{3}})+"
    mantissa = rf"(?:{integer})(?:[{mark}]\d+)?|[{mark}]\d+"
    return re.compile(rf"[-−]?(?:{mantissa})(?:[eE][-+]?\d\d?)?", re.ASCII)


_NUMBERS: dict[Decimal, Pattern[str]] = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}


def is_number_or_date(cell: str) -> bool:
    text = cell.strip()
    return any(pattern.fullmatch(text) for pattern in _NUMBERS.values()) or bool(times.read(text))


def parse_columns(
    columns: Mapping[str, Sequence[str]],
    lines: Sequence[int],
    delimiter: str,
    options: ImportOptions,
    notes: list[str],
) -> dict[str, list[Any]]:
    """Return numbers, booleans or strings for each column. An empty cell is null."""
    distinct = {
        name: {text for cell in cells if (text := cell.strip()).lower() not in _NULL_MARKERS}
        for name, cells in columns.items()
        if name not in options.as_text
    }
    non_empty = (name for name in distinct if distinct[name])
    marks = {name: _valid_marks(distinct[name], options.decimal) for name in non_empty}
    for name, valid in marks.items():
        if valid and not options.decimal and (reason := _non_numeric_reason(distinct[name])):
            marks[name] = []
            notes.append(f"Column {name!r} stays text, since {reason}. --decimal makes it numbers.")
    known_marks = {valid[0] for valid in marks.values() if len(valid) == 1}
    if delimiter == ";" and not options.decimal:
        with_point = {name: columns[name] for name in marks if "point" in marks[name]}
        _check_commas(with_point, lines, known_marks)
    values: dict[str, list[Any]] = {}
    for name, cells in columns.items():
        texts, parsed = distinct.get(name, set()), None
        if texts and all(text.lower() in _BOOLEANS for text in texts):
            parsed = {text: _BOOLEANS[text.lower()] for text in texts}
        elif marks.get(name):
            mark = marks[name][0]
            if len(marks[name]) > 1:
                mark = _resolve_mark(name, cells, lines, known_marks, delimiter)
            parsed = _parse_numbers(texts, mark)
        values[name] = [parsed.get(cell.strip()) if parsed else cell or None for cell in cells]
    return values


def outlier_warnings(columns: Mapping[str, Sequence[Any]], lines: Sequence[int]) -> Iterator[str]:
    """Warn of each text column that would be numbers or dates but for a few cells."""
    for name, cells in columns.items():
        texts = {line: cell for line, cell in zip(lines, cells, strict=True) if type(cell) is str}
        head = [is_number_or_date(cell) for cell in list(texts.values())[:_SNIFFED_CELLS]]
        if sum(head) > _MAJORITY * len(head) and not any(map(_ZERO_PADDED.match, texts.values())):
            for line, cell in texts.items():
                if not is_number_or_date(cell):
                    yield (
                        f"Warning: column {name!r} is text, since line {line} holds {cell[:40]!r}."
                    )
                    break


def _valid_marks(texts: set[str], explicit_mark: Decimal | None) -> list[Decimal]:
    """Return the decimal marks with which every text is a number."""
    return [
        mark
        for mark, pattern in _NUMBERS.items()
        if explicit_mark in (None, mark)
        and all(len(text) <= _MAX_NUMBER_LENGTH and pattern.fullmatch(text) for text in texts)
    ]


def _resolve_mark(
    name: str, cells: Sequence[str], lines: Sequence[int], known_marks: set[Decimal], delimiter: str
) -> Decimal:
    """Resolve an ambiguous column, such as 1,234 or 1.234, by the other columns' mark."""
    row = next((row for row, cell in enumerate(cells) if "," in cell or "." in cell), None)
    if len(known_marks) == 1:
        return next(iter(known_marks))
    if row is None or (delimiter == "," and not known_marks and "," not in "".join(cells)):
        return "point"
    raise _ambiguous_mark_error(name, cells[row], lines[row])


def _check_commas(
    columns: Mapping[str, Sequence[str]], lines: Sequence[int], known_marks: set[Decimal]
) -> None:
    """Reject commas that could be decimal marks in a semicolon-delimited table.

    Such tables usually have decimal commas, so 1.5 does not prove that 1,250 is an integer. A cell
    such as 1,250.5 or 1,250,000 does.
    """
    commas = [
        (name, cell, line)
        for name, cells in columns.items()
        for cell, line in zip(cells, lines, strict=True)
        if "," in cell
    ]
    could_be_decimal = _valid_marks({cell.strip() for _, cell, _ in commas}, "comma")
    if commas and "point" in known_marks and could_be_decimal:
        raise _ambiguous_mark_error(*commas[0])


def _ambiguous_mark_error(name: str, cell: str, line: int) -> UserError:
    return UserError(
        f"line {line}, column {name!r}: the mark in {cell.strip()} could be a decimal one or a "
        "thousands one. Give --decimal point or --decimal comma."
    )


def _non_numeric_reason(texts: set[str]) -> str | None:
    """Return why a column that parses as numbers is probably something else, if it is."""
    if all(map(_IP_ADDRESS.fullmatch, texts)):
        return f"{min(texts)} may be an IP address"
    if all(map(_PHONE.fullmatch, texts)) and len(set(map(len, texts))) == 1:
        return f"{min(texts)} may be a phone number"
    if code := min(filter(_EXPONENT_LIKE_CODE.fullmatch, texts), default=None):
        return f"{code} may be a code"
    if padded := [text for text in filter(_VERSION.fullmatch, texts) if text.rstrip("0") in texts]:
        return f"{min(padded)} and {min(padded).rstrip('0')} would become one number"
    return None


def _parse_numbers(texts: set[str], mark: Decimal) -> dict[str, Any] | None:
    """Map each text to its number. Return None if an integer is so long that it is a code."""
    group, decimal = ",." if mark == "point" else ".,"
    translation = str.maketrans(f"{decimal}−", ".-", group + _GROUP_SEPARATORS)
    numbers = {}
    for text in texts:
        literal = text.translate(translation)
        number = numbers[text] = int(literal) if literal.lstrip("-").isdigit() else float(literal)
        if isinstance(number, int) and number not in _INTEGER_RANGE:
            return None
    return numbers
