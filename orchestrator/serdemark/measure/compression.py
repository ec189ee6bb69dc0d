"""Compress what a library wrote, in the driver, so that every language gets the same codec."""

import time
import zlib
from collections.abc import Callable, Sequence

import zstandard

from serdemark.measure.probe import probe_ns
from serdemark.model import Block, Codec, Compression

_Transform = Callable[[bytes], bytes]
_BLOCKS = 2
_SAMPLES = 3


def measure(outputs: Sequence[bytes]) -> dict[Codec, Compression]:
    """Compress each output by itself: with zlib at level 6, and with zstd at its default of 3."""
    codecs: dict[Codec, tuple[_Transform, _Transform]] = {
        "zlib": (lambda data: zlib.compress(data, 6), zlib.decompress),
        "zstd": (zstandard.ZstdCompressor(3).compress, zstandard.ZstdDecompressor().decompress),
    }
    results = {}
    for name, (compress, decompress) in codecs.items():
        packed = [compress(output) for output in outputs]
        results[name] = Compression(
            size=sum(map(len, packed)),
            compress=[_block(compress, outputs) for _ in range(_BLOCKS)],
            decompress=[_block(decompress, packed) for _ in range(_BLOCKS)],
        )
    return results


def _block(transform: _Transform, inputs: Sequence[bytes]) -> Block:
    before, samples = probe_ns(), []
    for _ in range(_SAMPLES):
        start = time.perf_counter_ns()
        for data in inputs:
            transform(data)
        samples.append(time.perf_counter_ns() - start)
    return Block(ns=samples, batch=len(inputs), probes=(before, probe_ns()))
