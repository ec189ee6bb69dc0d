"""Map a function over items in threads, and cancel them all on a failure or an interrupt."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

CANCEL_SECONDS = 0.25
"""Work that waits calls `raise_if_cancelled` about this often."""

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_thread_state = threading.local()


class Cancelled(BaseException):
    """This thread's work was cancelled."""


def raise_if_cancelled() -> None:
    if hasattr(_thread_state, "cancelled") and _thread_state.cancelled.is_set():
        raise Cancelled


def map_in_threads(
    function: Callable[[_Item], _Result], items: Iterable[_Item], pin_to: Sequence[int] = ()
) -> list[_Result]:
    """Return the results in the items' order, using a thread for each CPU that is allowed.

    With `pin_to`, there is a thread on each of those CPUs, and its child processes start there.
    """
    cancelled, free_cpus = threading.Event(), list(reversed(pin_to))

    def initialize_thread() -> None:
        _thread_state.cancelled = cancelled
        if pin_to:
            os.sched_setaffinity(0, {free_cpus.pop()})

    pool = ThreadPoolExecutor(len(pin_to or os.sched_getaffinity(0)), initializer=initialize_thread)
    try:
        futures = [pool.submit(function, item) for item in items]
        for future in as_completed(futures):
            future.result()
        return [future.result() for future in futures]
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)
