"""The ability tests, on real libraries whose answers are known."""

import shutil

import pytest

import harness
from commands import exported, serdemark
from serdemark import paths

ADDED, REMOVED = ("added-old-data", "added-new-data"), ("removed-old-data", "removed-new-data")
EXPECTED = {
    "java/jackson-json": {
        "added-old-data": "yes",
        "added-new-data": "no: threw on decode: UnrecognizedPropertyException",
        "removed-old-data": "no",
        "removed-new-data": "yes",
        "null-root": "yes",
        "shared-references": "silent: gave a Linked that holds one object twice, got back a Linked",
        "cycles": "no",
        "no-default-constructor": "no",
        "untyped-reader": "no: two classes with the same fields give the same bytes",
    },
    "java/jackson-json+spring": dict.fromkeys(ADDED + REMOVED, "yes"),
    "python/pyfory": dict.fromkeys(ADDED, "yes"),
    "python/pyfory+same-schema": dict.fromkeys(ADDED, "no"),
    "java/kryo": {
        **dict.fromkeys(ADDED, "no"),
        **dict.fromkeys(("shared-references", "cycles", "untyped-reader", "null-root"), "yes"),
    },
    "java/protostuff-runtime": {
        **dict.fromkeys(ADDED, "yes"),
        "null-root": "no",
        "large-object": "yes",
        "truncation": "silent: truncated to 1 of",
    },
    "java/avro": dict.fromkeys(ADDED + REMOVED, "yes: only when it is given the writer's schema"),
    "node/avsc": dict.fromkeys(ADDED + REMOVED, "yes: only when it is given the writer's schema"),
    "node/json": {
        "nan-infinity": "silent: rows[0].ratio: gave NaN, got back null",
        **dict.fromkeys(("big-integers", "astral-text", "null-values", "truncation"), "yes"),
        "cycles": "not tried: the Node worker has no fixture",
    },
    "node/fast-json-parse": {"big-integers": "silent: rows[0].total: gave 9007199254740993, got"},
    "node/protobufjs": {**dict.fromkeys(ADDED + REMOVED, "yes"), "truncation": "silent"},
    "csharp/messagepack": {
        **dict.fromkeys(ADDED + REMOVED, "yes"),
        "cycles": "no: crashed on fixture (Aborted); its stderr starts: Stack overflow",
        **dict.fromkeys(("no-default-constructor", "microseconds", "null-root"), "yes"),
    },
    "csharp/xmlserializer": {"no-default-constructor": "no", "untyped-reader": "no"},
}


def answers(run):
    rows = exported(run, "--table", "abilities")
    return {(row["library"], row["ability"]): f"{row['answer']}: {row['detail']}" for row in rows}


@pytest.fixture(scope="module")
def abilities_run(tmp_path_factory):
    out = tmp_path_factory.mktemp("abilities") / "run"
    library_flags = (f"--library={name}" for name in EXPECTED)
    result = serdemark("abilities", *library_flags, "--study", "java", "--out", out)
    assert result.returncode == 0, result.stderr
    return result, answers(out)


@pytest.mark.parametrize("library", EXPECTED)
def test_the_known_answers(abilities_run, library):
    answer = abilities_run[1][library, "null-values"]
    if "unavailable" in answer and harness.may_be_unavailable(library, answer):
        pytest.skip(answer)
    for ability, prefix in EXPECTED[library].items():
        assert abilities_run[1][library, ability].startswith(
            prefix if ":" in prefix else f"{prefix}:"
        )


def test_a_study_gets_its_verdicts_from_the_answers(abilities_run):
    lines = [" ".join(line.split()) for line in abilities_run[0].stdout.splitlines()]
    assert "holds protostuff-runtime's must" in lines
    assert "does not hold protostuff-runtime needs one" in lines
    assert "not measured Nor need protostuff's" in lines


def test_a_changed_adapter_changes_its_cell_and_a_declaration_does_not(abilities_run, tmp_path):
    worker = shutil.copytree(paths.WORKERS / "node", tmp_path / "worker")
    adapter, manifest = worker / "adapters" / "json.js", worker / "worker.toml"
    adapter.write_text(adapter.read_text().replace("hasBigInts ? exactIntegers", "false ? 0"))
    header = "[libraries.json]\n"
    manifest.write_text(
        manifest.read_text().replace(header, f'{header}cannot.micros = "so it says"\n')
    )
    serdemark("abilities", "--worker", worker, "--library=node/json", "--out", tmp_path / "run")
    after = answers(tmp_path / "run")
    changed = {key[1] for key in after if after[key][:3] != abilities_run[1][key][:3]}
    assert changed == {"big-integers"}
