"""Build and start real workers for tests."""

import functools
import os
import re
import shutil
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import pytest

from serdemark import paths
from serdemark.builder import catalogue
from serdemark.builder.build import Builder, BuildFailure
from serdemark.compat.conformance.all_types import ALL_TYPES
from serdemark.data import dataset
from serdemark.data.dataset import Payload
from serdemark.data.differences import Difference
from serdemark.data.trimming import without_features
from serdemark.runner import output_checks, verification
from serdemark.runner.client import Limits, WorkerClient

TESTS = Path(__file__).parent
ROOT = TESTS.parents[1]
ALL_TYPES_DATASET = dataset.load(ALL_TYPES)
PERSON = dataset.find("person")
IS_EXHAUSTIVE = "SERDEMARK_FUZZ_SEED" in os.environ
"""Set by `make fuzz`, which runs the cases that are too slow even for `make test-all`."""
SLOW_TO_BUILD = ("cpp", "csharp", "go", "rust")

# Published, but not in the registries that CI reaches. Any other library must build.
MAY_BE_UNAVAILABLE = (
    "csharp/jil",
    "csharp/netjson",
    "csharp/zeroformatter",
    "csharp/msgpack-cli",
    "csharp/chr-avro",
)


def may_be_unavailable(library_id, reason):
    """Whether a library may be missing. Not every machine can reach NuGet, the default feed."""
    lacks_feed = "SERDEMARK_NUGET_SOURCE" not in os.environ and "NU1301" in reason
    return lacks_feed or library_id.split("+")[0] in MAY_BE_UNAVAILABLE


@functools.cache
def workers():
    return {worker.language: worker for worker in catalogue.discover()}


def library_ids(tables_only=False):
    """Return the libraries that take any schema, or else those that take only tables."""
    return [
        worker.id_of(library)
        for worker in workers().values()
        for library in worker.libraries.values()
        if library.tables_only == tables_only
    ]


def ids_for_extra_schemas():
    """Return the libraries to test on extra schemas: only the first where builds are slow."""
    return [
        worker.id_of(library)
        for worker in workers().values()
        for index, library in enumerate(worker.libraries.values())
        if not library.tables_only
        if IS_EXHAUSTIVE or index == 0 or worker.language not in SLOW_TO_BUILD
    ]


def lookup(library_id):
    language, name = library_id.split("/")
    return workers()[language], workers()[language].libraries[name]


def all_types_for(library, which=slice(None)):
    """Return the all-types values, without the fields that a library does not support."""
    return without_features(
        Payload(ALL_TYPES_DATASET.schema, ALL_TYPES_DATASET.values[which]), library.cannot
    )


def shares_build_with(library):
    return lambda other: all_types_for(other).schema == all_types_for(library).schema


@functools.cache
def _builder(language, runtime, optimize):
    worker = workers()[language]
    flags = [flag for flag in worker.flags if optimize or flag != "-O3"]
    return Builder(worker.model_copy(update={"flags": flags}), runtime)


def build(library_id, schema, together=lambda library: True, runtime=None, optimize=True):
    """Build a library, in one program with the others that can share it."""
    worker, library = lookup(library_id)
    runtime = runtime or worker.runtimes_of(library)[0]
    group = [
        other
        for other in worker.libraries.values()
        if worker.runtimes_of(other)[0] == runtime
        and not other.unsupported_reason(schema)
        and together(other)
    ]
    group = group if library in group else [library]
    outcome = _builder(worker.language, runtime, optimize).build(schema, group)[library.name]
    if isinstance(outcome, BuildFailure):
        if outcome.status == "unavailable" and may_be_unavailable(library_id, outcome.reason):
            pytest.skip(outcome.reason)
        pytest.fail(f"{outcome.status}: {outcome.reason}")
    return outcome


@contextmanager
def start(program, library, payload, api="bytes", purpose="excluded"):
    """Start and load a worker in a time zone other than UTC, to expose lost zones."""
    command, env = program.launch(library, purpose)
    with WorkerClient(command, {**env, "TZ": "Asia/Kathmandu"}, program.folder, Limits()) as client:
        gc = "included" if purpose in ("included", "server") else "excluded"
        verification.load(client, library.name, api, gc, payload)
        yield client


def with_planted(language, planted, folder):
    """Copy a worker into a folder, and add the adapters and `libraries.toml` of `planted`."""
    for source in (paths.WORKERS / language, planted):
        shutil.copytree(source, folder, dirs_exist_ok=True)
    with (folder / "worker.toml").open("a") as file:
        file.write("\n" + (planted / "libraries.toml").read_text())
    return folder


def verify_keys(library, payload, data):
    """Raise `LossyError` if a key is missing from the output. Unlike a run, check XML too."""
    outputs = verification.to_bytes(data)
    output_checks.verify_keys(library.format, payload, outputs)
    if library.format == "xml":
        for expected, output in zip(payload.keys, outputs, strict=True):
            if missing := expected - Counter(_xml_keys(output)):
                raise verification.LossyError(
                    [Difference(key, key, "a key", "none") for key in missing]
                )


def _xml_keys(data):
    """Return the element names, ignoring character references that XML 1.0 may forbid."""
    root = ElementTree.fromstring(re.sub(rb"&#x?\w+;", b"", data))
    names = (node.tag.rpartition("}")[2] for node in root.iter())
    escape = re.compile(r"_x([0-9A-F]{8}|[0-9A-F]{4})_")
    return [escape.sub(lambda match: chr(int(match[1], 16)), name) for name in names]
