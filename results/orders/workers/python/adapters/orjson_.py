from base64 import b64encode

import orjson
from harness.adapter import Api, Codec
from model.from_json import NEEDED, revive


def as_text(value: bytes) -> str:
    return b64encode(value).decode()


def encode(value: object) -> bytes:
    return orjson.dumps(value, as_text, orjson.OPT_UTC_Z)


def set_up(_library: str) -> Codec:
    decode = (lambda data: revive(orjson.loads(data))) if NEEDED else orjson.loads
    return Codec(bytes=Api(encode, decode))
