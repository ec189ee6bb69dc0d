"""The behaviour required of every real worker, and the bytes that it must write."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import fastavro
import jsonschema
import pytest
from google.protobuf import descriptor_pb2, message_factory

import harness
from serdemark import paths
from serdemark.builder import generate
from serdemark.data import dataset
from serdemark.data.differences import differences
from serdemark.data.values import EPOCH, TICK
from serdemark.runner import host, verification
from serdemark.runner.calibration import Clock, NoiseFloor
from serdemark.runner.client import WorkerClient
from serdemark.runner.policy import PROFILES
from serdemark.runner.protocol import Counted, Hello, Reply, Timed
from serdemark.runner.sampler import Sampler

PROTOCOL = json.loads((paths.SCHEMA / "protocol.schema.json").read_text())
WITHOUT_COLLECTOR = ("cpp", "rust")
RUNTIMES = [
    (worker.language, name) for worker in harness.workers().values() for name in worker.runtimes
]


def of_format(name):
    return [
        library_id
        for library_id in harness.library_ids()
        if harness.lookup(library_id)[1].format == name
    ]


def conforms(document, definition):
    jsonschema.validate(document, {"$defs": PROTOCOL["$defs"], "$ref": f"#/$defs/{definition}"})


@pytest.fixture
def checked_lines(monkeypatch):
    """Check every line in both directions against the protocol's JSON Schema."""
    exchange, checked_requests = WorkerClient._exchange, set()

    def checking(client, request, line):
        answer = exchange(client, request, line)
        if request not in checked_requests:
            conforms(json.loads(line), "request")
            conforms(json.loads(answer), f"{request}-reply")
            checked_requests.add(request)
        return answer

    monkeypatch.setattr(WorkerClient, "_exchange", checking)
    return checked_requests


@pytest.mark.parametrize(("language", "runtime"), RUNTIMES)
def test_a_worker_is_pinned_speaks_the_protocol_and_keeps_collections_out(
    language, runtime, checked_lines
):
    worker = harness.workers()[language]
    if os.uname().machine not in (worker.runtimes[runtime].platforms or [os.uname().machine]):
        pytest.skip(f"{runtime} does not run on this platform")
    library = next(iter(worker.libraries.values()))
    payload = harness.PERSON.payload()
    program = harness.build(worker.id_of(library), payload.schema, lambda _: False, runtime)
    cpu = host.cpus_by_preference()[0]

    with host.pinned(cpu), harness.start(program, library, payload) as client:
        verification.round_trip(client, payload)
        hello = client.ask(Hello, "hello")
        sampler = Sampler(client, hello, library.operations, 1, "excluded", Clock())
        sampler.warm_up(worker.warmup_seconds, worker.warmup_calls)
        for _ in range(10):
            sampler.take_turn(library.operations, PROFILES["quick"], NoiseFloor(), wait=0)
        statuses = [path.read_text() for path in Path(f"/proc/{client.pid}/task").glob("*/status")]
        verification.check_last(client, payload, library.operations)

    assert statuses and all(f"Cpus_allowed_list:\t{cpu}\n" in status for status in statuses)
    assert checked_lines >= {"hello", "load", "encode", "decode", "time", "last"}
    for series in sampler.series({}).values():
        assert sum(block.total_ns for block in series.warmup) >= worker.warmup_seconds * 1e9
        counts = [block.collections for block in series.blocks]
        if language in WITHOUT_COLLECTOR:
            assert counts == [None] * 10
        else:
            assert len(counts) == 10 and counts.count(0) >= 8


@pytest.mark.parametrize(
    "language", [worker.language for worker in harness.workers().values() if worker.counts]
)
def test_decoding_person_allocates_at_least_its_strings(language, checked_lines):
    worker = harness.workers()[language]
    library, payload = next(iter(worker.libraries.values())), harness.PERSON.payload()
    program = harness.build(worker.id_of(library), payload.schema, lambda _: False)
    purpose = "counting" if "counting" in worker.launch else "excluded"
    with harness.start(program, library, payload, purpose=purpose) as client:
        verification.round_trip(client, payload)
        if client.ask(Hello, "hello").headroom_bytes:
            client.ask(Reply, "collect")
        counted = client.ask(Counted, "count", operation="deserialize", calls=4)
    assert 32 * 1000 < counted.bytes / 4 < 5_000_000
    assert counted.allocations is None or counted.allocations / 4 >= 1000


def faults_in_a_block(client, operation, calls):
    """Collect, and return the page faults of a block that then fills most of the headroom."""
    client.ask(Reply, "collect")
    before = client.page_faults()
    client.ask(Timed, "time", operation=operation, samples=calls, batch=1)
    return client.page_faults() - before


def test_nodes_buffers_get_pages_that_are_already_touched():
    library, payload = harness.lookup("node/avsc")[1], harness.PERSON.payload()
    program = harness.build("node/avsc", payload.schema, lambda _: False)
    with harness.start(program, library, payload) as client:
        verification.round_trip(client, payload)
        for _ in range(10):
            faults_in_a_block(client, "serialize", 30)
        # The outputs take 20 MB, or 5,000 pages.
        assert faults_in_a_block(client, "serialize", 350) < 2_000


