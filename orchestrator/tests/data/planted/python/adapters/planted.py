"""Adapters of pickle that each leave out a part of the standard job."""

import functools
import pickle

from harness.adapter import Api, Codec


def load_or_none(data):
    try:
        return pickle.loads(data)
    except (pickle.UnpicklingError, EOFError):
        return None


def set_up(library):
    if "lenient" in library:
        return Codec(bytes=Api(pickle.dumps, load_or_none))
    if "lazy" in library:
        return Codec(
            bytes=Api(pickle.dumps, bytearray),
            to_plain=pickle.loads,
        )
    return Codec(bytes=Api(pickle.dumps, functools.cache(pickle.loads)))
