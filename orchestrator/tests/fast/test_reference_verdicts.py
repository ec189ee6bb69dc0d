"""`evolve --reference-only`, and the advice on the order of deployment."""

import json

import pytest

from commands import invoke
from schema_changes import CHANGES, ERROR, NEW_READS, NOT_TRIED, OLD_READS, SAFE, WRONG, avro_type
from serdemark.evolution import order
from serdemark.evolution.verdicts import Rollout


def evolve(tmp_path, name, *flags):
    return invoke("evolve", *CHANGES[name].save(tmp_path), "--reference-only", *flags)


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_has_the_verdicts_of_its_specification(tmp_path, name):
    result = evolve(tmp_path, name, "--format", "json", "--strict")
    rows, change = json.loads(result.stdout), CHANGES[name]
    verdicts = {row["direction"]: row["verdict"] for row in rows}
    assert verdicts == {NEW_READS: change.new_reads_old, OLD_READS: change.old_reads_new}
    assert {(row["writer"], row["reader"]) for row in rows} == {("reference", "reference")}
    assert result.returncode == (0 if set(verdicts.values()) == {SAFE} else 1)


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        ("symbol added with a default", ["B is read as OTHER", "Deploy in any order."]),
        ("required to optional", ["Deploy readers first", "Old code fails on new data at id."]),
        ("bytes to string", ["not valid UTF-8", "Deploy writers first"]),
        ("number reused", ["Number 1 is reused", "Do not deploy this change."]),
        ("renamed and widened", ["2147483648 is read as -2147483648"]),
        ("millis to micros", ["It depends on the library", "No order is known to be safe."]),
    ],
)
def test_the_text_explains_the_verdict_and_gives_an_order(tmp_path, name, phrases):
    result = evolve(tmp_path, name)
    assert result.returncode == 0
    assert [phrase for phrase in phrases if phrase not in result.stdout] == []


@pytest.mark.parametrize(
    ("reference", "library", "has_schemas", "action"),
    [
        (SAFE, ERROR, True, "Deploy readers first"),
        (WRONG, SAFE, True, "Deploy readers first"),
        (NOT_TRIED, SAFE, True, "Deploy in any order"),
        (NOT_TRIED, NOT_TRIED, True, "Deploy readers first"),
        (NOT_TRIED, SAFE, False, "Deploy readers first"),
    ],
)
def test_a_direction_is_safe_only_if_something_shows_it_and_nothing_fails(
    reference, library, has_schemas, action
):
    rows = [
        (NEW_READS, "go/x", SAFE),
        (OLD_READS, "reference", reference),
        (OLD_READS, "go/x", library),
    ]
    rollouts = [
        Rollout(direction=direction, format="avro", writer=name, reader=name, verdict=verdict)
        for direction, name, verdict in rows
    ]
    assert order.advice(rollouts, has_schemas=has_schemas).startswith(action)


def test_a_rare_new_string_in_a_long_sample_is_a_possible_enum_symbol(tmp_path):
    def save(name, states):
        lines = (
            json.dumps({"id": f"{name}{index}", "state": state})
            for index, state in enumerate(states)
        )
        (path := tmp_path / f"{name}.jsonl").write_text("\n".join(lines))
        return path

    old = save("old", ["open", "paid"] * 500 + ["void"])
    new = save("new", ["open", "paid", "void"] * 300 + ["refunded"])
    result = invoke("evolve", old, new, "--reference-only", "--sample", "10")
    assert 'at state: Possible new enum symbol: "refunded".' in result.stdout
    assert "at id" not in result.stdout


def test_mixing_a_schema_and_a_sample_is_rejected(tmp_path):
    schema, _ = CHANGES["added float"].save(tmp_path)
    (sample := tmp_path / "b.jsonl").write_text('{"a": 1}')
    result = invoke("evolve", schema, sample)
    assert result.returncode == 2 and "or two samples" in result.stderr


def test_a_reader_needs_the_writers_schema_if_union_branches_move(tmp_path):
    def needs_schema(old, new):
        paths = avro_type(old, new, SAFE, SAFE).save(tmp_path)
        rows = json.loads(invoke("evolve", *paths, "--reference-only", "--format", "json").stdout)
        return {row["needs_writer_schema"] for row in rows}

    assert needs_schema(["int", "long"], ["long", "int"]) == {True}
    assert needs_schema(["int", "long"], ["int", "long"]) == {False}
