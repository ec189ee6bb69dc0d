"""Schema inference from JSON."""

import gzip
import json
import random

import pytest

from serdemark.data import avsc, dataset, times
from serdemark.data.differences import is_same
from serdemark.data.importers import documents, files
from serdemark.data.importers.importer import import_file
from serdemark.data.schema import ANY, Array, Enum, Map, Optional, Ref, Scalar
from serdemark.errors import UserError
from serdemark.spec import ImportOptions

STRING, INT, DOUBLE = Scalar("string"), Scalar("int32"), Scalar("float64")


@pytest.fixture
def imported(tmp_path):
    def read(*messages, name="in.jsonl", **options):
        path = tmp_path / name
        lines = (
            message if isinstance(message, str) else json.dumps(message) for message in messages
        )
        path.write_text("\n".join(lines), encoding="utf-8")
        return import_file(path, ImportOptions(**options))

    return read


def field_types(result, record=None):
    schema = result.dataset.schema
    return {field.wire: field.type for field in schema.records[record or schema.root]}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, -(2**31)], INT),
        ([1, 2**31], Scalar("int64")),
        ([1, 2**53 + 1], Scalar("int64", big=True)),
        ([1, 2**63], Scalar("uint64", big=True)),
        ([1, 2.5], DOUBLE),
        ([True, None], Optional(Scalar("bool"))),
        ([None, None], Optional(STRING)),
        (["007", "12"], STRING),
        ([[], []], Array(STRING)),
        ([[], [[1], [], [2.5, None]]], Array(Array(Optional(DOUBLE)))),
        ([{}, {}], Map(STRING)),
        ([{"17": 1}, {"205705993": 2}], Map(INT)),
        ([{"2024-01-01": [1]}, {"a@b.org": []}], Map(Array(INT))),
        (["2024-03-25T10:00:00Z", "2024-03-25T10:00:00.5+00:00"], Scalar("timestamp")),
        (["2024-03-25T10:00:00.000001Z"], Scalar("timestamp", unit="us")),
        (["2024-03-25T10:00:00Z", "2024-03-25"], STRING),
        (["2024-03-25T10:00:00+01:00"], STRING),
        (["3/4/2025"], STRING),
        ([1, "one", None], ANY),
        ([[1, "one"], []], Array(ANY)),
        ([0.5, 2**60 + 1], DOUBLE),
        (["2024-03-25T10:00:00.000000001Z"], STRING),
        (["2024-03-25", "soon"], STRING),
        (["1.2.3", "10.11.12"], STRING),
    ],
)
def test_a_field_gets_the_narrowest_type_for_all_its_values(imported, values, expected):
    assert field_types(imported(*({"a": value} for value in values))) == {"a": expected}


def test_messages_outside_the_sample_still_affect_the_schema(imported):
    result = imported(*[{"a": 1}] * 3000, {"a": 0.5, "b": "late"}, sample=5)
    assert field_types(result) == {"a": DOUBLE, "b": Optional(STRING)}
    assert len(result.dataset.values) == 5 and "5 of 3,001 messages" in result.notes[0]


def test_an_absent_field_is_left_out_and_a_null_one_is_written(imported):
    result = imported({"absent": 1, "null": 1}, {"null": None})
    fields = result.dataset.schema.records["Root"]
    assert [(field.wire, field.omit_null) for field in fields] == [
        ("absent", True),
        ("null", False),
    ]


def test_many_rare_keys_are_a_map_and_many_constant_keys_are_a_record(imported):
    keys = [first + second for first in "abcdefgh" for second in "stuvwxyz"]
    result = imported(*({"rare": {key: 1}, "steady": dict.fromkeys(keys, 1)} for key in keys))
    assert field_types(result) == {"rare": Map(INT), "steady": Ref("Steady")}


def test_trees_are_recursive_but_merely_similar_records_are_not(imported):
    def tree(depth):
        return {"n": depth, "kids": [tree(depth - 1)] * 2 if depth else []}

    def pair(depth):
        return {"v": 1.5, "left": pair(depth - 1), "right": pair(depth - 1)} if depth else {"v": 1}

    result = imported({"id": 1, "tree": tree(5), "pair": pair(5), "owner": {"id": 2}})
    assert field_types(result, "Tree") == {"n": INT, "kids": Array(Ref("Tree"))}
    branch = Optional(Ref("Pair"))
    assert field_types(result, "Pair") == {"v": DOUBLE, "left": branch, "right": branch}
    assert field_types(result, "Owner") == {"id": INT}


def test_unusual_keys_are_preserved(imported):
    keys = ["", "a b", "a.b", "1st", "名前", "class", "id", "ID", 'q"*/{{', "a_b"]
    result = imported(dict.fromkeys(keys, 1))
    assert list(result.dataset.values[0]) == keys


