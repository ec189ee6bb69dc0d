"""Keep text that comes from a user, a run or a worker from steering a terminal."""

import unicodedata


def printable(text: str, keep: str = "") -> str:
    """Escape control characters and whatever cannot be encoded, but for those in `keep`."""
    if text.isprintable():
        return text
    return "".join(
        c if c in keep or c.isprintable() or unicodedata.category(c) == "Zs" else ascii(c)[1:-1]
        for c in text
    )
