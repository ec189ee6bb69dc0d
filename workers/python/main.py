"""Usage: main.py ADAPTER LIBRARY. Serves the line protocol on stdin and stdout."""

import os
import sys

from harness.session import Session

from harness import protocol


def format_trace(error: Exception) -> str:
    """Format a stack trace, innermost call first.

    Importing the traceback module would preload modules that a cold call should pay for.
    """
    locations, frame = [], error.__traceback__
    while frame:
        locations.append(f"{frame.tb_frame.f_code.co_filename}:{frame.tb_lineno}")
        frame = frame.tb_next
    return "\n".join(reversed(locations))


def main(adapter: str, library: str) -> None:
    session = Session(adapter.removesuffix(".py").replace("/", "."), library)
    with os.fdopen(os.dup(1), "w", encoding="utf-8") as replies:
        os.dup2(2, 1)  # Redirect library output to stderr, so that it cannot corrupt a reply.
        for line in sys.stdin:
            try:
                reply = session.answer(protocol.parse(line))
            except Exception as error:  # The driver decides what a library's error means.
                reply = {"error": f"{type(error).__name__}: {error}", "trace": format_trace(error)}
            print(protocol.format_reply(reply), file=replies, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
