"""Put counts, and text that comes from a user, a run or a worker, into messages."""

import unicodedata


def quantity(number: int, noun: str, plural: str = "") -> str:
    """Write a number with its noun, as in "1 row" or "1,200 rows"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def printable(text: str, keep: str = "") -> str:
    """Escape what could steer a terminal or cannot be encoded, but for the characters in `keep`."""
    if text.isprintable():
        return text
    return "".join(
        c if c in keep or c.isprintable() or unicodedata.category(c) == "Zs" else ascii(c)[1:-1]
        for c in text
    )
