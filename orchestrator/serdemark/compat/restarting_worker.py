"""A worker for input that may crash or corrupt it, which restarts when that happens."""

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

_BASE_SECONDS, _SECONDS_PER_TOKEN_BYTE = 10, 1e-5
_BASE_MEMORY, _MEMORY_PER_TOKEN_BYTE = 2 << 30, 100


class NotTriedError(Exception):
    """An experiment could not be set up, so it says nothing about the library."""


class ReadResult(NamedTuple):
    """The result of reading some data. `threw` means an exception, and not a crash or a hang."""

    outcome: Outcome
    detail: str = ""
    threw: bool = False
    rounds_times: bool = False
    error: WorkerError | verification.LossyError | None = None


class RestartingWorker:
    """A worker that restarts after an error that may have corrupted its library's state.

    The process is kept only if it still decodes the control, its own output, as it did before, or
    if its adapter `is_stateless`.
    """

    def __init__(self, launcher: Launcher, payload: Payload, *, is_stateless: bool = False) -> None:
        size = len(payload.tokens)
        limits = Limits(
            min(launcher.limits.seconds, round(_BASE_SECONDS + _SECONDS_PER_TOKEN_BYTE * size)),
            min(launcher.limits.memory, _BASE_MEMORY + _MEMORY_PER_TOKEN_BYTE * size),
        )
        self._launcher = replace(launcher, limits=limits)
        self._payload = payload
        self._is_stateless = is_stateless
        self._stack = ExitStack()
        self._client: WorkerClient | None = None
        self._control: tuple[str, str] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def write(self) -> str | ReadResult:
        """Return the payload's encoded values, or the failure."""
        return self.attempt(lambda client: verification.encode(client, self._payload).data)

    def read(self, data: str, expected: Payload, *, is_control: bool = False) -> ReadResult:
        def decode(client: WorkerClient) -> ReadResult:
            tokens = client.ask(Decoded, "decode", data=data).values
            self._control = (data, tokens) if is_control else self._control
            verification.check(client, expected, tokens)
            return ReadResult("same")

        return self.attempt(decode)

    def round_trip(self) -> tuple[str, ReadResult]:
        """Return what the library wrote, if anything, and the result of reading it back."""
        data = self.write()
        if isinstance(data, ReadResult):
            return "", data
        return data, self.read(data, self._payload, is_control=True)

    def attempt(self, action: Callable[[WorkerClient], T]) -> T | ReadResult:
        """Return the action's result, or the failure.

        A hang counts only when it repeats, since a stalled machine looks the same.
        """
        try:
            with suppress(HungError):
                return retry_if_killed(lambda: self._attempt_once(action))
            return retry_if_killed(lambda: self._attempt_once(action))
        except NotTriedError as error:
            cause = error.__cause__ if isinstance(error.__cause__, WorkerError) else None
            return ReadResult("not tried", str(error), isinstance(cause, LibraryError), error=cause)
        except verification.LossyError as error:
            rounds_times = all(change.is_rounded_time for change in error.changes)
            return ReadResult("changed", str(error), rounds_times=rounds_times, error=error)
        except WorkerError as error:
            return ReadResult("refused", str(error), isinstance(error, LibraryError), error=error)

    def _attempt_once(self, action: Callable[[WorkerClient], T]) -> T:
        try:
            self._client = self._client or retry_if_killed(self._start)
        except WorkerError as error:
            self._stop()
            raise NotTriedError(f"its worker failed to start: {error}") from error
        try:
            return action(self._client)
        except WorkerError as error:
            if not (isinstance(error, LibraryError) and (self._is_stateless or self._is_healthy())):
                self._stop()
            raise

    def _start(self) -> WorkerClient:
        launcher = self._launcher
        client = self._stack.enter_context(launcher.start("cold"))
        verification.load(client, launcher.library.name, launcher.api, "included", self._payload)
        return client

    def _stop(self) -> None:
        self._client = None
        self._stack.close()

    def _is_healthy(self) -> bool:
        if self._client and self._control:
            data, tokens = self._control
            with suppress(WorkerError):
                return self._client.ask(Decoded, "decode", data=data).values == tokens
        return False
