"""Read a file's bytes, and its text."""

import gzip
import json
import zlib
from pathlib import Path

from serdemark.data.importers.limits import MEGABYTE, MOST_BYTES
from serdemark.errors import UserError

_GZIP = b"\x1f\x8b"
_FOREIGN = {
    b"PK\x03\x04": "a zip archive or a workbook",
    b"\xd0\xcf\x11\xe0": "a workbook",
    b"PAR1": "a Parquet file",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"\xfd7zXZ": "compressed with xz",
}


def content(path: Path) -> bytes:
    """Return what a file holds, unpacked if it is gzipped."""
    try:
        with path.open("rb") as file:
            is_packed = file.peek(len(_GZIP)).startswith(_GZIP)
            data = (gzip.GzipFile(fileobj=file) if is_packed else file).read(MOST_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UserError(f"its gzip data is damaged ({error}). Copy it again.") from error
    except OSError as error:
        raise UserError(f"{error.strerror}. Give the path of a file that you can read.") from error
    check_total(len(data))
    for magic, what in _FOREIGN.items():
        if data.startswith(magic):
            raise UserError(f"it is {what}. Save it as JSON, JSON Lines, CSV, TSV or Avro.")
    return data


def check_total(size: int) -> None:
    if size > MOST_BYTES:
        raise UserError(
            f"it holds over {MOST_BYTES // MEGABYTE} MB, which is the limit. Give a part of it."
        )


def text(data: bytes, encoding: str | None, notes: list[str]) -> str:
    """Decode any form of Unicode, or Windows-1252 where nothing in the file is UTF-8."""
    chosen = encoding or json.detect_encoding(data)
    try:
        decoded = data.decode(chosen).removeprefix("\ufeff")
    except LookupError as error:
        raise UserError(f"{chosen} is no encoding. Give --encoding one such as cp1251.") from error
    except UnicodeDecodeError as error:
        if chosen == "utf-8" and not encoding and data.decode(errors="ignore").isascii():
            notes.append("It is not UTF-8, so it was read as Windows-1252; see --encoding.")
            return text(data, "cp1252", notes)
        before = error.object[: error.start].decode(chosen, errors="replace")
        raise UserError(
            f"{position(before, len(before))}: this is not {chosen} text. Mend the file, or "
            "name its encoding with --encoding."
        ) from error
    if not decoded or decoded.isspace():
        raise UserError("it is empty. Give a file that holds data.")
    return decoded


def position(whole: str, index: int) -> str:
    line, column = whole.count("\n", 0, index) + 1, index - whole.rfind("\n", 0, index)
    return f"line {line}, column {column}"
