"""Take JSON messages out of what Kafka's console tools, or any other program, put around them."""

import io
import itertools
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from serdemark.data.importers import documents
from serdemark.data.importers.documents import Document
from serdemark.errors import UserError
from serdemark.text import quantity

_KEYED_LINE = re.compile(r"(?P<key>.*\t|[^{\[\t]*?[:,;|=-] ?)(?P<value>[{\[].*|null)")
_CONFLUENT_HEADER = rb"\0\0[\0-\xff]{3}(?=[{\[])"
_CONFLUENT_START = re.compile(rb"(?:[^\0]{0,1000}[\t\n])?" + _CONFLUENT_HEADER)
_CONFLUENT_PAYLOAD = re.compile(r"\A\0\0.{1,3}?(?=[{\[])", re.DOTALL)
_JSON_START = re.compile(
    rb'(\xef\xbb\xbf)?\s*(null\s+)*[\[{]\s*["{}\]]|\xff\xfe|\xfe\xff'
    rb'|[^\0-\x08\n]{1,1000}[\t:,;|=-] ?(null\r?\n|\{ ?")'
)
_STATUS_LINE = re.compile(
    r"^(Processed a total of \d+ messages|% Reached end of topic .*)\r?$", re.M
)
_POSITION_KEYS = {"topic", "partition", "offset"}
_ABSENT = object()


class _Envelope(NamedTuple):
    """The object that a tool prints for each message. rpk leaves out a tombstone's `value`."""

    tool: str
    message_key: str
    time_key: str
    other_keys: str

    def matches(self, node: Any) -> bool:
        if not isinstance(node, dict) or not node.keys() > _POSITION_KEYS:
            return False
        telling_keys = {self.message_key, self.time_key}
        other_keys = node.keys() - _POSITION_KEYS - {*self.other_keys.split()}
        return telling_keys <= other_keys or (len(other_keys) == 1 and other_keys < telling_keys)


_ENVELOPES = (
    _Envelope(
        "kcat -J", "payload", "ts", "tstype broker headers key key_schema_id value_schema_id"
    ),
    _Envelope("rpk topic consume", "value", "timestamp", "key headers"),
)


def looks_like_json(data: bytes) -> bool:
    """Whether a file that could also be binary starts as JSON or as a dump of JSON does."""
    return bool(_JSON_START.match(data) or _CONFLUENT_START.match(data))


def without_confluent_headers(data: bytes, notes: list[str]) -> bytes:
    if not _CONFLUENT_START.match(data):
        return data
    notes.append("Confluent's header is removed from each message.")
    return re.sub(_CONFLUENT_HEADER, b"", data)


def without_status_lines(text: str, notes: list[str]) -> str:
    """Blank the lines that the console consumer and kcat print to stderr."""
    text, count = _STATUS_LINE.subn("", text)
    if count:
        notes.append(f"Skipped: {quantity(count, 'status line')} of the consumer.")
    return text


def has_keys(lines: Iterable[str]) -> bool:
    """Whether the first line that is not a tombstone is a key and then a JSON object or array."""
    for line in filter(None, map(str.strip, lines)):
        match = _KEYED_LINE.fullmatch(line)
        if match is None:
            return False
        if match["value"] != "null":
            key = match["key"].partition("\t")[0]
            return _is_json(match["value"]) and (key[:1] not in ("{", "[") or _is_json(key))
    return False


def read_keyed(text: str, notes: list[str]) -> Iterator[Document]:
    """Yield the value at the end of each line."""
    notes.append("Each line is read as a key and a message. The keys are left out.")
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            match = _KEYED_LINE.fullmatch(line.rstrip())
            if match is None:
                raise UserError(f"line {number} is not a key and then JSON. Fix or remove it.")
            yield _parse(match["value"], f"line {number}")


def is_enveloped(node: Any, select: str | None) -> bool:
    """Whether a file's only value is an envelope of messages, rather than a document."""
    if select is not None:
        return "[]" in select
    return _envelope_of(node[0] if isinstance(node, list) and node else node) is not None


