"""Build and start real workers for tests."""

import functools
from contextlib import contextmanager
from pathlib import Path

import pytest

from serdemark.datasets import dataset
from serdemark.datasets.dataset import Payload
from serdemark.datasets.schema import Array, Map, Optional, Ref, Schema
from serdemark.measure import proof
from serdemark.measure.channel import Channel
from serdemark.workers import manifest
from serdemark.workers.build import Builder, NotBuilt

TESTS = Path(__file__).parent
ROOT = TESTS.parents[1]
ALLTYPES = dataset.load(TESTS / "data" / "alltypes")
PERSON = dataset.find("person")

# Published, but not in the registries that CI reaches. Any other library must build.
MAY_BE_UNAVAILABLE = (
    "csharp/jil",
    "csharp/netjson",
    "csharp/zeroformatter",
    "csharp/msgpack-cli",
    "csharp/chr-avro",
)


@functools.cache
def workers():
    return {worker.language: worker for worker in manifest.discover()}


def library_ids():
    return [w.id_of(library) for w in workers().values() for library in w.libraries.values()]


def lookup(library_id):
    language, name = library_id.split("/")
    return workers()[language], workers()[language].libraries[name]


def without(schema, features):
    records = {
        record: tuple(f for f in fields if not schema.field_features(record, f) & set(features))
        for record, fields in schema.records.items()
    }
    return Schema(schema.root, records).rooted_at(schema.root)


def _trim(schema, type_, value):
    match type_:
        case _ if value is None:
            return None
        case Ref(name):
            return {f.wire: _trim(schema, f.type, value[f.wire]) for f in schema.records[name]}
        case Optional(inner):
            return _trim(schema, inner, value)
        case Array(inner):
            return [_trim(schema, inner, item) for item in value]
        case Map(inner):
            return {key: _trim(schema, inner, item) for key, item in value.items()}
    return value


def trimmed(payload, features):
    """Return a payload less the fields that use any of these features."""
    schema = without(payload.schema, features)
    return Payload(schema, tuple(_trim(schema, Ref(schema.root), v) for v in payload.values))


def all_types_for(library, which=slice(None)):
    """Return the all-types values, less the fields that a library cannot express."""
    return trimmed(Payload(ALLTYPES.schema, ALLTYPES.values[which]), library.cannot)


def shares_build_with(library):
    schema = without(ALLTYPES.schema, library.cannot)
    return lambda other: without(ALLTYPES.schema, other.cannot) == schema


@functools.cache
def _builder(language, runtime, optimize):
    worker = workers()[language]
    flags = [flag for flag in worker.flags if optimize or flag != "-O3"]
    return Builder(worker.model_copy(update={"flags": flags}), runtime)


def build(library_id, schema, together=lambda library: True, runtime=None, optimize=True):
    """Build a library, in one program with the others that can share it.

    The cache does not tell builds apart by `optimize`: turn it off only for a schema never timed.
    """
    worker, library = lookup(library_id)
    runtime = runtime or worker.runtimes_of(library)[0]
    group = [
        other
        for other in worker.libraries.values()
        if worker.runtimes_of(other)[0] == runtime
        and not other.obstacle(schema)
        and together(other)
    ]
    group = group if library in group else [library]
    outcome = _builder(worker.language, runtime, optimize).build(schema, group)[library.name]
    if isinstance(outcome, NotBuilt):
        if outcome.status == "unavailable" and library_id.split("+")[0] in MAY_BE_UNAVAILABLE:
            pytest.skip(outcome.reason)
        pytest.fail(f"{outcome.status}: {outcome.reason}")
    return outcome


@contextmanager
def start(program, library, payload, api="bytes", purpose="excluded"):
    """Start a worker outside UTC, so that a lost zone shows, and load it."""
    command, env = program.launch(library, purpose)
    with Channel(command, {**env, "TZ": "Asia/Kathmandu"}, program.folder) as channel:
        gc = "included" if purpose == "included" else "excluded"
        proof.load(channel, library.name, api, gc, payload)
        yield channel
