"""Compress what a library wrote, in the driver, so that every language gets the same codec."""

import zlib
from collections.abc import Callable, Sequence

import zstandard

from serdemark.records import Block, Codec, Compression
from serdemark.runner.calibration import Clock

_Transform = Callable[[bytes], bytes]
_BLOCKS = 2
_SAMPLES = 3


def measure(outputs: Sequence[bytes], clock: Clock) -> dict[Codec, Compression]:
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
            compress=[_block(compress, outputs, clock) for _ in range(_BLOCKS)],
            decompress=[_block(decompress, packed, clock) for _ in range(_BLOCKS)],
        )
    return results


def _block(transform: _Transform, inputs: Sequence[bytes], clock: Clock) -> Block:
    before, samples = clock.calibrate(), []
    for _ in range(_SAMPLES):
        start = clock.now_ns()
        for data in inputs:
            transform(data)
        samples.append(clock.now_ns() - start)
    return Block(ns=samples, batch=len(inputs), calibration=(before, clock.calibrate()))