def test_javas_eden_never_moves_to_untouched_pages():
    """Each collection promotes the last results, until G1 evacuates its old regions."""
    library, payload = harness.lookup("java/fastjson2")[1], harness.PERSON.payload(4)
    program = harness.build("java/fastjson2", payload.schema, lambda _: False)
    with harness.start(program, library, payload) as client:
        verification.round_trip(client, payload)
        faults = [faults_in_a_block(client, "deserialize", 30) for _ in range(50)]
    # An untouched region has 8,000 pages. The first blocks also load and compile code.
    assert max(faults[5:]) < 4_000


def test_the_combined_operations_need_the_workers_key_and_the_librarys_copy():
    worker, library = harness.lookup("python/protobuf")
    assert worker.operations_of(library, "bytes") == [*library.operations, "serialize_plain"]
    older_worker = worker.model_copy(update={"combines_copies": False})
    assert older_worker.operations_of(library, "bytes") == library.operations
    worker, library = harness.lookup("java/protobuf")
    assert worker.operations_of(library, "bytes")[-2:] == ["serialize_plain", "deserialize_plain"]
    assert worker.operations_of(library, "stream") == ["serialize", "deserialize"]
    assert worker.operations_of(worker.libraries["gson"], "bytes") == ["serialize", "deserialize"]


def written(library_id, payload, api="bytes", together=lambda _: False):
    program = harness.build(library_id, payload.schema, together)
    with harness.start(program, harness.lookup(library_id)[1], payload, api) as client:
        return program, verification.to_bytes(verification.encode(client, payload).data)


def test_newtonsoft_writes_person_in_the_published_size():
    _, (data,) = written("csharp/newtonsoft", harness.PERSON.payload())
    assert len(data) == 124_860


def test_avro_holds_person_in_the_published_size():
    _, (data,) = written("node/avsc", harness.PERSON.payload())
    assert len(data) == 57_846


@pytest.mark.parametrize(
    ("name", "published"), [("newtonsoft", 24_988), ("semicolon-text", 11_428)]
)
def test_northwind_has_the_published_characters(name, published):
    _, (data,) = written(
        f"csharp/{name}",
        dataset.find("northwind").payload(),
        "text",
        lambda other: other.name in ("newtonsoft", "semicolon-text"),
    )
    assert len(data.decode()) == pytest.approx(published, rel=0.01)


def ordinary_output(library_id):
    """Return the all-types schema as a library gets it, its first values, and what it writes."""
    worker, library = harness.lookup(library_id)
    payload = harness.all_types_for(library, slice(3))
    program, outputs = written(library_id, payload, together=harness.shares_build_with(library))
    return generate.view(worker, payload.schema).root, payload, program, outputs


def assert_same(payload, returned):
    for expected, actual in zip(payload.values, returned, strict=True):
        assert [str(change) for change in differences(payload.schema, expected, actual)] == []


def from_avro(type_, value):
    if value is None:
        return None
    match type_.kind:
        case "record":
            return {field.wire: from_avro(field.type, value[field.avro]) for field in type_.fields}
        case "optional":
            return from_avro(type_.inner, value)
        case "array":
            return [from_avro(type_.inner, item) for item in value]
        case "map":
            return {key: from_avro(type_.inner, item) for key, item in value.items()}
        case "timestamp":
            return (value - EPOCH) // TICK[type_.unit]
    return value


@pytest.mark.parametrize("library_id", of_format("avro"))
def test_python_reads_the_avro_back(library_id):
    root, payload, program, outputs = ordinary_output(library_id)
    schema = json.loads((program.folder / "formats" / "dataset.avsc").read_text())
    read = [fastavro.schemaless_reader(io.BytesIO(data), schema) for data in outputs]
    assert_same(payload, [from_avro(root, value) for value in read])


def field_of(message, name, type_):
    if type_.kind == "optional" and not message.HasField(name):
        return None
    return from_protobuf(type_, getattr(message, name))


def from_protobuf(type_, value):
    def inner(item):
        if type_.boxes_inner:
            return field_of(item, "value", type_.inner)
        return from_protobuf(type_.inner, item)

    match type_.kind:
        case "record":
            return {field.wire: field_of(value, field.snake, field.type) for field in type_.fields}
        case "optional":
            return inner(value)
        case "array":
            return [inner(item) for item in value]
        case "map":
            return {key: inner(value[key]) for key in value}
        case "enum":
            return type_.symbols[value].wire
        case "timestamp":
            return value.ToMilliseconds() if type_.unit == "ms" else value.ToMicroseconds()
    return value


@pytest.mark.parametrize("library_id", of_format("protobuf"))
def test_python_reads_the_protobuf_back(library_id, tmp_path):
    root, payload, program, outputs = ordinary_output(library_id)
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I.", "--include_imports"]
    subprocess.run(
        [*protoc, f"--descriptor_set_out={tmp_path / 'set'}", "dataset.proto"],
        cwd=program.folder / "formats",
        check=True,
    )
    files = descriptor_pb2.FileDescriptorSet.FromString((tmp_path / "set").read_bytes()).file
    message = message_factory.GetMessages(files)[f"dataset.pb.{root.name}"]
    assert_same(payload, [from_protobuf(root, message.FromString(data)) for data in outputs])
