import json
from base64 import b64encode
from datetime import datetime

from harness.adapter import Api, Codec
from model.from_json import revive


def as_text(value: datetime | bytes) -> str:
    return value.isoformat() if isinstance(value, datetime) else b64encode(value).decode()


def set_up(_library: str) -> Codec:
    # Match the other JSON libraries: no spaces, and no escaping of non-ASCII text.
    encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, default=as_text).encode
    decode = json.JSONDecoder().decode
    return Codec(
        bytes=Api(lambda value: encode(value).encode(), lambda data: revive(decode(data.decode()))),
        text=Api(encode, lambda text: revive(decode(text))),
    )
