"""Compress what a library wrote, in the driver, so that every language gets the same codec."""

import zlib
from collections.abc import Callable, Sequence

import cramjam
import zstandard

from serdemark.records.events import Block, Codec, Compression
from serdemark.runner.calibration import Clock

_Transform = Callable[[bytes], "bytes | cramjam.Buffer"]
_BLOCKS = 2
_SAMPLES = 3


def measure(batches: Sequence[Sequence[bytes]], clock: Clock) -> dict[Codec, Compression]:
    """Join the outputs of each batch, and compress that with each codec at its default level."""
    codecs: dict[Codec, tuple[_Transform, _Transform]] = {
        "zlib": (lambda data: zlib.compress(data, 6), zlib.decompress),
        "zstd": (zstandard.ZstdCompressor(3).compress, zstandard.ZstdDecompressor().decompress),
        "lz4": (cramjam.lz4.compress_block, cramjam.lz4.decompress_block),
        "snappy": (cramjam.snappy.compress_raw, cramjam.snappy.decompress_raw),
    }
    joined, output_count = list(map(b"".join, batches)), sum(map(len, batches))
    results = {}
    for name, (compress, decompress) in codecs.items():
        compressed = [bytes(compress(data)) for data in joined]
        results[name] = Compression(
            size=sum(map(len, compressed)),
            compress=[_block(compress, joined, output_count, clock) for _ in range(_BLOCKS)],
            decompress=[
                _block(decompress, compressed, output_count, clock) for _ in range(_BLOCKS)
            ],
        )
    return results


def _block(transform: _Transform, inputs: Sequence[bytes], batch: int, clock: Clock) -> Block:
    before, samples = clock.calibrate(), []
    for _ in range(_SAMPLES):
        start = clock.now_ns()
        for data in inputs:
            transform(data)
        samples.append(clock.now_ns() - start)
    return Block(ns=samples, batch=batch, calibration=(before, clock.calibrate()))
