import csv
import sys
from io import StringIO
from typing import Any

from harness.adapter import Api, Codec
from model.csv_rows import HEADER, ROWS, from_cells, to_cells


def encode(value: dict[str, Any]) -> str:
    stream = StringIO(newline="")
    writer = csv.writer(stream)
    writer.writerow(HEADER)
    writer.writerows(map(to_cells, value[ROWS]))
    return stream.getvalue()


def decode(text: str) -> dict[str, Any]:
    reader = csv.reader(StringIO(text, newline=""), strict=True)
    return {ROWS: list(from_cells(next(reader), reader))}


def set_up(_library: str) -> Codec:
    csv.field_size_limit(sys.maxsize)
    return Codec(
        bytes=Api(lambda value: encode(value).encode(), lambda data: decode(data.decode())),
        text=Api(encode, decode),
    )
