import json

import orjson
from harness.adapter import Api, Codec
from model.base_models import RootRecord
from pydantic import TypeAdapter


def set_up(_library: str) -> Codec:
    adapter: TypeAdapter[RootRecord | None] = TypeAdapter(RootRecord | None)

    # FastAPI dumps a response model to dicts, which its ORJSONResponse passes to orjson.
    def encode(model: RootRecord | None) -> bytes:
        return orjson.dumps(adapter.dump_python(model, mode="json", exclude_defaults=True))

    # It parses a request's body with the standard library, whatever the response class.
    def decode(data: bytes) -> RootRecord | None:
        return adapter.validate_python(json.loads(data))

    # Applications declare models directly, so conversion from and to dicts is not timed.
    return Codec(
        bytes=Api(encode, decode), from_plain=adapter.validate_python, to_plain=adapter.dump_python
    )
