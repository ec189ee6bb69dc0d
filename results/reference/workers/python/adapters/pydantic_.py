from functools import partial

from harness.adapter import Api, Codec
from model.base_models import RootRecord
from pydantic import TypeAdapter


def set_up(_library: str) -> Codec:
    # A model's own methods give only a str. Only a field that is left out when null has a default.
    adapter: TypeAdapter[RootRecord | None] = TypeAdapter(RootRecord | None)
    # Its users declare their classes as models, so the copies from and to dicts are never timed.
    return Codec(
        bytes=Api(partial(adapter.dump_json, exclude_defaults=True), adapter.validate_json),
        text=Api(
            partial(RootRecord.model_dump_json, exclude_defaults=True),
            RootRecord.model_validate_json,
        ),
        from_plain=adapter.validate_python,
        to_plain=adapter.dump_python,
    )
