"""Which tasks a cluster's run lacks, and what travels with them."""

from dataclasses import replace

import harness
import saved
from saved import Library
from serdemark import noise
from serdemark.engine.cluster import run_files
from serdemark.engine.cluster.tasks import Timing
from serdemark.engine.plan import load_datasets
from serdemark.records.events import Problem, Process, TaskEnd
from serdemark.results.reader import open_run
from serdemark.results.summary import summarize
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
    timing, rounds = Timing(run.manifest), run.manifest.profile.rounds
    events = [Problem(benchmark=3, status="failed", reason="")]

    def take():
        tasks = timing.lacking(events)
        events.extend(TaskEnd(task=task.name) for task in tasks)
        return [(task.kind, task.round, task.benchmarks) for task in tasks]

    first = [("round", number, own) for number in range(rounds) for own in ((0, 1), (2,))]
    assert take() == [*first, ("cold", 0, (0, 1)), ("cold", 0, (2,))]
    events += processes(run)
    last = rounds + run.manifest.profile.extra_rounds
    assert [own for own in take() if own[2] != (2,)] == [
        ("round", n, (1,)) for n in range(rounds, last)
    ]
    assert take() == [("round", last, (2,))]
    assert take() == []


def test_each_machine_is_judged_against_its_own_noise_floor(tmp_path):
    fast, slow = (
        open_run(saved.write(tmp_path / str(floor), [Library("go/json")], floor=floor))
        for floor in (100, 150)
    )
    later = [own.model_copy(update={"round": 5 + own.round}) for own in processes(slow)]

    def counted(origin):
        events = [*fast.events, *(own.model_copy(update={"origin": origin}) for own in later)]
        return summarize(replace(fast, events=events)).rows[0].processes

    assert (counted(""), counted("another")) == (5, 10)
    assert noise.normalized(fast.events) == fast.events


def test_a_proto_and_its_messages_read_the_same_after_their_journey(tmp_path):
    examples = harness.ROOT / "examples"
    spec = RunSpec.parse({"data": "orders.jsonl", "schema": "order.proto", "datasets": "person"})
    packed_spec, archive = run_files.pack(spec, examples)
    run_files.unpack(archive, tmp_path)
    there = run_files.below(tmp_path, packed_spec)

    assert there.data[0].is_relative_to(tmp_path) and there.datasets == ("person",)
    here, far = ([own.digest for own in load_datasets(s, print)] for s in (packed_spec, there))
    assert here == far
    assert {p.name for p in tmp_path.rglob("*.*") if p.is_file()} == {"orders.jsonl", "order.proto"}
