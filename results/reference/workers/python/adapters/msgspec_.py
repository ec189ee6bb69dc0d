from importlib import import_module

import msgspec
from harness.adapter import Api, Codec


def set_up(library: str) -> Codec:
    model = import_module("model.array_structs" if library.endswith("+array") else "model.structs")
    protocol = msgspec.json if library.endswith("json") else msgspec.msgpack
    # Applications declare Structs directly, so conversion from and to dicts is not timed.
    return Codec(
        bytes=Api(protocol.Encoder().encode, protocol.Decoder(model.RootRecord | None).decode),
        from_plain=model.from_plain,
        to_plain=model.to_plain,
    )
