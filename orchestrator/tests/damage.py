"""Seeded corruption of bytes and parsed documents, and limits on the cost of reading them."""

import copy
import resource
import signal
from contextlib import contextmanager

import psutil
import pytest

FRAGMENTS = [
    *(bytes([byte]) for byte in b"\0\xff\xc3\n\r\"',;\t#{}[]\\=-.0\x1b"),
    *(b"1e999", b"9" * 5000, b"[" * 3000, b"\\ud800", b"\xef\xbb\xbf", b"\xfe" * 9 + b"\x01"),
]
EDGE_CASE_VALUES = [
    *(None, True, 0, -1, 0.5, 1e308, 10**30, 10**400, float("nan"), float("inf")),
    *("", "x", "../x", "\0", "\x1b[2J", "{{", "$^$", "(", [], [[]], [0], ["x"], {}, {"x": {}}),
]
MAX_BYTES = 1 << 30
MAX_CPU_SECONDS = 30


def to_bytes(data, rng):
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(data))
        end = start + rng.choice([0, 1, 1, 8, len(data)])
        patch = rng.choice([b"", rng.randbytes(1), data[start:end] * 2, *rng.sample(FRAGMENTS, 3)])
        data = data[:start] + patch + data[end:]
    return data


def to_document(document, rng, values=EDGE_CASE_VALUES):
    """Remove or replace one part, at any depth."""
    document = copy.deepcopy(document)
    places = {}
    for kind, parent, key in _places(document, ()):
        places.setdefault(kind, []).append((parent, key))
    parent, key = rng.choice(rng.choice(list(places.values())))
    if rng.random() < 0.2:
        del parent[key]
    else:
        alike = [value for value in values if _kind(value) == _kind(parent[key])]
        parent[key] = rng.choice(alike if alike and rng.random() < 0.7 else values)
    return document


def _kind(value):
    return float if type(value) is int else type(value)


def _places(node, path):
    """Yield each location in a document. A list's items share a path, so lists do not dominate."""
    if isinstance(node, dict | list):
        for key, item in node.items() if isinstance(node, dict) else enumerate(node):
            child_path = (*path, key if isinstance(node, dict) else None)
            yield child_path, node, key
            yield from _places(item, child_path)


@contextmanager
def capped():
    """Limit memory and CPU time. Wall time is not limited, so a busy machine fails nothing."""
    limits = resource.getrlimit(resource.RLIMIT_AS)
    handler = signal.signal(signal.SIGPROF, lambda *_: pytest.fail("it took too long"))
    max_bytes = psutil.Process().memory_info().vms + MAX_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (max_bytes, limits[1]))
    signal.setitimer(signal.ITIMER_PROF, MAX_CPU_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
        resource.setrlimit(resource.RLIMIT_AS, limits)
