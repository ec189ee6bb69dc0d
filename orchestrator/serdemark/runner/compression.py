"""Compress what a library wrote, in the driver, so that every language gets the same codec."""

import io
import zlib
from collections.abc import Callable, Sequence

import cramjam
import fastavro
import zstandard

from serdemark.records.events import Block, Codec, Compression, KafkaBatches
from serdemark.runner import policy
from serdemark.runner.calibration import Clock

_Transform = Callable[[bytes], "bytes | cramjam.Buffer"]
_BLOCKS = 2
_SAMPLES = 3
KAFKA_BATCH_HEADER_BYTES = 61
_REGISTRY_HEADER = b"\0\0\0\0\1\0"
"""A zero, the schema id 1, and for Protobuf the index of the first message type."""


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


def measure_in_kafka(
    batches: Sequence[Sequence[bytes]], registry_header_bytes: int, clock: Clock
) -> KafkaBatches:
    """Measure batches as a Kafka producer frames and compresses them."""
    header = _REGISTRY_HEADER[:registry_header_bytes]
    framed = [
        [kafka_record(header + value, index) for index, value in enumerate(batch)]
        for batch in batches
    ]
    overhead = KAFKA_BATCH_HEADER_BYTES * len(batches)
    return KafkaBatches(
        messages_per_batch=len(batches[0]),
        has_registry_header=bool(header),
        messages=sum(map(len, batches)),
        size=overhead + sum(len(record) for batch in framed for record in batch),
        compression={
            codec: result.model_copy(update={"size": overhead + result.size})
            for codec, result in measure(framed, clock).items()
        },
    )


def kafka_record(value: bytes, offset: int) -> bytes:
    """Return a record in Kafka's format 2, with no key or headers, `offset` ms after the first."""
    body = b"".join([b"\0", *map(_varint, (offset, offset, -1, len(value))), value, _varint(0)])
    return _varint(len(body)) + body


def _varint(number: int) -> bytes:
    """Encode a zigzag varint, which Kafka and Avro define alike."""
    fastavro.schemaless_writer(stream := io.BytesIO(), "long", number)
    return stream.getvalue()


def _block(transform: _Transform, inputs: Sequence[bytes], batch: int, clock: Clock) -> Block:
    before, samples = clock.calibrate(), []
    for _ in range(_SAMPLES):
        start = clock.now_ns()
        for data in inputs:
            transform(data)
        samples.append(clock.now_ns() - start)
        if sum(samples) >= policy.BLOCK_NS:
            break
    return Block(ns=samples, batch=batch, calibration=(before, clock.calibrate()))
