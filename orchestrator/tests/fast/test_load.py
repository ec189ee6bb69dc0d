"""Measuring under load: the scheduler on the scripted machine, and costs worked by hand."""

import json
import os
from collections import Counter
from dataclasses import replace

import pytest

import saved
from commands import invoke
from scripted import Script
from serdemark.errors import UserError
from serdemark.iterables import of_type
from serdemark.records.events import LoadProcess
from serdemark.runner.client import WorkerError

ROUTE = ("--from", "go", "--to", "node", "--rate", "50000/s", "--codec", "none")


def loaded(results):
    plan = results.run.manifest.plan
    loads = of_type(results.run.events, LoadProcess)
    return Counter(plan[load.benchmark].id.library for load in loads)


def test_every_library_gets_three_fresh_processes(bench):
    bench.scripts = {"b": Script(200_000)}
    results = bench.run(profile="quick", threads=1, libraries=["a", "b"])
    assert loaded(results) == {"fake/a": 3, "fake/b": 3}
    [result] = next(row for row in results.rows if row.id.library == "fake/b").under_load
    assert (result.messages_per_second, result.cpu.value, result.scaling) == (5_000, 200_000, 1)


def test_decide_covers_only_what_it_recommends(bench):
    bench.scripts = {"b": Script(200_000)}
    assert loaded(bench.run(profile="decide", threads=1, libraries=["a", "b"])) == {"fake/a": 3}


def test_it_resumes_without_repeating_a_process(bench):
    def interrupt(request, process):
        if (request, process) == ("hello", 2):
            raise KeyboardInterrupt

    bench.scripts = {"a": Script(faults=interrupt)}
    with pytest.raises(KeyboardInterrupt):
        bench.run(profile="quick", threads=1, libraries="a")
    assert loaded(bench.resume()) == {"fake/a": 3}


def test_a_crash_under_load_has_a_reason_and_no_number(bench):
    bench.scripts = {
        "a": Script(faults=lambda _, process: WorkerError("crashed") if process == 2 else None)
    }
    row = bench.run(profile="quick", threads=1, libraries="a").rows[0]
    assert row.status == "ok"
    assert [(result.reason, result.cpu) for result in row.under_load] == [("crashed", None)]


@pytest.mark.parametrize(
    ("threads", "message"),
    [(len(os.sched_getaffinity(0)) + 1, "needs as many CPUs"), (0, "as in 4"), ("many", "as in 4")],
)
def test_an_impossible_number_of_threads_is_refused(bench, threads, message):
    with pytest.raises(UserError, match=message):
        bench.run(threads=threads)
    assert not bench.started


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return saved.write(tmp_path_factory.mktemp("load") / "run", saved.UNDER_LOAD)


def test_the_export_has_a_row_for_each_operation_and_number_of_threads(run):
    rows = json.loads(invoke("export", run, "--table", "load", "--library", "go/protobuf").stdout)
    keys = ("operation", "threads", "messages_per_second", "scaling", "cpu_ns_per_message")
    assert [[row[key] for key in keys] for row in rows[:2]] == [
        ["serialize", 1, 2e6, 1, 500],
        ["serialize", 4, 3e6, 1.5, 1500],
    ]
    assert len(rows) == 4 and rows[1]["interval_low_ns"] < 1500 < rows[1]["interval_high_ns"]


def test_the_cost_uses_the_load_only_where_both_sides_have_it(run):
    rows = json.loads(invoke("recommend", run, *ROUTE, "--format", "json").stdout)
    keys = ("cores", "cores_saved", "cost_threads", "peak_resident_bytes")
    costs = {row["format"]: [row[key] for key in keys] for row in rows}
    # JSON: 50,000 x 1.5 x (4,000 + 8,000) ns. Protobuf: 50,000 x (3 x 500 + 1.5 x 7,000) ns.
    assert costs["json"] == pytest.approx([0.9, 0, 4, 200e6])
    assert costs["protobuf"] == pytest.approx([0.6, 0.3, 4, 200e6])
    # On one thread, MessagePack takes 50,000 x 10,000 ns, and JSON 50,000 x 12,000 ns.
    assert costs["msgpack"] == pytest.approx([0.5, 0.1, None, None])


def test_the_memo_gives_the_basis_the_memory_and_poor_scaling(run):
    memo = invoke("recommend", run, *ROUTE, "--wire-format", "protobuf", "--format", "memo").stdout
    assert "CPU time under load" in memo and "200 MB on 4 CPUs" in memo
    text = invoke("recommend", run, *ROUTE).stdout
    assert "go/protobuf scales badly: on 4 threads, serialize is 1.5 times" in text
    assert text.count("scales badly") == 1


def test_the_memo_says_when_the_cpus_were_not_quiet(tmp_path):
    libraries = [replace(library, noisy=library.name == "go/json") for library in saved.UNDER_LOAD]
    memo = invoke("recommend", saved.write(tmp_path / "run", libraries), *ROUTE, "--format", "memo")
    assert "not quiet when go/json ran under load" in memo.stdout


def test_a_saving_on_one_thread_shows_its_cores_beside_a_row_under_load(run):
    text = invoke("recommend", run, *ROUTE).stdout
    assert text.count("(on one thread, ") == 1
    assert "(on one thread, 0.5 against 0.6 cores)" in text
