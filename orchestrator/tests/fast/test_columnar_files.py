"""Parquet and Arrow files as `--data`."""

from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal

import pyarrow as pa
import pytest
from pyarrow import parquet

from serdemark.data import dataset, schema
from serdemark.data.importers import columnar
from serdemark.data.importers.importer import import_file
from serdemark.errors import UserError
from serdemark.spec import ImportOptions

NOON = datetime(1970, 1, 1, 14, tzinfo=timezone(timedelta(hours=2)))
TABLE = pa.table(
    {
        "order id": [2**60, 2],
        "zip": pa.array(["01234", None]).dictionary_encode(),
        "at": pa.array([NOON, None], pa.timestamp("ns", "+02:00")),
        "day": [date(1970, 1, 3), None],
        "price": pa.array([Decimal("19.90"), None], pa.decimal128(9, 2)),
        "blob": [b"\xff", b""],
    }
)
TABLE = TABLE.cast(TABLE.schema.set(0, pa.field("order id", pa.int64(), nullable=False)))


def write_ipc(new_writer):
    def write(table, path):
        with new_writer(path, table.schema) as writer:
            writer.write_table(table)

    return write


WRITERS = [parquet.write_table, write_ipc(pa.ipc.new_file), write_ipc(pa.ipc.new_stream)]


def imported(folder, table, write=parquet.write_table, **options):
    write(table, str(folder / "orders"))
    return import_file(folder / "orders", ImportOptions(**options)).dataset


@pytest.mark.parametrize("write", WRITERS)
def test_a_file_keeps_its_own_types(tmp_path, write):
    orders = imported(tmp_path, TABLE, write)
    key, zip_code, *_, price, _ = (field.type for field in orders.schema.records["Row"])
    assert key == schema.Scalar("int64", big=True)
    assert zip_code == schema.Optional(schema.Scalar("string"))
    assert price == schema.Optional(schema.Decimal(9, 2))
    assert [list(row.values()) for row in orders.values[0]["rows"]] == [
        [2**60, "01234", 12 * 3600 * 10**6, 2, 1990, b"\xff"],
        [2, None, None, None, None, b""],
    ]
    assert orders.schema.is_table and orders.main_list.wire == "rows"
    dataset.save(orders, tmp_path / "saved")
    assert dataset.load(tmp_path / "saved").digest == orders.digest


def test_nested_columns_are_read_but_are_no_table(tmp_path):
    counts = pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int32()))
    orders = imported(tmp_path, pa.table({"lines": [[{"sku": "x"}]], "counts": counts}))
    assert orders.values[0]["rows"] == [{"lines": [{"sku": "x"}], "counts": {"a": 1}}]
    assert not orders.schema.is_table


def test_a_sample_keeps_the_order_of_the_rows(tmp_path):
    orders = imported(tmp_path, pa.table({"serial": range(500)}), sample=20)
    serials = [row["serial"] for row in orders.values[0]["rows"]]
    assert len(serials) == 20 and serials == sorted(serials) and serials[-1] > 20
    assert "20 of the 500 rows" in orders.description


@pytest.mark.parametrize(
    ("column", "cause"),
    [(pa.array([time(9)]), "has the type time64"), (pa.array([1], pa.timestamp("ns")), "nanos")],
)
def test_a_column_that_would_change_is_refused_unless_it_is_text(tmp_path, column, cause):
    with pytest.raises(UserError, match=f"at .*{cause}.*--as-text"):
        imported(tmp_path, pa.table({"at": column}))
    [row] = imported(tmp_path, pa.table({"at": column}), as_text="at").values[0]["rows"]
    assert row["at"] == str(column[0].as_py())


@pytest.mark.parametrize("write", WRITERS)
def test_a_truncated_file_is_refused(tmp_path, write):
    write(TABLE, str(path := tmp_path / "orders"))
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(UserError, match=r"cannot be read .*Copy it again"):
        import_file(path, ImportOptions())


def test_a_file_without_rows_is_refused(tmp_path):
    with pytest.raises(UserError, match="holds no rows"):
        imported(tmp_path, TABLE.slice(0, 0))


def test_without_pyarrow_the_error_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setattr(columnar, "find_spec", lambda _: None)
    with pytest.raises(UserError, match=r"Parquet file, which needs pyarrow.*\[tables\]"):
        imported(tmp_path, TABLE)
