"""Checks of a library's output bytes, for faults that a round trip cannot show.

For example, a library that renames a key reads its own name back.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from serdemark.data.dataset import Payload
from serdemark.data.differences import Difference, differences
from serdemark.data.json_mapping import mismatches, to_json
from serdemark.data.schema import Ref
from serdemark.data.wire_formats import wire_format
from serdemark.runner.verification import LossyError

_VERBS = {
    "extra key": "adds",
    "missing key": "leaves out",
    "other value": "writes another value for",
}


def verify_keys(format_name: str, payload: Payload, outputs: Sequence[bytes]) -> None:
    """Raise `LossyError` if an output lacks one of the user's keys.

    Formats and records that have no field names are exempt.
    """
    parse_document = wire_format(format_name).parse_document
    if parse_document is None:
        return
    for expected_keys, output in zip(payload.keys, outputs, strict=True):
        try:
            document = parse_document(output)
        except Exception as error:  # The parsers' errors share no base class.
            cause = f"something else ({str(error)[:80]})"
            raise LossyError([Difference("", "", f"values for {format_name}", cause)]) from error
        if isinstance(document, Mapping) and any(isinstance(key, str) for key in document):
            missing = [
                Difference(key, key, f"the key {json.dumps(key)}", "bytes without that key")
                for key in expected_keys - Counter(_keys_in(document))
            ]
            if missing:
                raise LossyError(missing)


def _keys_in(node: object) -> Iterator[Any]:
    if isinstance(node, Mapping):
        yield from node
    if isinstance(node, Mapping | list):
        for child in node.values() if isinstance(node, Mapping) else node:
            yield from _keys_in(child)


def verify_user_schema(payload: Payload, outputs: Sequence[bytes]) -> None:
    """Raise `LossyError` if the user gave a schema and it does not read the outputs correctly."""
    original = payload.original
    if original is None or original.user_schema is None:
        return
    for value, output in zip(original.values, outputs, strict=True):
        try:
            decoded = original.user_schema.read(output)
        except Exception as error:  # The readers' errors share no base class.
            cause = f"others ({str(error)[:80]})"
            raise LossyError([Difference("", "", "bytes for your schema", cause)]) from error
        if change := next(differences(original.schema, value, decoded), None):
            raise LossyError([replace(change, got=f"{change.got} when read by your schema")])


def json_mismatch(
    format_name: str, payload: Payload, outputs: Sequence[bytes], redact: Callable[[str], str] = str
) -> str:
    """Describe the first difference between a JSON library's output and the user's document.

    The result is empty if there is none, and never quotes a value. `redact` is applied to its path.
    """
    if wire_format(format_name).convention != "json":
        return ""
    schema = payload.schema
    for value, output in zip(payload.values, outputs, strict=True):
        for mismatch in mismatches(to_json(schema, Ref(schema.root), value), json.loads(output)):
            return f"It {_VERBS[mismatch.cause]} {redact(mismatch.path)[:100] or 'the top level'}."
    return ""
