"""Read an Avro container file. fastavro's own reader would unpack a block of any size."""

import bz2
import io
import json
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import cramjam
import fastavro
import zstandard
from fastavro.read import HEADER_SCHEMA

from serdemark.data.importers import files
from serdemark.data.importers.avro_binary import Decoder
from serdemark.data.importers.documents import Document
from serdemark.data.importers.limits import MAX_PAYLOAD_BYTES, MEGABYTE
from serdemark.errors import UserError

MAGIC = b"Obj\x01"
_BLOCK_SCHEMA = fastavro.parse_schema(
    {
        "type": "record",
        "name": "Block",
        "fields": [
            {"name": "count", "type": "long"},
            {"name": "data", "type": "bytes"},
            {"name": "sync", "type": {"type": "fixed", "name": "Sync", "size": 16}},
        ],
    }
)
_SNAPPY_CHECKSUM_BYTES = 4


def _unpack_snappy(data: bytes, limit: int) -> bytes:
    packed = data[:-_SNAPPY_CHECKSUM_BYTES]
    _check_block_size(cramjam.snappy.decompress_raw_len(packed))
    return bytes(cramjam.snappy.decompress_raw(packed))


_CODECS: dict[bytes, Callable[[bytes, int], bytes]] = {
    b"null": lambda data, limit: data,
    b"deflate": lambda data, limit: zlib.decompressobj(-zlib.MAX_WBITS).decompress(data, limit),
    b"bzip2": lambda data, limit: bz2.BZ2Decompressor().decompress(data, limit),
    b"xz": lambda data, limit: lzma.LZMADecompressor().decompress(data, limit),
    b"zstandard": lambda data, limit: zstandard.ZstdDecompressor().stream_reader(data).read(limit),
    b"snappy": _unpack_snappy,
}


def read(data: bytes) -> tuple[Any, Iterator[Document]]:
    """Return a container file's schema, and its records without logical types applied."""
    stream = io.BytesIO(data)
    with _reporting_corruption():
        header: Any = fastavro.schemaless_reader(stream, HEADER_SCHEMA)
        schema_json = json.loads(header["meta"]["avro.schema"])
        if (codec := header["meta"].get("avro.codec", b"null")) not in _CODECS:
            raise ValueError(f"its codec is {codec.decode()}")
    decoder = Decoder(schema_json)

    def records() -> Iterator[Document]:
        number = total_size = 0
        with _reporting_corruption():
            while stream.tell() < len(data):
                block: Any = fastavro.schemaless_reader(stream, _BLOCK_SCHEMA)
                if block["sync"] != header["sync"]:
                    raise ValueError("a block does not end with the sync marker")
                unpacked = _CODECS[codec](block["data"], MAX_PAYLOAD_BYTES + 1)
                _check_block_size(len(unpacked))
                for value, size in _block_records(decoder, unpacked, block["count"]):
                    number, total_size = number + 1, total_size + size
                    files.check_total_size(total_size)
                    yield Document(value, f"record {number}", size)

    return schema_json, records()


def _block_records(decoder: Decoder, data: bytes, count: int) -> Iterator[tuple[Any, int]]:
    """Yield each record with its size, in which an object counts for at least one byte."""
    stream, decoder.objects = io.BytesIO(data), 0
    decoder.count(max(0, count - len(data)))
    for _ in range(count):
        start, objects = stream.tell(), decoder.objects
        value = decoder.next_value(stream)
        size = stream.tell() - start
        yield value, max(size, decoder.objects - objects)
        decoder.objects = max(objects, decoder.objects - size)  # Their bytes limit those.


def _check_block_size(size: int) -> None:
    if size > MAX_PAYLOAD_BYTES:
        raise UserError(
            f"one of its blocks unpacks to over {MAX_PAYLOAD_BYTES // MEGABYTE} MB, which is the "
            "limit. Write it with smaller blocks."
        )


@contextmanager
def _reporting_corruption() -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except Exception as error:  # fastavro and the codecs raise errors of many unrelated types
        raise UserError(
            f"this Avro file cannot be read ({str(error) or 'it ends early'}). Copy it again, or "
            "write it with the deflate codec."
        ) from error
