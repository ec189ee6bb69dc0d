"""What a file in adapters/ returns from `set_up(library)`."""

from collections.abc import Callable
from io import BytesIO
from typing import Any, NamedTuple

Call = Callable[[Any], Any]


class Api(NamedTuple):
    encode: Call
    decode: Call


def _same(value: object) -> object:
    return value


class Codec(NamedTuple):
    """`from_plain` and `to_plain` are for a library with classes of its own."""

    bytes: Api
    text: Api | None = None
    stream: Api | None = None
    from_plain: Call = _same
    to_plain: Call = _same


def over_streams(write: Callable[[Any, BytesIO], object], read: Callable[[BytesIO], Any]) -> Api:
    """Give each call a new stream."""

    def encode(value: object) -> bytes:
        stream = BytesIO()
        write(value, stream)
        return stream.getvalue()

    return Api(encode, lambda data: read(BytesIO(data)))
