"""Seeded damage to bytes and to parsed documents, and a cap on what reading them may cost."""

import copy
import resource
import signal
from contextlib import contextmanager

import psutil
import pytest

SPLINTERS = [
    *(bytes([byte]) for byte in b"\0\xff\xc3\n\r\"',;\t#{}[]\\=-.0\x1b"),
    *(b"1e999", b"9" * 5000, b"[" * 3000, b"\\ud800", b"\xef\xbb\xbf", b"\xfe" * 9 + b"\x01"),
]
ODD_VALUES = [
    *(None, True, 0, -1, 0.5, 1e308, 10**30, 10**400, float("nan"), float("inf")),
    *("", "x", "../x", "\0", "\x1b[2J", "{{", "$^$", "(", [], [[]], [0], ["x"], {}, {"x": {}}),
]
MAX_BYTES = 1 << 30
MAX_CPU_SECONDS = 30


def to_bytes(data, lots):
    for _ in range(lots.randint(1, 3)):
        start = lots.randint(0, len(data))
        end = start + lots.choice([0, 1, 1, 8, len(data)])
        patch = lots.choice(
            [b"", lots.randbytes(1), data[start:end] * 2, *lots.sample(SPLINTERS, 3)]
        )
        data = data[:start] + patch + data[end:]
    return data


def to_document(document, lots, values=ODD_VALUES):
    """Remove or replace one part, at any depth."""
    document = copy.deepcopy(document)
    places = {}
    for kind, parent, key in _places(document, ()):
        places.setdefault(kind, []).append((parent, key))
    parent, key = lots.choice(lots.choice(list(places.values())))
    if lots.random() < 0.2:
        del parent[key]
    else:
        alike = [value for value in values if _kind(value) == _kind(parent[key])]
        parent[key] = lots.choice(alike if alike and lots.random() < 0.7 else values)
    return document


def _kind(value):
    return float if type(value) is int else type(value)


def _places(node, path):
    """The items of a list are one kind of place, so that a long list does not draw every lot."""
    if isinstance(node, dict | list):
        for key, item in node.items() if isinstance(node, dict) else enumerate(node):
            own = (*path, key if isinstance(node, dict) else None)
            yield own, node, key
            yield from _places(item, own)


@contextmanager
def capped():
    """CPU time is what counts, so that a busy machine fails nothing."""
    limits = resource.getrlimit(resource.RLIMIT_AS)
    handler = signal.signal(signal.SIGPROF, lambda *_: pytest.fail("it took too long"))
    most = psutil.Process().memory_info().vms + MAX_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (most, limits[1]))
    signal.setitimer(signal.ITIMER_PROF, MAX_CPU_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
        resource.setrlimit(resource.RLIMIT_AS, limits)
