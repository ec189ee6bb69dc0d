"""Format counts and untrusted text for messages."""

import unicodedata


def quantity(number: int, noun: str, plural: str = "") -> str:
    """Format a number with its noun, as in "1 row" or "1,200 rows"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _is_safe(char: str) -> bool:
    return char.isprintable() or unicodedata.category(char) == "Zs"


def printable(text: str, keep: str = "") -> str:
    """Escape control characters and unencodable ones, except those in `keep`."""
    if text.isprintable():
        return text
    return "".join(char if char in keep or _is_safe(char) else ascii(char)[1:-1] for char in text)
