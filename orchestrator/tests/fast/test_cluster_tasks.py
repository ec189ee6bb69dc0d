"""The pending tasks of a cluster's run, and the files that are sent with them."""

from dataclasses import replace

import harness
import saved
from saved import Library
from serdemark import noise
from serdemark.engine.cluster import run_files
from serdemark.engine.cluster.tasks import split_by_scenario
from serdemark.engine.plan import load_datasets
from serdemark.records.events import ColdCall, Problem, Process
from serdemark.results.reader import open_run
from serdemark.results.summary import summarize
from serdemark.runner.schedule import pending_tasks
from serdemark.spec import RunSpec


def processes(run):
    return [event for event in run.events if isinstance(event, Process)]


def test_rounds_come_by_scenario_and_further_ones_only_where_they_are_needed(tmp_path):
    libraries = [
        Library("go/json"),
        Library("go/sonic", factors=(1, 1.5, 0.7, 1.3, 0.8)),
        Library("go/gob", scenario={"scale": 2}, noisy=True),
        Library("go/xml", scenario={"scale": 2}),
    ]
    run = open_run(saved.write(tmp_path / "run", libraries))
    profile = run.manifest.profile.model_copy(update={"extra_rounds": 2, "cold_rounds": 1})
    manifest = run.manifest.model_copy(update={"profile": profile})
    events = [Problem(benchmark=3, status="failed", reason="")]

    measured = {(process.benchmark, process.round): process for process in processes(run)}

    def events_of(task, index):
        if task.stage == "cold":
            call = {"benchmark": index, "ns": 1, "calibration": (100, 100)}
            return [ColdCall(operation=name, **call) for name in ("serialize", "deserialize")]
        return [measured[index, task.round % 5].model_copy(update={"round": task.round})]

    def finish_pending():
        tasks = list(split_by_scenario(pending_tasks(manifest, events), manifest))
        for task in tasks:
            for index in task.work.benchmarks:
                events.extend(events_of(task.work, index))
        return [(task.name, task.work.benchmarks) for task in tasks]

    assert finish_pending() == [
        (f"scenario {scenario}, {label}", benchmarks)
        for label in (*(f"round {number}" for number in range(1, 6)), "cold calls")
        for scenario, benchmarks in ((1, (0, 1)), (2, (2,)))
    ]
    assert finish_pending() == [("scenario 1, round 6", (1,)), ("scenario 1, round 7", (1,))]
    assert finish_pending() == [("scenario 2, round 8", (2,))]
    assert finish_pending() == []


def test_each_machine_is_judged_against_its_own_noise_floor(tmp_path):
    fast, slow = (
        open_run(saved.write(tmp_path / str(floor), [Library("go/json")], floor=floor))
        for floor in (100, 150)
    )
    later = [process.model_copy(update={"round": 5 + process.round}) for process in processes(slow)]

    def counted(origin):
        events = [
            *fast.events,
            *(process.model_copy(update={"origin": origin}) for process in later),
        ]
        return summarize(replace(fast, events=events)).rows[0].processes

    assert (counted(""), counted("another")) == (5, 10)
    assert noise.normalized(fast.events) == fast.events


def test_a_proto_and_its_messages_read_the_same_on_another_machine(tmp_path):
    examples = harness.ROOT / "examples"
    spec = RunSpec.parse({"data": "orders.jsonl", "schema": "order.proto", "datasets": "person"})
    packed_spec, archive = run_files.pack(spec, examples)
    run_files.unpack(archive, tmp_path)
    remote_spec = run_files.relocate(tmp_path, packed_spec)

    assert remote_spec.data[0].is_relative_to(tmp_path) and remote_spec.datasets == ("person",)
    local, remote = (
        [dataset.digest for dataset in load_datasets(run_spec, print)]
        for run_spec in (packed_spec, remote_spec)
    )
    assert local == remote
    assert {path.name for path in tmp_path.rglob("*.*") if path.is_file()} == {
        "orders.jsonl",
        "order.proto",
    }
