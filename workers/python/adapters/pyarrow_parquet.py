from functools import partial

from harness.adapter import Codec
from model import arrow_rows
from pyarrow import parquet


def set_up(library: str) -> Codec:
    compression = "zstd" if library.endswith("+zstd") else "snappy"
    return arrow_rows.codec(
        partial(parquet.write_table, compression=compression),
        # The worker has one CPU, so a thread pool would only add switches.
        lambda source: parquet.ParquetFile(source).read(use_threads=False),
    )
