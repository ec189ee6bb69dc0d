"""Adapters of pickle that each leave out a part of the standard job."""

import functools
import pickle

from harness.adapter import Api, Codec


def set_up(library):
    if "lazy" in library:
        return Codec(
            bytes=Api(pickle.dumps, lambda data: [data]),
            to_plain=lambda unread: pickle.loads(unread[0]),
        )
    return Codec(bytes=Api(pickle.dumps, functools.cache(pickle.loads)))