def test_dates_become_timestamps_on_request_and_all_errors_are_reported_together(imported):
    message = {"born": "1990-04-17", "due": "3/4/2025", "paid": "5/6/2025"}
    assert "--as-time PATH makes one a timestamp: born, due, paid." in imported(message).notes[1]
    assert field_types(imported(message, as_time=["born"])) == {
        "born": Scalar("timestamp"),
        "due": STRING,
        "paid": STRING,
    }
    assert (
        imported(message, date_order="day-first").dataset.lines[0]["due"].startswith("2025-04-03")
    )
    with pytest.raises(UserError, match=r"(?s)due has.*paid has.*--as-time no.*--as-map born"):
        imported(message, as_time=["due", "paid", "no"], as_map=["born"])


def test_an_object_is_a_map_or_a_record_when_asked(imported):
    message = {
        "names": {"a": 1, "b": 2},
        "ids": {"17": 1},
        "wide": {f"k{index}x": [index, "s"][index % 2] for index in range(501)},
    }
    result = imported(message, as_map=["names"], as_record=["ids"])
    assert field_types(result) == {"names": Map(INT), "ids": Ref("Ids"), "wide": Map(ANY)}


@pytest.mark.parametrize(
    ("text", "is_rounded"),
    [
        ("12345678901234567.89", True),
        (str(2**64 + 1), True),
        ("-65.613616999999977", False),
        ("1" + "0" * 22, False),
    ],
)
def test_lost_digits_are_reported(imported, text, is_rounded):
    for document in ('{"a": %s}', '{"a": [%s, "mixed"]}'):
        notes = "\n".join(imported(document % text).notes)
        assert (f"so {text} is rounded to" in notes) == is_rounded
    assert imported(f'{{"a": {text}}}', as_text=["a"]).dataset.values == ({"a": text},)


def test_a_field_of_mixed_kinds_can_be_kept_as_text(imported):
    messages = {"rows": [{"v": 12}]}, {"rows": [{"v": {"x": 1}}]}
    assert "carried as any JSON value: rows[].v." in imported(*messages).notes[1]
    values = imported(*messages, as_text=["rows[].v"]).dataset.values
    assert [value["rows"][0]["v"] for value in values] == ["12", '{"x":1}']


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (['{"a": 1}', '{"a": 1,}'], "line 2, column 9"),
        (['{"a": 1}', '{"a": "cut sh'], "may be truncated"),
        (['{"a": 1}', '{"a": [1,'], "may be truncated"),
        (['{"a": 1, "a": 2}'], 'the key "a" twice'),
        ([{"a": 1}, {"a": float("nan")}], "line 2, NaN is not JSON"),
        (['{"a": -1e400}'], "-1e400 is too large for a double"),
        (['{"a": 1e-400}'], "1e-400 is too small for a double"),
        ([{"a": 10**400}], "too large for a double"),
        ([{"a": [10**400, "b"]}], "within a double's range"),
        ([{"a": "\ud800"}], "whole Unicode characters"),
        (["[" * 101 + "]" * 101], "nested over 100 deep"),
        (["[" * 100_000], "nested over 100 deep"),
        ([" "], "it is empty"),
    ],
)
def test_invalid_input_is_reported(imported, lines, message):
    with pytest.raises(UserError, match=r"in\.jsonl: ") as raised:
        imported(*lines)
    assert message in str(raised.value)


def test_an_empty_path_to_keep_as_text_is_refused(imported):
    with pytest.raises(UserError, match="--as-text got an empty path"):
        imported({"a": 1}, as_text=[""])


def test_the_deepest_tree_allowed_is_read(imported):
    result = imported('{"n":1,"k":' * 99 + '{"n":1}' + "}" * 99)
    assert len(result.dataset.digest) == 64
    assert field_types(result) == {"n": INT, "k": Optional(Ref("Root"))}


def test_sizes_past_the_limits_are_refused(imported, tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "MAX_PAYLOAD_BYTES", 100)
    with pytest.raises(UserError, match="one payload holds over"):
        imported({"a": list(range(100))}, name="big.json")
    assert len(imported(*[{"a": 1}] * 100).dataset.values) == 100
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    (tmp_path / "bomb.json.gz").write_bytes(gzip.compress(b" " * 10_000))
    with pytest.raises(UserError, match="which is the limit"):
        import_file(tmp_path / "bomb.json.gz", ImportOptions())


def test_one_document_is_a_payload_and_lines_or_a_folder_are_messages(imported, tmp_path):
    document = imported({"rows": [{"a": 1}, {"a": 2}]}, name="one.json")
    assert document.dataset.default_mode == "whole" and "single sample" in document.notes[-1]
    assert document.dataset.payload(mode="each").values == ({"a": 1}, {"a": 2})
    lines = imported({"a": 1}, {"a": 2})
    assert lines.dataset.default_mode == "each" and "single sample" not in lines.notes[-1]
    assert lines.dataset.payload(mode="whole").values == ({"messages": [{"a": 1}, {"a": 2}]},)
    (folder := tmp_path / "folder").mkdir()
    (folder / "1.json").write_text('{"a": 1}', encoding="utf-16")
    (folder / "2.json.gz").write_bytes(gzip.compress(b'{"a": 2}'))
    assert import_file(folder, ImportOptions()).dataset.digest == lines.dataset.digest


