"""Read a file's bytes, and its text."""

import gzip
import io
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import chardet

from serdemark.data.importers.limits import MAX_BYTES, MEGABYTE
from serdemark.errors import UserError

FORMATS = "JSON, JSON Lines, CSV, TSV or Avro"

_UTF8 = ["ascii", "utf-8", "utf-8-sig"]
_WIDE = [f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")]
_GZIP = b"\x1f\x8b"
_FOREIGN = {
    b"PK\x03\x04": "a zip archive or a workbook",
    b"\xd0\xcf\x11\xe0": "a workbook",
    b"PAR1": "a Parquet file",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"\xfd7zXZ": "compressed with xz",
}


@dataclass(frozen=True)
class Text:
    """Bytes that are known to decode, and how many characters they hold."""

    data: bytes
    encoding: str
    length: int

    def open(self) -> TextIO:
        return _open(self.data, self.encoding)


def content(path: Path) -> bytes:
    """Return what a file holds, unpacked if it is gzipped."""
    unpacked = io.BytesIO()
    try:
        with path.open("rb") as file:
            is_packed = file.peek(len(_GZIP)).startswith(_GZIP)
            stream = gzip.GzipFile(fileobj=file) if is_packed else file
            while unpacked.write(stream.read(MEGABYTE)):
                check_total(unpacked.tell())
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UserError(f"its gzip data is damaged ({error}). Copy it again.") from error
    except OSError as error:
        raise UserError(f"{error.strerror}. Give the path of a file that you can read.") from error
    data = unpacked.getvalue()
    for magic, what in _FOREIGN.items():
        if data.startswith(magic):
            raise UserError(f"it is {what}. Save it as {FORMATS}.")
    return data


def check_total(size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(
            f"it holds over {MAX_BYTES // MEGABYTE} MB, which is the limit. Give a part of it."
        )


def text(data: bytes, encoding: str | None, notes: list[str]) -> Text:
    """Take the bytes as any form of Unicode or as Windows-1252, unless `encoding` says what."""
    chosen = encoding or chardet.detect(
        data, include_encodings=[*_UTF8, *_WIDE, "cp1252"], max_bytes=len(data) + 1
    ).get("encoding")
    if not chosen:
        raise _not_text()
    if not encoding and chosen.lower() not in _UTF8:
        notes.append(
            f"The text is not UTF-8, and was read as {chosen}. If that garbles it, mend the file "
            "or give --encoding."
        )
    try:
        return Text(data, chosen, _length(data, chosen))
    except UnicodeError as error:
        raise UserError(
            f"{_first_undecodable(data, chosen)}this is not {chosen} text. Mend the file, or name "
            "its encoding with --encoding."
        ) from error
    except (LookupError, ValueError) as error:
        raise UserError(f"{chosen} is no encoding. Give --encoding one such as cp1251.") from error


def _open(data: bytes, encoding: str) -> TextIO:
    stream = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    if stream.read(1) != "\ufeff":
        stream.seek(0)
    return stream


def _length(data: bytes, encoding: str) -> int:
    """Decode piece by piece, since a large file as one string can take four times its size."""
    stream, length, is_blank = _open(data, encoding), 0, True
    while piece := stream.read(MEGABYTE):
        if "\0" in piece:
            raise _not_text()
        length, is_blank = length + len(piece), is_blank and piece.isspace()
    if is_blank:
        raise UserError("it is empty. Give a file that holds data.")
    return length


def _not_text() -> UserError:
    return UserError(
        f"it holds control characters, so it does not look like text. Give {FORMATS}, or name "
        "the file's encoding with --encoding."
    )


def _first_undecodable(data: bytes, encoding: str) -> str:
    with suppress(UnicodeError):
        marked = data.decode(encoding, errors="replace")
        if (index := marked.find("\ufffd")) >= 0:
            return f"{position(marked, index)}: "
    return ""


def position(whole: str, index: int) -> str:
    line, column = whole.count("\n", 0, index) + 1, index - whole.rfind("\n", 0, index)
    return f"line {line}, column {column}"
