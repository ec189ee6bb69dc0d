"""The timeout for downloads. Each package tool handles its own proxies, mirrors and retries."""

import math
import os
import time

from serdemark.errors import UserError

_ENV_VAR = "SERDEMARK_FETCH_TIMEOUT"
_DEFAULT_SECONDS = 1800


class FetchTimeoutError(Exception):
    """A download exceeded the timeout."""


class Deadline:
    """The deadline of one fetch step, or of one installation from conda-forge."""

    def __init__(self) -> None:
        text = os.environ.get(_ENV_VAR) or str(_DEFAULT_SECONDS)
        try:
            self._seconds = float(text)
        except ValueError:
            self._seconds = math.nan
        if not self._seconds > 0:
            raise UserError(f"{_ENV_VAR} is {text!r}. Set it to a number of seconds, as in 600.")
        self._start = time.monotonic()

    def raise_if_passed(self) -> None:
        if time.monotonic() - self._start > self._seconds:
            raise FetchTimeoutError(
                f"the download did not finish within {self._seconds:g} seconds. Check the network, "
                f"or raise {_ENV_VAR}."
            )
