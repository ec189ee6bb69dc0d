"""Importing CSV and TSV files as people and spreadsheets write them."""

import gzip
import tracemalloc

import pytest

from serdemark.data.importers import tables
from serdemark.data.importers.importer import import_file
from serdemark.errors import UserError
from serdemark.spec import ImportOptions

CLEAN = """\
name,zip,price,count,day,paid
Zoë,05021,1234.5,3,2024-03-25,true
"Lee, Jr.",12209,0.25,,2024-04-02,false
"""
ROWS = [
    {"name": "Zoë", "zip": "05021", "price": 1234.5, "count": 3, "day": 1711324800000},
    {"name": "Lee, Jr.", "zip": "12209", "price": 0.25, "count": None, "day": 1712016000000},
]
GERMAN = """\
name;zip;price;count;day;paid
Zoë;05021;1.234,5;3;25.03.2024;TRUE
Lee, Jr.;12209;0,25;;02.04.2024;FALSE
"""
AMERICAN = CLEAN.replace("2024-03-25", "3/25/2024").replace("2024-04-02", "4/2/2024")
VARIANTS = {
    "clean": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "tabs": GERMAN.replace(";", "\t").encode(),
    "semicolons": GERMAN.encode(),
    "declared": f"sep=;\r\n{GERMAN}".encode(),
    "blank rows": ("\n" + CLEAN.replace("\n", "\n,,,,,\n\n")).encode(),
    "title": f"Orders, spring,,,,\n\n{CLEAN}".encode(),
    "comments": f"# Saved in 2024, by hand, with 2, or 3, rows, in it, here\n#\n{CLEAN}".encode(),
    "month first": AMERICAN.replace("1234.5", '"1,234.50"').encode(),
    "day first": AMERICAN.replace("3/25", "25/3").replace("4/2/", "2/4/").encode(),
    "missing marks": CLEAN.replace(",,", ",N/A,").encode(),
}


@pytest.fixture
def table(tmp_path):
    def read(content, name="in.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_file(path, ImportOptions(**options))

    return read


def rows(result):
    return result.dataset.values[0]["rows"]


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_variant_imports_like_the_clean_file(table, variant):
    result = table(VARIANTS[variant])
    assert rows(result) == [{**ROWS[0], "paid": True}, {**ROWS[1], "paid": False}]
    assert result.dataset.digest == table(CLEAN).dataset.digest


@pytest.mark.parametrize(
    ("text", "flag", "options", "expected"),
    [
        ("a;b\nx;1,234\n", "--decimal", {"decimal": "comma"}, 1.234),
        ("a;b\nx;1,234\n", "--decimal", {"decimal": "point"}, 1234),
        ("a,b\nx,2/1/1970\n", "--date-order", {"date_order": "day-first"}, 86_400_000),
        ("a,b\nx,2/1/1970\n", "--as-text b", {"as_text": ["b"]}, "2/1/1970"),
        ("x,5\ny,7\n", "--header-row 0", {"header_row": 0}, 5),
        ("x,2024\ny,7\n", "--header-row 1", {"header_row": 1}, 7),
        (b"a,b\nx,\x81\n", "--encoding", {"encoding": "cp1251"}, "Ѓ"),
        ("a;b\nx;2,750\ny;0.5\n", "column 'b'.*--decimal", {"decimal": "point"}, 2750),
        ("a;b\n0.5;2,750\n", "column 'b'.*--decimal", {"decimal": "point"}, 2750),
        ("# one, two\na,b\nx,y\n", "--header-row 2", {"header_row": 2}, "y"),
    ],
)
def test_an_ambiguous_file_names_the_flag_that_resolves_it(table, text, flag, options, expected):
    with pytest.raises(UserError, match=flag):
        table(text)
    assert list(rows(table(text, **options))[0].values())[1] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a,b\n1,2\n3,"x\n', "line 3, column 3"),
        ('INFO got {"a": 1, "b": 2}\nINFO got {"a": 3, "b": 4}\n', "is read as a table"),
        ("a,b,c,d\n1,2,3,4\n1,2,3,4,5\n1,2,3,4\n", "line 3, column 5"),
        ("a,b,c\n1,2,3\n1,2", "line 3, column 3"),
        ("a,a\nx,y\n", "two columns are named 'a'"),
        ("a,b\n", "no rows"),
        (b"PK\x03\x04", "workbook"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "gzip"),
    ],
)
def test_a_malformed_table_is_reported(table, text, message):
    with pytest.raises(UserError, match=message):
        table(text)


def test_an_outlier_cell_and_a_total_row_get_warnings(table):
    notes = " ".join(table("k,n\na,1\nb,2\nc,#DIV/0!\nd,4\nTotal,7\n").notes)
    assert "'n' is text, since line 4 holds '#DIV/0!'" in notes and "line 6 looks like" in notes


def column(table, cells, **options):
    result = table("k\tv\n" + "".join(f"x\t{cell}\n" for cell in cells), **options)
    return [row["v"] for row in rows(result)], "\n".join(result.notes)


@pytest.mark.parametrize(
    "cells",
    [
        ["172.116.200.100", "10.100.100.254"],
        ["701 222 333", "655 010 999"],
        ["2.1", "2.9", "2.10"],
        ["31E5", "4410"],
    ],
)
def test_a_column_that_may_not_be_numbers_stays_text(table, cells):
    values, notes = column(table, cells)
    assert values == cells and "Column 'v' stays text" in notes


