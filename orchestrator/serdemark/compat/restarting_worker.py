"""A worker that is given input that may harm it, and is replaced when it comes to harm."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import NamedTuple, Self, TypeVar

from serdemark.data.dataset import Payload
from serdemark.records.interop import Outcome
from serdemark.runner import verification
from serdemark.runner.benchmark import Launcher
from serdemark.runner.client import (
    HungError,
    LibraryError,
    Limits,
    WorkerClient,
    WorkerError,
    retry_if_killed,
)
from serdemark.runner.protocol import Decoded

T = TypeVar("T")

_SECONDS, _SECONDS_PER_TOKEN_BYTE = 10, 1e-5
_MEMORY, _MEMORY_PER_TOKEN_BYTE = 2 << 30, 100


class NotTriedError(Exception):
    """An experiment could not be set up, so it says nothing about the library."""


class Reading(NamedTuple):
    """What came of reading some data. `threw` tells a catchable error from a crash or a hang."""

    outcome: Outcome
    detail: str = ""
    threw: bool = False


class RestartingWorker:
    """An error may leave a library in a bad state, and so spoil the next answer.

    After one, the process goes on only if it still reads its own output as it did at first.
    """

    def __init__(self, launcher: Launcher, payload: Payload) -> None:
        size = len(payload.tokens)
        limits = Limits(
            min(launcher.limits.seconds, round(_SECONDS + _SECONDS_PER_TOKEN_BYTE * size)),
            min(launcher.limits.memory, _MEMORY + _MEMORY_PER_TOKEN_BYTE * size),
        )
        self._launcher = replace(launcher, limits=limits)
        self._payload = payload
        self._running = ExitStack()
        self._client: WorkerClient | None = None
        self._control: tuple[str, str] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def write(self) -> str | Reading:
        """Return the payload's values, encoded; or why there is nothing to read."""
        return self.attempt(lambda client: verification.encode(client, self._payload).data)

    def read(self, data: str, expected: Payload, *, is_own: bool = False) -> Reading:
        def decode(client: WorkerClient) -> Reading:
            spelled = client.ask(Decoded, "decode", data=data).values
            self._control = (data, spelled) if is_own else self._control
            verification.check(client, expected, spelled)
            return Reading("same")

        return self.attempt(decode)

    def round_trip(self) -> tuple[str, Reading]:
        """Return what the library wrote, if anything, and what it made of that."""
        data = self.write()
        if isinstance(data, Reading):
            return "", data
        return data, self.read(data, self._payload, is_own=True)

    def attempt(self, work: Callable[[WorkerClient], T]) -> T | Reading:
        """Return the result of the work, or what went wrong.

        A hang counts only when it repeats, since a stalled machine looks just the same.
        """
        try:
            with suppress(HungError):
                return retry_if_killed(lambda: self._once(work))
            return retry_if_killed(lambda: self._once(work))
        except NotTriedError as error:
            return Reading("not tried", str(error))
        except verification.LossyError as error:
            return Reading("changed", str(error))
        except WorkerError as error:
            return Reading("refused", str(error), isinstance(error, LibraryError))

    def _once(self, work: Callable[[WorkerClient], T]) -> T:
        try:
            self._client = self._client or retry_if_killed(self._start)
        except WorkerError as error:
            self._stop()
            raise NotTriedError(f"its worker did not get ready: {error}") from error
        try:
            return work(self._client)
        except WorkerError as error:
            if not (isinstance(error, LibraryError) and self._is_sound()):
                self._stop()
            raise

    def _start(self) -> WorkerClient:
        launcher = self._launcher
        client = self._running.enter_context(launcher.start("cold"))
        verification.load(client, launcher.library.name, launcher.api, "included", self._payload)
        return client

    def _stop(self) -> None:
        self._client = None
        self._running.close()

    def _is_sound(self) -> bool:
        if self._client and self._control:
            data, spelled = self._control
            with suppress(WorkerError):
                return self._client.ask(Decoded, "decode", data=data).values == spelled
        return False
