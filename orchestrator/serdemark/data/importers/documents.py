"""Parse JSON text: one document, or a sequence of them."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, NoReturn

from serdemark.data.importers import files
from serdemark.data.importers.limits import MAX_DEPTH, MAX_PAYLOAD_BYTES, MEGABYTE
from serdemark.data.values import parse_double
from serdemark.errors import UserError

_WHITESPACE = re.compile(r"[ \t\r\n\ufeff]*")


class Document(NamedTuple):
    """A parsed value, its location in the file, and its approximate size in bytes."""

    value: Any
    location: str
    size: int

    def locate(self, message: str) -> str:
        return f"{self.location}: {message}" if self.location else message

    def map(self, convert: Callable[..., Any], *args: Any) -> "Document":
        try:
            return self._replace(value=convert(self.value, *args))
        except UserError as error:
            raise UserError(self.locate(str(error))) from error


def too_deep_error() -> UserError:
    return UserError(f"it is nested over {MAX_DEPTH} deep, which is the limit. Flatten it.")


def too_large_error() -> UserError:
    return UserError(
        f"one payload holds over {MAX_PAYLOAD_BYTES // MEGABYTE} MB, which is the limit. "
        "Give a part of it, or its records as JSON Lines."
    )


def read(text: str) -> Iterator[Document]:
    """Yield each value in a text, which may be one document or JSON Lines."""
    decoder = json.JSONDecoder(
        object_pairs_hook=_unique_keys, parse_float=parse_double, parse_constant=_reject_constant
    )
    start, line, previous_start = _skip_whitespace(text, 0), 1, 0
    while start < len(text):
        line, previous_start = line + text.count("\n", previous_start, start), start
        value, end = _parse_value(decoder, text, start, line)
        yield Document(value, f"line {line}", end - start)
        start = _skip_whitespace(text, end)


def _skip_whitespace(text: str, index: int) -> int:
    space = _WHITESPACE.match(text, index)
    return space.end() if space else index


def _parse_value(decoder: json.JSONDecoder, text: str, start: int, line: int) -> tuple[Any, int]:
    is_truncated = start == _skip_whitespace(text, 0) and len(text) > MAX_PAYLOAD_BYTES
    try:
        # Parse the first value only up to the limit, so that a huge one is rejected quickly.
        value, end = decoder.raw_decode(text[:MAX_PAYLOAD_BYTES] if is_truncated else text, start)
    except json.JSONDecodeError as error:
        is_at_end = error.pos > len(error.doc) - 20 or error.msg.startswith("Unterminated")
        if is_truncated and is_at_end:
            raise too_large_error() from error
        context = f", in the value that starts on line {line}" if 1 < line < error.lineno else ""
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        remedy = (
            "The file ends inside this value, so it may be truncated. Complete or remove the value."
            if error.msg.startswith("Unterminated") or not text[error.pos :].strip()
            else "Fix the JSON there."
        )
        raise UserError(f"{files.position(text, error.pos)}: {cause}{context}. {remedy}") from error
    except RecursionError as error:
        raise too_deep_error() from error
    except (UserError, ValueError) as error:
        raise UserError(f"in the value that starts on line {line}, {error}") from error
    if end - start > MAX_PAYLOAD_BYTES:
        raise too_large_error()
    return value, end


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise UserError(f"an object has the key {json.dumps(key)} twice. Remove or rename one.")
    return entries


def _reject_constant(name: str) -> NoReturn:
    raise UserError(f"{name} is not JSON, and most libraries refuse it. Write null in its place.")