@pytest.mark.parametrize(
    ("cells", "options", "expected", "note"),
    [
        (["1 250", "701 222 333"], {}, [1250, 701222333], "'1 250' is read as 1250"),
        (["1.300.100.100", "1.000"], {}, [1300100100, 1000], "'1.300.100.100' is read as 13"),
        (["NA", "2.50", "1.0", "1.00"], {}, [None, 2.5, 1, 1], "'2.50' is read as 2.5."),
        (["2.1", "2.10"], {"decimal": "point"}, [2.1, 2.1], "'2.10' is read as 2.1."),
        (["1e5", "2.5E3"], {}, [1e5, 2500], "'1e5' is read as 100000.0."),
        (["7", "NA"], {}, [7, None], "'NA' is read as null."),
        (["31/01/70"], {}, [30 * 86_400_000], "'31/01/70' is read as 1970-01-31"),
    ],
)
def test_a_converted_cell_is_shown_with_its_value(table, cells, options, expected, note):
    values, notes = column(table, cells, **options)
    assert values == expected and f"In column 'v', {note}" in notes


def test_a_plain_table_gets_only_its_header_shown(table):
    assert table("oak,1.5x,yes\nelm,2.5,\nash,3,no\n").notes[1:] == [
        "The header is line 1: oak, 1.5x, yes. If it is not, give --header-row N, or "
        "--header-row 0 for none."
    ]


def test_a_cell_with_both_marks_disambiguates_a_semicolon_file(table):
    assert rows(table("a;b\n2,750;1,000.5\n")) == [{"a": 2750, "b": 1000.5}]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("# saved today, 1 row\nk,n\na,1\n", {"k": "a", "n": 1}),
        ("# k,n\na,1\nb,2\n", {"# k": "a", "n": 1}),
        ("#k,n\n#f00,red\n#00f,blue\n", {"#k": "#f00", "n": "red"}),
        (",n\n0,7\n1,8\n", {"column1": 0, "n": 7}),
        (",n\na,x\nb,y\n", {"column1": "a", "n": "x"}),
        (",Report\nk,n\na,1\n", {"k": "a", "n": 1}),
        ("Title: sales\nYear: 2024\nk,n\na,1\n", {"k": "a", "n": 1}),
    ],
)
def test_the_header_is_found_below_titles_and_comments(table, text, first):
    assert rows(table(text))[0] == first


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("in.xml", "<a>\nwords\n</a>\n"),
        ("in.yml", "a: |\n  one\n  two\n"),
        ("in.csv", "<a>\n  <b>1</b>\n</a>\n"),
        ("in.txt", "# Settings\na:\n  - b: 1, 2\n  - c: 3, 4\n"),
    ],
)
def test_markup_is_refused_with_the_formats_that_are_read(table, name, text):
    with pytest.raises(UserError, match="JSON, JSON Lines, CSV, TSV, Avro, Parquet or Arrow"):
        table(text, name)


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [("a,b\nx,y\n", ";", ","), ("a;b\nx;1,5\n", ",", ";"), ("Title\na|b\nx|y\n", "tab", "|")],
)
@pytest.mark.parametrize("header_row", [None, 0])
def test_a_wrong_delimiter_is_refused(table, text, wrong, right, header_row):
    with pytest.raises(UserError, match="Leave --delimiter out"):
        table(text, delimiter=wrong, header_row=header_row)
    assert list(rows(table(text, delimiter=right))[0]) == ["a", "b"]


def test_one_column_may_hold_commas(table):
    result = table("name\nLee, Ann\nLi, Bo\n", delimiter="tab", header_row=1)
    assert rows(result)[0] == {"name": "Lee, Ann"}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-be", "utf-32"])
def test_a_late_first_accent_is_decoded_and_non_utf_8_encodings_are_reported(table, encoding):
    result = table(("k,v\n" + f"a,{'b' * 997}\n" * 300 + "z,Zoë\n").encode(encoding))
    assert rows(result)[-1]["v"] == "Zoë"
    assert any("is not UTF-8" in note for note in result.notes) == (encoding != "utf-8")


def test_an_invalid_byte_in_utf_8_is_reported(table):
    assert "read as Windows-1252" in " ".join(table("k,v\nZoë,".encode() + b"\xff\n").notes)


def numbered_table(count):
    return "n,word\n" + "".join(f"{index},w{index}\n" for index in range(count))


def test_a_sample_is_seeded_spread_over_the_table_and_in_its_order(table):
    result = table(numbered_table(2000), sample=50)
    sampled = [row["n"] for row in rows(result)]
    assert (
        len(sampled) == 50 and sampled == sorted(sampled) and sampled[0] < 200 < 1800 < sampled[-1]
    )
    assert "50 of the 2,000 rows" in result.notes[0]
    assert table(numbered_table(2000), sample=50).dataset.digest == result.dataset.digest


def test_the_notes_say_that_a_sample_has_its_own_costs_and_that_many_rows_are_slow(table):
    def notes(row_count, **options):
        return " ".join(table(numbered_table(row_count), **options).notes)

    assert "--sample 2000" in notes(10_001)
    assert "--sample" not in notes(100)
    assert "costs are those of the sample" in notes(100, sample=50)


def test_only_a_table_over_the_size_limit_is_sampled_by_default(table, monkeypatch):
    assert len(rows(table(numbered_table(2000)))) == 2000
    monkeypatch.setattr(tables, "MAX_PAYLOAD_BYTES", 10_000)
    assert len(rows(table(numbered_table(2000)))) == 1000


def test_a_malformed_row_outside_the_sample_is_reported(table):
    with pytest.raises(UserError, match="line 2002, column 3"):
        table(numbered_table(2000) + "1,2,3\n", sample=1)


def test_sampling_holds_neither_all_rows_nor_a_large_buffer(table):
    table(CLEAN)
    content = numbered_table(50_000).encode()
    tracemalloc.start()
    try:
        table(content, sample=10)
        assert tracemalloc.get_traced_memory()[1] < 8_000_000
    finally:
        tracemalloc.stop()
