"""Read JSON: one document, or several in a row."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple, NoReturn

from serdemark.data.importers import files
from serdemark.data.importers.limits import MAX_DEPTH, MAX_PAYLOAD_BYTES, MEGABYTE
from serdemark.data.values import parse_double
from serdemark.errors import UserError

_SPACE = re.compile(r"[ \t\r\n\ufeff]*")


class Document(NamedTuple):
    """A parsed value, where to find it, and about how many bytes it took."""

    value: Any
    where: str
    size: int


def too_deep() -> UserError:
    return UserError(f"it is nested over {MAX_DEPTH} deep, which is the limit. Flatten it.")


def too_large() -> UserError:
    return UserError(
        f"one payload holds over {MAX_PAYLOAD_BYTES // MEGABYTE} MB, which is the limit. "
        "Give a part of it, or its records as JSON Lines."
    )


def read(text: str) -> Iterator[Document]:
    """Yield each value of a text, which may be one document or JSON Lines."""
    decoder = json.JSONDecoder(
        object_pairs_hook=_unique, parse_float=parse_double, parse_constant=_not_json
    )
    start, line, counted = _skip(text, 0), 1, 0
    while start < len(text):
        line, counted = line + text.count("\n", counted, start), start
        value, end = _value(decoder, text, start, line)
        yield Document(value, f"line {line}", end - start)
        start = _skip(text, end)


def _skip(text: str, index: int) -> int:
    space = _SPACE.match(text, index)
    return space.end() if space else index


def _value(decoder: json.JSONDecoder, text: str, start: int, line: int) -> tuple[Any, int]:
    is_cut = start == _skip(text, 0) and len(text) > MAX_PAYLOAD_BYTES
    try:
        # The first value is parsed only up to the limit, so that a huge one is refused at once.
        value, end = decoder.raw_decode(text[:MAX_PAYLOAD_BYTES] if is_cut else text, start)
    except json.JSONDecodeError as error:
        is_at_end = error.pos > len(error.doc) - 20 or error.msg.startswith("Unterminated")
        if is_cut and is_at_end:
            raise too_large() from error
        began = f", in the value that starts on line {line}" if 1 < line < error.lineno else ""
        raise UserError(
            f"{files.position(text, error.pos)}: {error.msg.removesuffix(' at')}{began}. "
            "Mend the JSON there."
        ) from error
    except RecursionError as error:
        raise too_deep() from error
    except (UserError, ValueError) as error:
        raise UserError(f"in the value that starts on line {line}, {error}") from error
    if end - start > MAX_PAYLOAD_BYTES:
        raise too_large()
    return value, end


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise UserError(f"an object has the key {json.dumps(key)} twice. Remove or rename one.")
    return entries


def _not_json(word: str) -> NoReturn:
    raise UserError(f"{word} is not JSON, and most libraries refuse it. Write null in its place.")
