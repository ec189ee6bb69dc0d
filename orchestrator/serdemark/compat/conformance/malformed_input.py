"""Test that a library detects truncated input and invalid UTF-8."""

import csv
import io
from collections.abc import Iterator
from functools import partial

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError

from serdemark.compat.conformance.rules import BrokenRuleError
from serdemark.compat.conformance.values import tables
from serdemark.compat.restarting_worker import ReadResult, RestartingWorker
from serdemark.data.dataset import Payload
from serdemark.runner import verification
from serdemark.runner.benchmark import Launcher
from serdemark.runner.client import WorkerClient
from serdemark.runner.protocol import Decoded

_RULE = "checked-input"
_UTF8_FORMATS = ("json", "protobuf")
_UNTERMINATED_FORMATS = ("protobuf", "protostuff")
"""The formats in which a message may end after any top-level field."""
_INVALID_BYTES = (b"\xff", b"\xc3")
"""A byte that UTF-8 never holds, and a lead byte, which lacks its continuation in ASCII text."""
_REPLACEMENT_CHARACTER = "\ufffd".encode().hex()
_TAIL_BYTES = 64
_SPREAD_LENGTHS = 64


def small_table() -> Payload:
    """Return a table of two rows that ends in a string, so that truncation can split it."""
    payload, _ = tables()
    [(key, [first, second, *_])] = payload.values[0].items()
    last = {name: text or "no value" for name, text in second.items()}
    return Payload(payload.schema, ({key: [first, last]},))


def check(launcher: Launcher, payload: Payload) -> None:
    """Raise `BrokenRuleError` if the library accepts a damaged copy of its own first message."""
    if "deserialize" not in launcher.library.operations:
        return
    payload, format_name = Payload(payload.schema, payload.values[:1]), launcher.library.format
    with RestartingWorker(launcher, payload) as worker:
        data, result = worker.round_trip()
        if result.outcome not in ("same", "changed"):
            raise BrokenRuleError("adapter", result.detail)
        [message] = verification.to_bytes(data)
        expected = _read(worker, message, "the intact message") or []
        for prefix in _truncations(message, format_name):
            damage = f"the first {len(prefix)} of {len(message)} bytes"
            tokens = _read(worker, prefix, damage)
            # Losing only padding is harmless. A map's entries come back in any order.
            if tokens is not None and sorted(tokens) != sorted(expected):
                raise BrokenRuleError(_RULE, f"{damage} gave another value, and no error")
        if format_name in _UTF8_FORMATS:
            _check_utf8(worker, message, _ascii_text(payload.values[0]))


def _check_utf8(worker: RestartingWorker, message: bytes, texts: Iterator[bytes]) -> None:
    text = next((text for text in texts if text in message), None)
    if text is None:
        raise BrokenRuleError(_RULE, "its output holds no string as UTF-8, so this is unknown")
    for invalid in _INVALID_BYTES:
        damage = f"the invalid UTF-8 byte 0x{invalid.hex()} in a string"
        tokens = _read(worker, message.replace(text, text[:1] + invalid + text[2:], 1), damage)
        if tokens is not None and not any(_REPLACEMENT_CHARACTER in token for token in tokens):
            raise BrokenRuleError(_RULE, f"{damage} gave neither an error nor U+FFFD")


def _read(worker: RestartingWorker, message: bytes, description: str) -> list[str] | None:
    """Return the tokens of the decoded value, or None if the library reported an error."""
    result = worker.attempt(partial(_decode, message=message))
    if not isinstance(result, ReadResult):
        return result
    if result.outcome == "not tried":
        raise BrokenRuleError("adapter", result.detail)
    if not result.threw:
        raise BrokenRuleError(_RULE, f"on {description}, it {result.detail}")
    return None


def _decode(client: WorkerClient, message: bytes) -> list[str]:
    return client.ask(Decoded, "decode", data=f"x{message.hex()}").values.lower().split()


def _truncations(message: bytes, format_name: str) -> Iterator[bytes]:
    """Yield prefixes that are not valid messages.

    All those near the end are tried. Elsewhere, a later read may fail and hide a missing check.
    """
    size = len(message)
    spread = range(1, size, max(1, size // _SPREAD_LENGTHS))
    for length in sorted({*spread, *range(max(1, size - _TAIL_BYTES), size)}):
        prefix = message[:length]
        if not _may_end(prefix, format_name):
            yield prefix


def _may_end(prefix: bytes, format_name: str) -> bool:
    if format_name == "csv":
        return _has_whole_rows(prefix)
    if format_name == "arrow":  # A stream may end after its schema, which has an 8-byte header.
        return len(prefix) == 8 + int.from_bytes(prefix[4:8], "little")
    return format_name in _UNTERMINATED_FORMATS and _ends_after_field(prefix)


def _has_whole_rows(prefix: bytes) -> bool:
    """Whether CSV has equally long rows and no open quote. Nothing marks the last cell's end."""
    text = io.StringIO(prefix.decode(errors="replace"), newline="")
    try:
        return len({len(row) for row in csv.reader(text, strict=True)}) == 1
    except csv.Error:
        return False


def _ends_after_field(prefix: bytes) -> bool:
    try:
        Empty.FromString(prefix)
    except DecodeError:
        return False
    return True


def _ascii_text(value: object) -> Iterator[bytes]:
    """Yield the strings that are ASCII and hold a space, which no enum symbol or time does."""
    if isinstance(value, str) and value.isascii() and " " in value:
        yield value.encode()
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _ascii_text(item)
