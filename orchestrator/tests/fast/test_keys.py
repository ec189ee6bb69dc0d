"""A format that carries names must carry the user's keys."""

import json

import bson
import cbor2
import msgpack
import pytest

from serdemark.data.dataset import Payload
from serdemark.data.schema import Field, Scalar, Schema
from serdemark.runner import output_checks
from serdemark.runner.verification import LossyError

VALUE = {"id": 1, "a,b": 2, "zero": 0}
FIELDS = tuple(
    Field(f"f{number}", key, Scalar("int32"), number) for number, key in enumerate(VALUE, 1)
)
PAYLOAD = Payload(Schema("Row", {"Row": FIELDS}), (VALUE,))
WRITERS = {
    "json": lambda value: json.dumps(value).encode(),
    "msgpack": msgpack.packb,
    "cbor": cbor2.dumps,
    "bson": bson.encode,
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_renamed_key_is_lossy_and_an_omitted_default_is_not(name):
    output_checks.verify_keys(name, PAYLOAD, [WRITERS[name]({"id": 1, "a,b": 2})])
    with pytest.raises(LossyError, match='gave the key "a,b", got back bytes without that key'):
        output_checks.verify_keys(name, PAYLOAD, [WRITERS[name]({"id": 1, "a_b": 2, "zero": 0})])
    with pytest.raises(LossyError, match="something else"):
        output_checks.verify_keys(name, PAYLOAD, [WRITERS[name](VALUE)[:-1]])


def test_records_as_arrays_and_formats_that_write_identifiers_are_exempt():
    outputs = {"msgpack": msgpack.packb([1, 2, 0]), "cbor": cbor2.dumps([1, 2, 0]), "gob": b"AB"}
    assert [output_checks.verify_keys(name, PAYLOAD, [data]) for name, data in outputs.items()] == [
        None
    ] * 3
