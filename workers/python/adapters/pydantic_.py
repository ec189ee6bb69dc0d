from functools import partial

from harness.adapter import Api, Codec
from model.base_models import RootRecord
from pydantic import TypeAdapter


def set_up(_library: str) -> Codec:
    # BaseModel's methods return only str. Only fields that are omitted when null have defaults.
    adapter: TypeAdapter[RootRecord | None] = TypeAdapter(RootRecord | None)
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
