from functools import partial

from harness.adapter import Api, Codec
from model.base_models import BaseRecord, RootRecord
from pydantic import TypeAdapter


def set_up(_library: str) -> Codec:
    # BaseModel's methods return only str. Only fields that are omitted when null have defaults.
    # An adapter for an optional model ignores the model's cache_strings, unless it is given it.
    adapter: TypeAdapter[RootRecord | None] = TypeAdapter(
        RootRecord | None, config=BaseRecord.model_config
    )
    # Applications declare models directly, so conversion from and to dicts is not timed.
    return Codec(
        bytes=Api(partial(adapter.dump_json, exclude_defaults=True), adapter.validate_json),
        text=Api(
            partial(RootRecord.model_dump_json, exclude_defaults=True),
            RootRecord.model_validate_json,
        ),
        from_plain=adapter.validate_python,
        to_plain=adapter.dump_python,
    )
