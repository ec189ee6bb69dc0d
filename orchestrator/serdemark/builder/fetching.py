"""The one time limit on downloads. Proxies, mirrors and retries are each tool's own affair."""

import math
import os
import time

from serdemark.errors import UserError

_VARIABLE = "SERDEMARK_FETCH_TIMEOUT"
_DEFAULT_SECONDS = 1800


class FetchTimeoutError(Exception):
    """A download outlasted the limit."""


class Deadline:
    """The time that is left for one fetch step, or for one installation from conda-forge."""

    def __init__(self) -> None:
        text = os.environ.get(_VARIABLE) or str(_DEFAULT_SECONDS)
        try:
            self._seconds = float(text)
        except ValueError:
            self._seconds = math.nan
        if not self._seconds > 0:
            raise UserError(f"{_VARIABLE} is {text!r}. Set it to a number of seconds, as in 600.")
        self._start = time.monotonic()

    def raise_if_passed(self) -> None:
        if time.monotonic() - self._start > self._seconds:
            raise FetchTimeoutError(
                f"the download did not end within {self._seconds:g} seconds. Check the network, "
                f"or raise {_VARIABLE}."
            )
