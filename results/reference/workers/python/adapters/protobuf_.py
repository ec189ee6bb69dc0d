from google.protobuf.internal import api_implementation
from harness.adapter import Api, Codec
from model.messages import RootRecord, from_plain, to_plain


def set_up(_library: str) -> Codec:
    if api_implementation.Type() != "upb":
        raise ImportError("its C extension did not load")
    return Codec(
        bytes=Api(RootRecord.SerializeToString, RootRecord.FromString),
        from_plain=from_plain,
        to_plain=to_plain,
    )
