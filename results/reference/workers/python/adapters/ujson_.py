from functools import partial

import ujson
from adapters.json_ import as_text
from harness.adapter import Api, Codec
from model.from_json import NEEDED, revive


def set_up(_library: str) -> Codec:
    # Match the other JSON libraries: no escaping of slashes or non-ASCII text.
    encode = partial(ujson.dumps, ensure_ascii=False, escape_forward_slashes=False, default=as_text)
    decode = (lambda data: revive(ujson.loads(data))) if NEEDED else ujson.loads
    return Codec(bytes=Api(lambda value: encode(value).encode(), decode), text=Api(encode, decode))
