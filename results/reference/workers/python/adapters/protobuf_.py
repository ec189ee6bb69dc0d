from google.protobuf.internal import api_implementation
from harness.adapter import Api, Codec, Lazy
from model.messages import RootRecord, from_plain, read_all


def set_up(_library: str) -> Codec:
    if api_implementation.Type() != "upb":
        raise ImportError("its C extension did not load")
    # A parsed message is stored in C, and creates a Python object only when a field is read.
    parse = RootRecord.FromString
    return Codec(
        bytes=Api(RootRecord.SerializeToString, lambda data: read_all(parse(data))),
        lazy=Lazy(parse, read_all),
        from_plain=from_plain,
        generated=True,
    )
