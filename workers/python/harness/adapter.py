"""What a file in adapters/ returns from `set_up(library)`."""

from collections.abc import Callable
from io import BytesIO
from typing import Any, NamedTuple

Call = Callable[[Any], Any]


class Api(NamedTuple):
    encode: Call
    decode: Call


class Lazy(NamedTuple):
    """The two halves of decoding, for a library that reads a field only when it is asked to."""

    open: Call
    read_all: Call


def _same(value: object) -> object:
    return value


class Codec(NamedTuple):
    """`from_plain` turns dicts into what `encode` takes, and `to_plain` undoes it after `decode`.

    Those copies are the library's cost only if its classes are `generated`. Otherwise the classes
    are the application's own, and only this harness, which speaks in dicts, needs a copy.
    """

    bytes: Api
    text: Api | None = None
    stream: Api | None = None
    lazy: Lazy | None = None
    from_plain: Call = _same
    to_plain: Call = _same
    generated: bool = False


def over_streams(write: Callable[[Any, BytesIO], object], read: Callable[[BytesIO], Any]) -> Api:
    """Give each call a new stream."""

    def encode(value: object) -> bytes:
        stream = BytesIO()
        write(value, stream)
        return stream.getvalue()

    return Api(encode, lambda data: read(BytesIO(data)))
