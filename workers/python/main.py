"""Usage: main.py ADAPTER LIBRARY. Speaks the line protocol on stdin and stdout."""

import os
import sys

from harness.session import Session

from harness import protocol


def trace_of(error: Exception) -> str:
    """The innermost call comes first. The traceback module would load what a cold call must."""
    places, frame = [], error.__traceback__
    while frame:
        places.append(f"{frame.tb_frame.f_code.co_filename}:{frame.tb_lineno}")
        frame = frame.tb_next
    return "\n".join(reversed(places))


def main(adapter: str, library: str) -> None:
    session = Session(adapter.removesuffix(".py").replace("/", "."), library)
    with os.fdopen(os.dup(1), "w", encoding="utf-8") as replies:
        os.dup2(2, 1)  # What a library prints must not pass for a reply.
        for line in sys.stdin:
            try:
                reply = session.answer(protocol.parse(line))
            except Exception as error:  # The driver decides what a library's error means.
                reply = {"error": f"{type(error).__name__}: {error}", "trace": trace_of(error)}
            print(protocol.spell(reply), file=replies, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
