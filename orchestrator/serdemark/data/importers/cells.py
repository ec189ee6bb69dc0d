"""Give a table's cells their types, column by column."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from serdemark.data import times
from serdemark.errors import UserError
from serdemark.spec import Decimal, ImportOptions

_SPACES = " \u00a0\u202f\u2009'’"
_MISSING = {"", "-", "na", "n/a", "#n/a", "null", "none", "nan", "\\n"}
_BOOLEANS = {"true": True, "false": False}
_INTEGERS = range(-(2**63), 2**64)
_CODE = re.compile(r"0\d+$")
_OCTET = r"(25[0-5]|2[0-4]\d|1?\d?\d)"
_ADDRESS = re.compile(rf"{_OCTET}(\.{_OCTET}){{3}}")
_PHONE = re.compile(r"\d{3}( \d{3}){2,3}")
_LETTERED_CODE = re.compile(r"\d\d+[eE]\d+")
_VERSION = re.compile(r"\d+\.\d*[1-9]0+")
_LONGEST_NUMBER = 60
_SNIFFED_CELLS = 100
_MOSTLY = 0.6


def _number(mark: str, group: str) -> re.Pattern[str]:
    """A leading zero or a plus marks a code or a phone number, which stays a string."""
    whole = rf"0|[1-9]\d*|[1-9]\d{{0,2}}(?:[{group}{_SPACES}]\d{{3}})+"
    return re.compile(
        rf"[-−]?(?:(?:{whole})(?:[{mark}]\d+)?|[{mark}]\d+)(?:[eE][-+]?\d\d?)?", re.ASCII
    )


_NUMBERS: dict[Decimal, re.Pattern[str]] = {"point": _number(".", ","), "comma": _number(",", ".")}


def is_data(cell: str) -> bool:
    """Tell whether a cell is a number or a date."""
    text = cell.strip()
    return any(number.fullmatch(text) for number in _NUMBERS.values()) or bool(times.read(text))


def typed(
    columns: Mapping[str, Sequence[str]],
    lines: Sequence[int],
    delimiter: str,
    options: ImportOptions,
    said: list[str],
) -> dict[str, list[Any]]:
    """Return numbers, booleans or strings for each column. An empty cell is null."""
    present = {
        name: {text for cell in cells if (text := cell.strip()).lower() not in _MISSING}
        for name, cells in columns.items()
        if name not in options.as_text
    }
    marks = {name: _marks(texts, options.decimal) for name, texts in present.items() if texts}
    for name, fitting in marks.items():
        if fitting and not options.decimal and (doubt := _doubt(present[name])):
            marks[name] = []
            said.append(f"Column {name!r} stays text, since {doubt}. --decimal makes it numbers.")
    sure = {own[0] for own in marks.values() if len(own) == 1}
    if delimiter == ";" and not options.decimal:
        _check_commas({n: columns[n] for n, own in marks.items() if "point" in own}, lines, sure)
    result: dict[str, list[Any]] = {}
    for name, cells in columns.items():
        texts, meanings = present.get(name, set()), None
        if texts and all(text.lower() in _BOOLEANS for text in texts):
            meanings = {text: _BOOLEANS[text.lower()] for text in texts}
        elif own := marks.get(name):
            mark = own[0] if len(own) == 1 else _settle(name, cells, lines, sure, delimiter)
            meanings = _numbers(texts, mark)
        if meanings:
            result[name] = [meanings.get(cell.strip()) for cell in cells]
        else:
            result[name] = [cell or None for cell in cells]
    return result


def strays(columns: Mapping[str, Sequence[Any]], lines: Sequence[int]) -> list[str]:
    """Warn of each column of strings that a few cells keep from being numbers or dates."""
    warnings = []
    for name, cells in columns.items():
        texts = [(at, cell) for at, cell in zip(lines, cells, strict=True) if isinstance(cell, str)]
        first = [is_data(cell) for _, cell in texts[:_SNIFFED_CELLS]]
        if sum(first) > _MOSTLY * len(first) and not any(_CODE.match(cell) for _, cell in texts):
            odd = next(((at, cell) for at, cell in texts if not is_data(cell)), None)
            if odd:
                warnings.append(
                    f"Warning: column {name!r} is text, since line {odd[0]} holds {odd[1][:40]!r}."
                )
    return warnings


def _marks(texts: set[str], told: Decimal | None) -> list[Decimal]:
    """Return the decimal marks under which all of these are numbers."""
    return [
        mark
        for mark, pattern in _NUMBERS.items()
        if told in (None, mark)
        and all(len(text) <= _LONGEST_NUMBER and pattern.fullmatch(text) for text in texts)
    ]


def _settle(
    name: str, cells: Sequence[str], lines: Sequence[int], sure: set[Decimal], delimiter: str
) -> Decimal:
    """Read a column such as 1,234 or 1.234 by the mark of the other columns."""
    place = next((at for at, cell in enumerate(cells) if "," in cell or "." in cell), None)
    if len(sure) == 1:
        return next(iter(sure))
    if place is None or (delimiter == "," and not sure and not any("," in c for c in cells)):
        return "point"
    raise _two_readings(name, cells[place], lines[place])


def _check_commas(
    columns: Mapping[str, Sequence[str]], lines: Sequence[int], sure: set[Decimal]
) -> None:
    """Semicolons go with decimal commas, so 1.5 does not show that 1,250 is a whole number.

    A cell such as 1,250.5 or 1,250,000 does.
    """
    commas = [
        (name, cell, line)
        for name, cells in columns.items()
        for cell, line in zip(cells, lines, strict=True)
        if "," in cell
    ]
    if commas and "point" in sure and all(_marks({c.strip()}, "comma") for _, c, _ in commas):
        raise _two_readings(*commas[0])


def _two_readings(name: str, cell: str, line: int) -> UserError:
    return UserError(
        f"line {line}, column {name!r}: the mark in {cell.strip()} could be a decimal one or a "
        "thousands one. Give --decimal point or --decimal comma."
    )


def _doubt(texts: set[str]) -> str | None:
    """Say why a column that could be read as numbers may well hold something else."""
    if all(map(_ADDRESS.fullmatch, texts)):
        return f"{min(texts)} may be an IP address"
    if all(map(_PHONE.fullmatch, texts)) and len(set(map(len, texts))) == 1:
        return f"{min(texts)} may be a phone number"
    if code := min(filter(_LETTERED_CODE.fullmatch, texts), default=None):
        return f"{code} may be a code"
    if twins := [text for text in filter(_VERSION.fullmatch, texts) if text.rstrip("0") in texts]:
        return f"{min(twins)} and {min(twins).rstrip('0')} would become one number"
    return None


def _numbers(texts: set[str], mark: Decimal) -> dict[str, Any] | None:
    """Return each text's number, or None where an integer is too long to be anything but a code."""
    group, decimal = ",." if mark == "point" else ".,"
    plain = str.maketrans(f"{decimal}−", ".-", group + _SPACES)
    spelled = {text: text.translate(plain) for text in texts}
    numbers = {t: int(s) if s.lstrip("-").isdigit() else float(s) for t, s in spelled.items()}
    fits = all(isinstance(number, float) or number in _INTEGERS for number in numbers.values())
    return numbers if fits else None
