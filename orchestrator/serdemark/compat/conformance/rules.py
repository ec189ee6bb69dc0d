"""The rules that a worker must follow, and the error for a violation."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from serdemark.data.dataset import Payload
from serdemark.runner import verification
from serdemark.runner.benchmark import Launcher
from serdemark.runner.client import CrashError, Exchange, LibraryError, WorkerClient, WorkerError
from serdemark.spec import Gc

RULES = {
    "adapter": "The adapter writes and reads valid values with no error and no crash.",
    "protocol": "Each request gets one line of JSON, with the keys that the protocol gives it.",
    "round-trip": "Decoding returns the values that were encoded, before timing and after.",
    "follows-input": "Each output is the encoding of its own value.",
    "fresh-decode": "A decode reads the data that it is given, and returns no earlier result.",
    "wall-clock": "The samples of a block take no longer than its request did.",
    "unit": "Times are in nanoseconds.",
    "real-work": "Every call of a batch does its work, and none is optimized away or cached.",
    "pinned": "Every thread stays on the CPU that the worker was started on.",
    "exit": "A worker exits when its stdin closes.",
    "keys": "A format that carries names carries the user's own keys.",
    "own-output": "An output survives the next call, or the library declares `reused buffer`.",
    "own-result": "A result does not alias its input, or the library declares `borrowed`.",
    "checked-input": "Truncated input and invalid UTF-8 are detected, or the library declares "
    "`unchecked`.",
    "every-field": "Each call handles every field: nothing is cached, and nothing is left unread "
    "unless the library declares `lazy`.",
}


class BrokenRuleError(Exception):
    """A rule violation, with the request and reply and the source location that show it."""

    def __init__(
        self, rule: str, message: str, exchange: Exchange | None = None, place: str | None = None
    ) -> None:
        super().__init__(message)
        self.rule = rule
        self.exchange = exchange
        self.place = place


@contextmanager
def load_worker(
    launcher: Launcher, payload: Payload, gc: Gc = "included"
) -> Iterator[WorkerClient]:
    """Start and load a worker process. Any failure in it is raised as `BrokenRuleError`."""
    client = None
    try:
        with launcher.start(gc) as client:
            verification.load(client, launcher.library.name, launcher.api, gc, payload)
            yield client
    except BrokenRuleError as error:
        error.exchange = error.exchange or (client.last if client else None)
        raise
    except (LibraryError, CrashError) as error:
        raise _adapter_fault(launcher, error, client.last if client else None) from error
    except (WorkerError, verification.LossyError) as error:
        rule = "protocol" if isinstance(error, WorkerError) else "round-trip"
        raise BrokenRuleError(rule, str(error), client.last if client else None) from error


def _adapter_fault(
    launcher: Launcher, error: WorkerError, exchange: Exchange | None
) -> BrokenRuleError:
    """Find the adapter's line in a stack trace, or in what a worker logged as it crashed."""
    source = launcher.library.sources[0]
    adapter = launcher.program.worker.path_of(source)
    trace = error.trace if isinstance(error, LibraryError) else str(error)
    file_pattern = f"{re.escape(source)}|\\({re.escape(adapter.name)}"  # Java gives only the name.
    line = re.search(rf"(?:{file_pattern}):(?:line )?(\d+)", trace)
    place = f"{adapter}:{line[1]}" if line else f"{adapter}, at a line that the error does not give"
    return BrokenRuleError("adapter", str(error), exchange, place)
