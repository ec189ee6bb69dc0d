"""Rivals do the same job: the `unchecked` label and the tuning rule of CONTRIBUTING.md hold."""

import json
import subprocess

import pytest

import harness
from serdemark.compat.conformance import malformed_input
from serdemark.compat.conformance.rules import BrokenRuleError
from serdemark.data.dataset import Payload
from serdemark.results.reader import open_run
from serdemark.runner import verification
from serdemark.runner.benchmark import Launcher
from serdemark.runner.client import Limits

UNCHECKED_ON_TABLES = ("go/gencode", "java/hessian", "java/protostuff", "java/protostuff+graph")
"""These reject every tried prefix of the all-types message, but not of a table."""
WITHOUT_VERIFIER = ("csharp/flatbuffers", "java/flatbuffers")
"""These are `unchecked` because no verifier runs, though the runtime catches a truncation."""
VALIDATING_SINCE_0_3 = {"cpp/rapidjson", "cpp/rapidjson+integer-times", "go/sonic"}
ESCAPING_HTML = ("csharp/system-text-json", "csharp/system-text-json+source-gen", "go/json")
"""Go's `Marshal` has no option against it, and .NET names its option unsafe."""
JSON_WRITERS = [
    library_id
    for library_id in harness.library_ids()
    if (library := harness.lookup(library_id)[1]).format == "json"
    and "serialize" in library.operations
]
DECODE_TWICE = """
from adapters.pydantic_ import set_up
codec = set_up("pydantic")
for api in (codec.bytes, codec.text):
    first, second = (api.decode(input_) for input_ in [{message!r}] * 2)
    print(first.text, first.text is second.text)
"""


def all_types_build(library_id, **fields):
    """Return a library, its build, and the first all-types value with these fields replaced."""
    library = harness.lookup(library_id)[1]
    payload = harness.all_types_for(library, slice(1))
    program = harness.build(library_id, payload.schema, harness.shares_build_with(library))
    return library, program, Payload(payload.schema, (payload.values[0] | fields,))


def written(library, program, payload):
    with harness.start(program, library, payload) as client:
        return verification.to_bytes(verification.encode(client, payload).data)[0]


def is_labelled(library):
    return "unchecked" in library.differs


@pytest.mark.parametrize("library_id", harness.library_ids())
def test_a_library_is_unchecked_exactly_if_it_accepts_malformed_input(library_id):
    library, program, payload = all_types_build(library_id)
    if library_id in UNCHECKED_ON_TABLES:
        payload = malformed_input.small_table()
        program = harness.build(library_id, payload.schema, lambda _: False)
    launcher = Launcher(program, library, library.apis[0], Limits())
    if is_labelled(library) and library_id not in WITHOUT_VERIFIER:
        with pytest.raises(BrokenRuleError) as caught:
            malformed_input.check(launcher, payload)
        assert caught.value.rule == "checked-input"
    else:
        malformed_input.check(launcher, payload)


def test_a_run_of_0_2_gets_the_labels_that_its_adapters_deserved(release):
    libraries = open_run(release / "results" / "reference").manifest.libraries
    labelled_today = {name for name in libraries if is_labelled(harness.lookup(name)[1])}
    labelled = {name for name, library in libraries.items() if is_labelled(library)}
    assert labelled == labelled_today | VALIDATING_SINCE_0_3


@pytest.mark.parametrize("library_id", JSON_WRITERS)
def test_html_is_not_escaped_where_a_library_can_leave_it(library_id):
    output = written(*all_types_build(library_id, text="<b> & c"))
    assert (b"<b> & c" not in output) == (library_id in ESCAPING_HTML)


@pytest.mark.parametrize("library_id", ["go/goccy-json", "go/sonic", "go/jsoniter", "go/easyjson"])
def test_go_libraries_do_not_sort_a_maps_keys(library_id):
    scores = {f"key {number}": number for number in range(100)}
    keys = list(json.loads(written(*all_types_build(library_id, scores=scores)))["scores"])
    assert keys != sorted(keys) and set(keys) == scores.keys()


@pytest.mark.parametrize("library_id", ["java/jackson-json", "java/jackson3-json"])
def test_neither_jackson_looks_for_trailing_tokens(library_id):
    library, program, payload = all_types_build(library_id)
    with harness.start(program, library, payload) as client:
        data = verification.encode(client, payload).data
        verification.decode(client, payload, data + b" 1".hex())


def test_pydantic_builds_new_strings_in_each_decode():
    library, program, payload = all_types_build("python/pydantic")
    script = DECODE_TWICE.format(message=written(library, program, payload))
    (python, *_), env = program.launch(library, "excluded")
    output = subprocess.check_output([python, "-c", script], cwd=program.folder, env=env, text=True)
    assert output.splitlines() == ["plain text False"] * 2