@pytest.mark.parametrize(
    "text",
    [
        "2014-08-31T15:29:15Z",
        "2014-08-31 17:29:15+02:00",
        "2014/8/31 15:29:15",
        "31.08.2014 15:29:15",
        "8/31/2014 3:29:15 PM",
        "31/08/14 15:29:15",
        "31-Aug-2014 15:29:15",
        "August 31st, 2014 10:29:15 -0500",
        "Sun, 31 Aug 2014 15:29:15 GMT",
        "Sun Aug 31 15:29:15 +0000 2014",
    ],
)
def test_all_time_formats_parse_to_the_same_instant(text):
    assert times.read(text).instant.isoformat() == "2014-08-31T15:29:15+00:00"


def _random_generator(rng, depth):
    """Return a function that generates values of one random shape."""
    kind = rng.choice(["int", "real", "text", "bool", *(["list", "record", "map"] * depth)])
    make_item = _random_generator(rng, depth - 1) if kind in ("list", "map") else None
    fields = {key: _random_generator(rng, depth - 1) for key in "abc"} if kind == "record" else {}
    make = {
        "int": lambda: rng.randrange(-(2**62), 2**62) >> rng.randrange(63),
        "real": lambda: rng.choice([rng.random(), 3]),
        "text": lambda: rng.choice(["", "é", "007"]),
        "bool": lambda: rng.random() < 0.5,
        "list": lambda: [make_item() for _ in range(rng.randrange(3))],
        "map": lambda: {str(rng.randrange(99)): make_item() for _ in range(rng.randrange(3))},
        "record": lambda: {
            key: make_field() for key, make_field in fields.items() if rng.random() < 0.8
        },
    }[kind]
    return lambda: None if rng.random() < 0.1 else make()


def _without_nulls(node):
    if isinstance(node, dict):
        return {key: _without_nulls(item) for key, item in node.items() if item is not None}
    return [_without_nulls(item) for item in node] if isinstance(node, list) else node


@pytest.mark.parametrize("seed", range(60))
def test_random_values_survive_inference_saving_and_loading(imported, tmp_path, seed):
    make = _random_generator(random.Random(seed), 4)
    messages = [{"top": make()} for _ in range(12)]
    result = imported(*messages)
    assert _without_nulls(list(result.dataset.values)) == _without_nulls(messages)
    dataset.save(result.dataset, tmp_path / "out")
    assert dataset.load(tmp_path / "out").digest == result.dataset.digest


@pytest.mark.parametrize("name", dataset.built_in())
def test_a_schema_survives_rendering_and_parsing(name):
    schema = dataset.find(name).schema
    assert avsc.parse(avsc.render(schema)) == schema


def test_keys_that_look_like_data_make_a_map_whatever_their_values(imported):
    result = imported({"by_user": {"ann@example.org": 1, "bo@example.org": "x", "total": 2}})
    assert field_types(result)["by_user"] == Map(ANY) and "ann" not in result.dataset.avsc


def test_few_distinct_strings_are_offered_as_an_enum(imported):
    messages = [{"level": ["warn", "info"][index % 2], "id": f"a{index}"} for index in range(9)]
    assert "--as-enum PATH makes one an enum: level." in "".join(imported(*messages).notes)
    result = imported(*messages, {"level": "rare", "id": "z"}, as_enum=["level"], sample=2)
    assert field_types(result)["level"] == Enum("Level", ("info", "rare", "warn"))
    with pytest.raises(UserError, match="--as-enum level names no field"):
        imported({"level": "two words"}, as_enum=["level"])


def test_a_recursive_union_is_one_record(imported):
    rng = random.Random(1)
    children = {"Add": "ab", "Pick": "cde", "Not": "f", "Join": "gh"}

    def tree(depth):
        if not depth:
            return {"type": "Leaf", "value": rng.choice([1, "x"])}
        tag = rng.choice(list(children))
        return {"type": tag} | {key: tree(rng.randrange(depth)) for key in children[tag]}

    result = imported(*(tree(depth % 9) for depth in range(60)))
    assert list(result.dataset.schema.records) == ["Root"]
    assert result.dataset.form_for("avro").schema.records.keys() == {"Root", "Leaf", *children}


def test_an_edit_of_a_saved_union_reaches_every_format(imported, tmp_path):
    messages = [{"type": "pay", "sum": 1.5}, {"type": "look", "page": "a"}]
    dataset.save(imported(*messages).dataset, folder := tmp_path / "out")
    assert len(list(folder.iterdir())) == 3
    assert list(map(json.loads, (folder / "values.jsonl").read_text().splitlines())) == messages
    schema_file = folder / "schema.avsc"
    schema_file.write_text(schema_file.read_text().replace("double", "float"))
    for format_name in ("json", "protobuf"):
        assert "float32" in dataset.load(folder).payload(format_name=format_name).schema.kinds()


def test_a_field_that_one_shape_leaves_null_keeps_its_record(imported):
    result = imported({"op": "c", "before": None}, {"op": "u", "before": {"id": 1}})
    assert field_types(result)["before"] == Optional(Ref("Before"))


def test_a_large_double_may_come_back_as_an_integer():
    assert is_same(1.2345678901234567e19, 12345678901234567000)
    assert not is_same(2**62 + 1, float(2**62))