def _envelope_of(node: Any) -> _Envelope | None:
    return next((envelope for envelope in _ENVELOPES if envelope.matches(node)), None)


def unwrap(values: Iterator[Document], select: str | None, notes: list[str]) -> Iterator[Document]:
    """Yield the messages in the values, without tombstones. An empty `select` keeps everything."""
    if select == "":
        yield from values
        return
    skipped: Counter[str] = Counter()
    count = 0
    for message in _unwrap_tool(values, notes) if select is None else _select(values, select):
        if message.value is None or message.value is _ABSENT:
            skipped["tombstone" if message.value is None else "absent"] += 1
        else:
            count += 1
            yield message
    if not count and skipped["absent"]:
        raise UserError(
            f"--select {select} names nothing in it. Write a path as in `data.order`, with [] "
            "after an array, as in `Records[].body`."
        )
    if not count:
        raise UserError("it holds no messages, or only nulls. Give a file that has some.")
    if select:
        notes.append(f"The messages are taken from {select}.")
    if skipped["absent"]:
        notes.append(f"Skipped, for having no {select}: {quantity(skipped['absent'], 'value')}.")
    if skipped["tombstone"]:
        notes.append(f"Skipped: {quantity(skipped['tombstone'], 'tombstone')} (null messages).")


def _unwrap_tool(values: Iterator[Document], notes: list[str]) -> Iterator[Document]:
    first = next(values)
    values = itertools.chain([first], values)
    if isinstance(first.value, list) and is_enveloped(first.value, None):  # As from `jq -s`.
        yield from _unwrap_tool(_select(values, "[]"), notes)
        return
    if (envelope := _envelope_of(first.value)) is None:
        if isinstance(first.value, dict) and first.value.keys() == {"schema", "payload"}:
            notes.append(
                "Each message has Kafka Connect's envelope. --select payload leaves it out."
            )
        yield from values
        return
    notes.append(
        f"It is read as the output of `{envelope.tool}`, and the messages are taken from "
        f"{envelope.message_key}. --select . keeps each line whole."
    )
    for document in values:
        if not envelope.matches(document.value):
            raise UserError(
                f"{document.location} is not from `{envelope.tool}`, as the first is. Remove it, "
                f"or give --select {envelope.message_key}."
            )
        yield _message(document.value.get(envelope.message_key), document.location)


def _select(values: Iterable[Document], path: str) -> Iterator[Document]:
    steps = re.findall(r"\[\]|(?:(?!\[\])[^.])+", path)

    def follow(node: Any, steps: list[str], location: str) -> Iterator[Document]:
        if not steps or node is None:
            yield _message(node, location)
            return
        if isinstance(node, str) and _is_json(node):
            node = _parse(node, location).value
        if steps[0] == "[]" and isinstance(node, list):
            for number, item in enumerate(node, 1):
                yield from follow(item, steps[1:], f"{location}, item {number}")
        elif isinstance(node, dict) and steps[0] in node:
            yield from follow(node[steps[0]], steps[1:], location)
        else:
            yield Document(_ABSENT, location, 0)

    for document in values:
        yield from follow(document.value, steps, document.location)


def _message(node: Any, location: str) -> Document:
    """Return a message that its envelope holds as a value, or as a string of JSON."""
    if not isinstance(node, str):
        return Document(node, location, len(json.dumps(node)))
    return _parse(_CONFLUENT_PAYLOAD.sub("", node) or "null", location)


def _parse(text: str, location: str) -> Document:
    try:
        parsed = list(documents.read(text))
    except UserError as error:
        cause = f"{error}"
    else:
        if len(parsed) == 1:
            return parsed[0]._replace(location=location)
        cause = f"it has {quantity(len(parsed), 'value')}."
    raise UserError(
        f"{location}: the message is not one JSON value. Within it, {cause} If the messages are "
        "binary, save each as a file and give --schema."
    )


def _is_json(text: str) -> bool:
    with suppress(ValueError):
        json.loads(text)
        return True
    return False
