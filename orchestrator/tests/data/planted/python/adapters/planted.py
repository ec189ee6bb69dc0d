"""Adapters of pickle that each leave out a part of the standard job."""

import functools
import pickle

from harness.adapter import Api, Codec


def set_up(library):
    if "lazy" in library:
        return Codec(
            bytes=Api(pickle.dumps, bytearray),
            to_plain=pickle.loads,
        )
    return Codec(bytes=Api(pickle.dumps, functools.cache(pickle.loads)))
