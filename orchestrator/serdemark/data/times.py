"""Parse dates and times in the common human and machine formats."""

import re
from datetime import UTC, datetime, timedelta, timezone
from typing import NamedTuple

from serdemark.spec import DateOrder

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    name[:length]: number
    for number, name in enumerate(_NAMES.split(), 1)
    for length in (3, 4, len(name))
}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_MONTH = r"(?P<month>[a-z]{3,9})\.?"
_CLOCK = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    r"(?:\s?(?P<meridiem>[ap])m)?"
    r"(?: ?(?P<zone>z|utc|gmt|(?:utc|gmt)?[+-]\d\d(?::?\d\d)?)(?: utc)?)?"
)
_DATES = (
    r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
    r"(?P<first>\d\d?)/(?P<next>\d\d?)/(?P<year>\d\d(?:\d\d)?)",
    r"(?P<first>\d\d?)-(?P<next>\d\d?)-(?P<year>\d{4})",
    rf"{_WEEKDAY}{_DAY}[ -]{_MONTH},?[ -](?P<year>\d\d(?:\d\d)?)",
    rf"{_WEEKDAY}{_MONTH} {_DAY},? (?P<year>\d{{4}})",
)
_FORMATS = [
    re.compile(pattern, re.IGNORECASE | re.ASCII)
    for pattern in (
        *(rf"{date}(?:(?:t|,? ){_CLOCK})?" for date in _DATES),
        rf"{_WEEKDAY}{_MONTH}  ?{_DAY} {_CLOCK} (?P<year>\d{{4}})",
    )
]
_UTC = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|\+00:00)", re.IGNORECASE | re.ASCII)
_CENTURY_PIVOT = 69


class Time(NamedTuple):
    """A parsed time. For a date such as 3/4/2025, `orders` has the valid day-month orders."""

    instant: datetime
    has_zone: bool
    orders: tuple[DateOrder, ...]


def read(text: str, order: DateOrder | None = None) -> Time | None:
    """Parse a date or time, or return None. A time without a zone is interpreted as UTC."""
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _FORMATS)), None)
    if match is None:
        return None
    parts = match.groupdict()
    orders: tuple[DateOrder, ...] = ()
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["next"])
        if first != second:
            month_by_order: dict[DateOrder, int] = {"month-first": first, "day-first": second}
            orders = tuple(name for name, month in month_by_order.items() if month <= 12)
        is_day_first = orders == ("day-first",) or (order == "day-first" and order in orders)
        day, month = (first, second) if is_day_first else (second, first)
    else:
        name = parts["month"].lower()
        day, month = int(parts["day"]), int(name) if name.isdigit() else _MONTHS.get(name, 0)
    try:
        return Time(_instant(parts, month, day), bool(parts["zone"]), orders)
    except (ValueError, OverflowError):
        return None


def is_utc(text: str) -> bool:
    """Whether a text is an RFC 3339 time in UTC that a timestamp can represent."""
    return bool(_UTC.fullmatch(text) and read(text))


def _instant(parts: dict[str, str], month: int, day: int) -> datetime:
    year, hour = int(parts["year"]), int(parts["hour"] or 0)
    if len(parts["year"]) == 2:
        year += 1900 if year >= _CENTURY_PIVOT else 2000
    if parts["meridiem"]:
        hour = hour % 12 + (12 if parts["meridiem"].lower() == "p" else 0)
    fraction = (parts["fraction"] or "").rstrip("0")
    if len(fraction) > 6:
        raise ValueError("timestamps have at most microsecond precision")
    clock = hour, int(parts["minute"] or 0), int(parts["second"] or 0), int(fraction.ljust(6, "0"))
    return datetime(year, month, day, *clock, tzinfo=_zone(parts["zone"])).astimezone(UTC)


def _zone(text: str | None) -> timezone:
    digits = re.sub(r"\D", "", text or "")
    if not text or not digits:
        return UTC
    offset = timedelta(hours=int(digits[:2]), minutes=int(digits[2:] or 0))
    return timezone(-offset if "-" in text else offset)
