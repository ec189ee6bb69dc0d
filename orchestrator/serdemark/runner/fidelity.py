"""Check that a library writes the user's bytes, which a round trip alone cannot show."""

import json
from collections.abc import Sequence
from dataclasses import replace

from serdemark.data.dataset import Payload
from serdemark.data.differences import Difference, differences
from serdemark.data.schema import Ref
from serdemark.data.spelling import Cause, mismatches, to_json
from serdemark.runner.verification import LossyError

_VERBS: dict[Cause, str] = {
    "extra key": "adds",
    "missing key": "leaves out",
    "other value": "writes another value for",
}


def other_document(payload: Payload, outputs: Sequence[bytes]) -> str:
    """Say how a library's JSON first differs from the payload's, if it does. It quotes no value."""
    schema = payload.schema
    for value, output in zip(payload.values, outputs, strict=True):
        for found in mismatches(to_json(schema, Ref(schema.root), value), json.loads(output)):
            return f"It {_VERBS[found.cause]} {found.path[:100] or 'the top level'}."
    return ""


def verify_own_schema(payload: Payload, outputs: Sequence[bytes]) -> None:
    """Raise a `LossyError` unless the user's own schema, if any, reads the outputs rightly."""
    original = payload.original
    if original is None or original.own_schema is None:
        return
    for value, output in zip(original.values, outputs, strict=True):
        try:
            read = original.own_schema.read(output)
        except Exception as error:  # The readers' errors share no base class.
            cause = f"others ({str(error)[:80]})"
            raise LossyError([Difference("", "", "bytes for your schema", cause)]) from error
        if change := next(differences(original.schema, value, read), None):
            raise LossyError([replace(change, got=f"{change.got} when read by your schema")])
