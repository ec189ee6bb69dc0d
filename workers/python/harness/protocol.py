"""Parse requests and format replies without the json module, which is itself benchmarked."""

from collections.abc import Mapping

Request = dict[str, str]
Reply = Mapping[str, str | float | list[int]]

_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(32), ord('"'), ord("\\"))}


def parse(line: str) -> Request:
    """Parse a request. It is flat and has no escapes, so splitting on quotes is enough."""
    pieces = iter(line.split('"')[1:])
    request = {}
    for key, between in zip(pieces, pieces, strict=False):
        if bare := between.strip(":,} \r\n"):
            request[key] = bare
        else:
            request[key] = next(pieces)
            next(pieces)
    return request


def format_reply(reply: Reply) -> str:
    members = (f'"{key}":{_format_value(key, value)}' for key, value in reply.items())
    return "{" + ",".join(members) + "}"


def _format_value(key: str, value: str | float | list[int]) -> str:
    if key in ("error", "trace"):
        value = str(value).translate(_ESCAPES).encode(errors="replace").decode()
    return f'"{value}"' if isinstance(value, str) else str(value).lower()
