"""Tables, as people and spreadsheets save them."""

import gzip

import pytest

from serdemark.data.importers.importing import import_file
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
    "gzip": gzip.compress(CLEAN.encode()),
    "tabs": GERMAN.replace(";", "\t").encode(),
    "semicolons": GERMAN.encode(),
    "declared": f"sep=;\r\n{GERMAN}".encode(),
    "blank rows": ("\n" + CLEAN.replace("\n", "\n,,,,,\n\n")).encode(),
    "title": f"Orders, spring,,,,\n\n{CLEAN}".encode(),
    "month first": AMERICAN.replace("1234.5", '"1,234.50"').encode(),
    "day first": AMERICAN.replace("3/25", "25/3").replace("4/2/", "2/4/").encode(),
    "missing marks": CLEAN.replace(",,", ",N/A,").encode(),
}


@pytest.fixture
def table(tmp_path):
    def read(content, **settings):
        path = tmp_path / "in.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_file(path, ImportOptions(**settings))

    return read


def rows(result):
    return result.dataset.values[0]["rows"]


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_gives_the_clean_file_s_result(table, variant):
    result = table(VARIANTS[variant])
    assert rows(result) == [{**ROWS[0], "paid": True}, {**ROWS[1], "paid": False}]
    assert result.dataset.digest == table(CLEAN).dataset.digest


@pytest.mark.parametrize(
    ("text", "flag", "settings", "expected"),
    [
        ("a;b\nx;1,234\n", "--decimal", {"decimal": "comma"}, 1.234),
        ("a;b\nx;1,234\n", "--decimal", {"decimal": "point"}, 1234),
        ("a,b\nx,2/1/1970\n", "--date-order", {"date_order": "day-first"}, 86_400_000),
        ("a,b\nx,2/1/1970\n", "--as-text b", {"as_text": ["b"]}, "2/1/1970"),
        ("x,5\ny,7\n", "--header-row 0", {"header_row": 0}, 5),
        ("x,2024\ny,7\n", "--header-row 1", {"header_row": 1}, 7),
        (b"a,b\n\xc3\xa9,\xe9\n", "--encoding", {"encoding": "cp1251"}, "й"),
    ],
)
def test_an_ambiguous_file_names_the_flag_that_settles_it(table, text, flag, settings, expected):
    with pytest.raises(UserError, match=flag):
        table(text)
    assert list(rows(table(text, **settings))[0].values())[1] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a,b\n1,2\n3,"x\n', "line 3, column 3"),
        ("a,b,c,d\n1,2,3,4\n1,2,3,4,5\n1,2,3,4\n", "line 3, column 5"),
        ("a,b,c\n1,2,3\n1,2", "line 3, column 3"),
        ("a,a\nx,y\n", "two columns are named 'a'"),
        ("a,b\n", "no rows"),
        (b"PK\x03\x04", "workbook"),
        (gzip.compress(CLEAN.encode())[:-9], "gzip"),
    ],
)
def test_a_broken_table_is_named(table, text, message):
    with pytest.raises(UserError, match=message):
        table(text)


def test_a_stray_cell_and_a_total_are_pointed_out(table):
    notes = " ".join(table("k,n\na,1\nb,2\nc,#DIV/0!\nd,4\nTotal,7\n").notes)
    assert "'n' is text, since line 4 holds '#DIV/0!'" in notes and "line 6 looks like" in notes
