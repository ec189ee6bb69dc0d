"""A worker that is given input that may harm it, and is replaced when it comes to harm."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import NamedTuple, Self, TypeVar

from serdemark.datasets.dataset import Payload
from serdemark.measure import proof
from serdemark.measure.channel import Channel, LibraryError, Limits, WorkerError, despite_kills
from serdemark.measure.party import Party
from serdemark.measure.protocol import Decoded
from serdemark.model import Outcome

A = TypeVar("A")
T = TypeVar("T")

_SECONDS, _SECONDS_PER_WORD_BYTE = 10, 1e-5
_MEMORY, _MEMORY_PER_WORD_BYTE = 2 << 30, 100


class Reading(NamedTuple):
    """`threw` tells an error that a caller could catch from a crash or a hang."""

    outcome: Outcome
    detail: str = ""
    threw: bool = False


def in_parallel(work: Callable[[A], T], items: Iterable[A]) -> list[T]:
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)


class Runner:
    """An error may leave a library in a bad state, and so spoil the next answer.

    After one, the process goes on only if it still reads the `control` data as it first did.
    """

    def __init__(self, party: Party, payload: Payload) -> None:
        size = len(payload.tokens)
        limits = Limits(
            min(party.limits.seconds, round(_SECONDS + _SECONDS_PER_WORD_BYTE * size)),
            min(party.limits.memory, _MEMORY + _MEMORY_PER_WORD_BYTE * size),
        )
        self._party = replace(party, limits=limits)
        self._payload = payload
        self._running = ExitStack()
        self._channel: Channel | None = None
        self._control: tuple[str, str] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def write(self) -> str:
        """Return the payload's values, encoded. Raises a `WorkerError` if there are none."""
        return self.attempt(lambda channel: proof.encode(channel, self._payload).data)

    def read(self, data: str, expected: Payload, *, control: bool = False) -> Reading:
        def decode(channel: Channel) -> None:
            spelled = channel.ask(Decoded, "decode", data=data).values
            self._control = (data, spelled) if control else self._control
            proof.check(channel, expected, spelled)

        try:
            self.attempt(decode)
        except proof.LossyError as error:
            return Reading("changed", str(error))
        except WorkerError as error:
            return Reading("refused", str(error), isinstance(error, LibraryError))
        return Reading("same")

    def attempt(self, work: Callable[[Channel], T]) -> T:
        def once() -> T:
            try:
                return work(self._channel or self._start())
            except WorkerError as error:
                if not (isinstance(error, LibraryError) and self._is_sound()):
                    self._stop()
                raise

        return despite_kills(once)

    def _start(self) -> Channel:
        party = self._party
        channel = self._running.enter_context(party.start("cold"))
        proof.load(channel, party.library.name, party.api, "included", self._payload)
        self._channel = channel
        return channel

    def _stop(self) -> None:
        self._channel = None
        self._running.close()

    def _is_sound(self) -> bool:
        if self._channel and self._control:
            data, spelled = self._control
            with suppress(WorkerError):
                return self._channel.ask(Decoded, "decode", data=data).values == spelled
        return False
