from functools import partial

import msgpack
from harness.adapter import Api, Codec, over_streams

AS_DATETIME = 3


def set_up(_library: str) -> Codec:
    if msgpack.Packer.__module__ == "msgpack.fallback":
        raise ImportError("its C extension did not load")
    return Codec(
        bytes=Api(
            msgpack.Packer(datetime=True).pack, partial(msgpack.unpackb, timestamp=AS_DATETIME)
        ),
        stream=over_streams(
            partial(msgpack.pack, datetime=True), partial(msgpack.unpack, timestamp=AS_DATETIME)
        ),
    )
