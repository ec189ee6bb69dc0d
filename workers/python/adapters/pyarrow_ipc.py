import pyarrow as pa
from harness.adapter import Codec
from model import arrow_rows


def write(table: pa.Table, sink: pa.NativeFile) -> None:
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)


def read(source: pa.NativeFile) -> pa.Table:
    table = pa.ipc.open_stream(source).read_all()
    # The reader trusts the offsets in its input, so malformed ones could crash the process.
    table.validate(full=True)
    return table


def set_up(_library: str) -> Codec:
    return arrow_rows.codec(write, read)
