"""Each `cannot` in a manifest is tested: without the declaration, the library must really fail."""

import functools
import tempfile
from pathlib import Path

import pytest

import harness
from commands import faulty_worker
from serdemark.builder import manifest, source_export
from serdemark.builder.build import Builder, BuildFailure
from serdemark.data.dataset import Payload
from serdemark.data.schema import Array, Field, Map, Optional, Ref, Scalar, Schema
from serdemark.errors import UserError
from serdemark.runner import verification
from serdemark.runner.client import CrashError, LibraryError

pytestmark = pytest.mark.slow

INT = Scalar("int32")


def record(*fields):
    return tuple(
        Field(f"f{number}", key, type_, number) for number, (key, type_) in enumerate(fields, 1)
    )


def one_field(type_, *values, key="value", omit_null=False):
    fields = (Field("f1", key, type_, 1, omit_null), Field("f2", "other", INT, 2))
    return Payload(
        Schema("Row", {"Row": fields}), tuple({key: value, "other": 7} for value in values)
    )


def keyed(*names, type_=INT):
    fields = record(*((name, type_) for name in names))
    value = {name: number for number, name in enumerate(names, 1)}
    return Payload(Schema("Row", {"Row": fields}), (value,))


CYCLE = {
    "Inner": record(("outers", Array(Ref("Outer")))),
    "Outer": record(("inners", Array(Ref("Inner")))),
}
FEATURES = {
    "uint64": one_field(Scalar("uint64", big=True), 2**64 - 1),
    "micros": one_field(Scalar("timestamp", unit="us"), 1_700_000_000_123_456),
    "map": one_field(Map(INT), {"a": 1, "b": 2}),
    "nested-map": one_field(Array(Map(INT)), [{"a": 1}, {}]),
    "not-table": one_field(Array(INT), [1, 2]),
    "recursion": one_field(
        Optional(Ref("Row")), {"value": {"value": None, "other": 1}, "other": 2}
    ),
    "list-cycle": Payload(Schema("Outer", CYCLE), ({"inners": [{"outers": [{"inners": []}]}]},)),
    "wide-record": keyed(*(f"c{number}" for number in range(250)), type_=Scalar("int64")),
    "odd-key": keyed("a b", 'q"', "é"),
    "empty-key": keyed("", "other"),
    "nul-key": keyed("a\0b", "a"),
    "escaped-key": keyed('a"b', "c\\d", "e\nf"),
    "symbol-key": keyed("a,b", 'c"d', "€"),
    "astral-key": keyed("🙂", "a🙂"),
    "padded-key": keyed(" a ", "other"),
    "dash-key": keyed("-", "other"),
    "inline-key": keyed("inline", "other"),
    "star-key": keyed("*", "other"),
    "proto-key": keyed("__proto__", "other"),
    "inherited-key": one_field(Optional(INT), None, 1, key="constructor", omit_null=True),
}
CONTROL = Payload(
    Schema("Table", {"Table": record(("rows", Array(Ref("Row")))), "Row": record(("a", INT))}),
    ({"rows": [{"a": 1}, {"a": 2}]},),
)
"""A payload that every library supports."""
DECLARED = {
    (name.split("+" if harness.IS_EXHAUSTIVE else "/")[0], feature): name
    for name in reversed(harness.ids_for_extra_schemas())
    for feature in harness.lookup(name)[1].cannot
}
"""A library's settings share its limits, so only the first that declares one is tried.

Each needs a build, so `make test-all` tries each feature only once in each language.
"""


@functools.cache
def builder(language, runtime):
    worker = harness.workers()[language]
    libraries = {
        name: library.model_copy(update={"cannot": {}})
        for name, library in worker.libraries.items()
    }
    flags = [flag for flag in worker.flags if flag != "-O3"]
    worker = worker.model_copy(update={"libraries": libraries, "flags": flags})
    return worker, Builder(worker, runtime)


def fault(library_id, feature):
    """Return what goes wrong when a library is given a feature, or None if it carries that."""
    shipped, declared = harness.lookup(library_id)
    worker, lenient_builder = builder(shipped.language, shipped.runtimes_of(declared)[0])
    library, payload = worker.libraries[declared.name], FEATURES.get(feature, CONTROL)
    assert feature == "none" or feature in payload.schema.features()
    return fault_of(worker, lenient_builder, library, payload)


def fault_of(worker, builder_, library, payload):
    """Return a library's fault on a payload. A fault in serdemark's own code fails the test."""
    library_id = worker.id_of(library)
    program = builder_.build(payload.schema, [library])[library.name]
    if isinstance(program, BuildFailure):
        if program.status == "unavailable":
            assert harness.may_be_unavailable(library_id, program.reason), program.reason
            pytest.skip(program.reason)
        if "maximum recursion depth" not in program.reason or payload is not FEATURES["recursion"]:
            with tempfile.TemporaryDirectory() as folder:  # A faulty template raises here.
                source_export.write(worker, library, payload.schema, Path(folder))
        return program.reason
    try:
        with harness.start(program, library, payload, library.apis[0]) as client:
            data = verification.round_trip(client, payload)
        harness.verify_keys(library, payload, data)
    except (LibraryError, CrashError, verification.LossyError) as error:
        return str(error)
    return None


@pytest.mark.parametrize(
    ("library_id", "feature"), [(name, key[1]) for key, name in DECLARED.items()]
)
def test_a_declared_limit_is_real(library_id, feature):
    """The control shows that the adapter works at all, so the feature must be the cause."""
    assert fault(library_id, "none") is None
    assert fault(library_id, feature)


def test_a_broken_template_is_not_taken_for_a_limit(tmp_path):
    worker = manifest.load(faulty_worker(tmp_path / "worker"))
    library = worker.libraries["broken-template"]
    with pytest.raises(UserError, match="no_such_thing"):
        fault_of(worker, Builder(worker, next(iter(worker.runtimes))), library, CONTROL)


@pytest.mark.parametrize("feature", FEATURES)
def test_a_capable_library_round_trips_these_values(feature):
    assert fault("python/pickle", feature) is None
