from harness.adapter import Codec
from model import arrow_rows
from model.arrow_table import SCHEMA
from pyarrow import csv


def set_up(_library: str) -> Codec:
    # The worker has one CPU, so a thread pool would only add switches.
    reading = csv.ReadOptions(use_threads=False)
    parsing = csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False)
    # The writer quotes every string, so only an empty cell without quotes is null.
    converting = csv.ConvertOptions(
        column_types=SCHEMA,
        null_values=[""],
        strings_can_be_null=True,
        quoted_strings_can_be_null=False,
    )
    return arrow_rows.codec(
        csv.write_csv, lambda source: csv.read_csv(source, reading, parsing, converting)
    )
