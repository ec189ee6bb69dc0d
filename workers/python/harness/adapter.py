"""The adapter interface. Each module in adapters/ returns a `Codec` from `set_up(library)`."""

from collections.abc import Callable
from io import BytesIO
from typing import Any, NamedTuple

Call = Callable[[Any], Any]


class Api(NamedTuple):
    encode: Call
    decode: Call


class Lazy(NamedTuple):
    """The two stages of decoding, for a library that reads fields on demand."""

    open: Call
    read_all: Call


def _identity(value: object) -> object:
    return value


class Codec(NamedTuple):
    """A library's APIs, and its conversions from and to plain dicts.

    `from_plain` converts dicts to what `encode` takes, and `to_plain` converts what `decode`
    returns. The conversions count towards the library's time only if its classes are `generated`.
    Otherwise the classes belong to the application, and only the harness needs dicts.
    """

    bytes: Api
    text: Api | None = None
    stream: Api | None = None
    lazy: Lazy | None = None
    from_plain: Call = _identity
    to_plain: Call = _identity
    generated: bool = False


def over_streams(write: Callable[[Any, BytesIO], object], read: Callable[[BytesIO], Any]) -> Api:
    """Build an API from stream functions, with a new stream for each call."""

    def encode(value: object) -> bytes:
        stream = BytesIO()
        write(value, stream)
        return stream.getvalue()

    return Api(encode, lambda data: read(BytesIO(data)))
