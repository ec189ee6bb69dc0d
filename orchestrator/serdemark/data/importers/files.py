"""Read a file, decompress it, and detect its text encoding."""

import gzip
import io
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

import chardet

from serdemark.data.importers.limits import MAX_BYTES, MEGABYTE
from serdemark.errors import UserError

FORMATS = "JSON, JSON Lines, CSV, TSV, Avro, Parquet or Arrow"

_UTF8 = ["ascii", "utf-8", "utf-8-sig"]
_UTF16_AND_32 = [f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")]
_GZIP_MAGIC = b"\x1f\x8b"
_UNSUPPORTED_MAGIC = {
    b"PK\x03\x04": "a zip archive or a workbook",
    b"\xd0\xcf\x11\xe0": "a workbook",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"\xfd7zXZ": "compressed with xz",
}


@dataclass(frozen=True)
class Text:
    """Bytes that are known to decode, with their length in characters."""

    data: bytes
    encoding: str
    length: int

    def open(self) -> TextIO:
        return _open(self.data, self.encoding)


def read_bytes(path: Path) -> bytes:
    """Return a file's bytes, decompressed if it is gzipped."""
    try:
        with path.open("rb") as file:
            data = read_stream(file)
    except OSError as error:
        raise UserError(f"{error.strerror}. Give the path of a file that you can read.") from error
    for magic, description in _UNSUPPORTED_MAGIC.items():
        if data.startswith(magic):
            raise UserError(f"it is {description}. Save it as {FORMATS}.")
    return data


def read_stream(file: Any) -> bytes:
    """Return the rest of a binary stream, decompressed if it is gzipped."""
    reader, buffer = io.BufferedReader(file), io.BytesIO()
    is_gzipped = reader.peek(len(_GZIP_MAGIC)).startswith(_GZIP_MAGIC)
    stream = gzip.GzipFile(fileobj=reader) if is_gzipped else reader
    try:
        while buffer.write(stream.read(MEGABYTE)):
            check_total_size(buffer.tell())
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UserError(f"its gzip data is damaged ({error}). Copy it again.") from error
    return buffer.getvalue()


def check_total_size(size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(
            f"it holds over {MAX_BYTES // MEGABYTE} MB, which is the limit. Give a part of it."
        )


def decode(data: bytes, encoding: str | None, notes: list[str]) -> Text:
    """Decode bytes as `encoding`, or else detect a Unicode encoding or Windows-1252."""
    codec = encoding or chardet.detect(
        data, include_encodings=[*_UTF8, *_UTF16_AND_32, "cp1252"], max_bytes=len(data) + 1
    ).get("encoding")
    if not codec:
        raise _not_text_error()
    if not encoding and codec.lower() not in _UTF8:
        notes.append(
            f"The text is not UTF-8, and was read as {codec}. If that garbles it, fix the file "
            "or give --encoding."
        )
    try:
        return Text(data, codec, _length(data, codec))
    except UnicodeError as error:
        raise UserError(
            f"{_first_undecodable(data, codec)}this is not {codec} text. Fix the file, or name "
            "its encoding with --encoding."
        ) from error
    except (LookupError, ValueError) as error:
        raise UserError(f"{codec} is not an encoding. Give a name such as cp1251.") from error


def _open(data: bytes, encoding: str) -> TextIO:
    stream = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    if stream.read(1) != "\ufeff":
        stream.seek(0)
    return stream


def _length(data: bytes, encoding: str) -> int:
    """Count characters in chunks, since a large file as one string can quadruple in size."""
    stream, length, is_blank = _open(data, encoding), 0, True
    while chunk := stream.read(MEGABYTE):
        if "\0" in chunk:
            raise _not_text_error()
        length, is_blank = length + len(chunk), is_blank and chunk.isspace()
    if is_blank:
        raise UserError("it is empty. Give a file that holds data.")
    return length


def _not_text_error() -> UserError:
    return UserError(
        f"it holds control characters, so it does not look like text. Give {FORMATS}, or name "
        "the file's encoding with --encoding. Binary messages need an .avsc or a .proto."
    )


def _first_undecodable(data: bytes, encoding: str) -> str:
    with suppress(UnicodeError):
        decoded = data.decode(encoding, errors="replace")
        if (index := decoded.find("\ufffd")) >= 0:
            return f"{position(decoded, index)}: "
    return ""


def position(text: str, index: int) -> str:
    line, column = text.count("\n", 0, index) + 1, index - text.rfind("\n", 0, index)
    return f"line {line}, column {column}"
