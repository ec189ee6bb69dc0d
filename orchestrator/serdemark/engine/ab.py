"""Sample a base and a change in turns, until a slowdown beyond a limit is shown or ruled out."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from serdemark.builder import catalogue, overrides
from serdemark.data import dataset
from serdemark.engine.local import LocalExecutor
from serdemark.engine.plan import Libraries, Plan, combinations, load_datasets
from serdemark.progress import Log, OnProgress, log_to
from serdemark.records.events import Event, Process
from serdemark.records.manifest import Manifest, Profile
from serdemark.results import regression
from serdemark.results.reader import Run
from serdemark.results.regression import BASE, CHANGE, LOOKS, Regression
from serdemark.results.summary import summarize
from serdemark.results.writer import RunWriter, new_folder, require_unused
from serdemark.runner import host
from serdemark.runner.schedule import Task, round_tasks
from serdemark.spec import RunSpec

_PROFILE = Profile(
    name="ab",
    rounds=LOOKS[0],
    extra_rounds=0,
    samples_per_process=100,
    seconds_per_process=1.0,
    cold_rounds=0,
)


def sides(spec: RunSpec, library_id: str, base: str, change: str) -> Libraries:
    """Resolve the two sides, each a version or a checkout, in the spec's workers."""
    workers = catalogue.discover(spec.workers)
    targets = {BASE: base, CHANGE: change}
    return [overrides.resolve(workers, library_id, targets[label], label) for label in targets]


def measure(
    spec: RunSpec, libraries: Libraries, limit: float, out: Path | None, on_progress: OnProgress
) -> Regression:
    """Measure `libraries`, the base and the change. `limit` 0.1 tolerates 10% slower."""
    require_unused(out)
    plan = _plan(spec, libraries, log_to(on_progress))
    with RunWriter(new_folder(out)) as writer:

        def until_decided(manifest: Manifest, events: Sequence[Event]) -> list[Task]:
            """Schedule the rounds up to the next look, unless the last look was decisive."""
            benchmarks = range(len(manifest.plan))
            rounds = (event.round for event in events if isinstance(event, Process))
            last_round = max(rounds, default=0)
            look, *later_looks = (count for count in LOOKS if count > last_round)
            if tasks := round_tasks("base", range(look), benchmarks, events):
                return tasks
            results = summarize(Run(writer.folder, manifest, list(events)))
            if later_looks and regression.judge(results, limit).needs_more_rounds:
                return round_tasks("base", range(later_looks[0]), benchmarks, events)
            return []

        run = LocalExecutor(on_progress, until_decided).execute(plan, writer)
    return regression.judge(summarize(run), limit)


def _plan(spec: RunSpec, libraries: Libraries, log: Log) -> Plan:
    host.cpus_by_preference(spec.cpu)
    catalogue.select([worker for worker, _ in libraries], spec)
    datasets = load_datasets(spec, log) or [dataset.find("person")]
    candidates = combinations(libraries, datasets, spec, spec.gc_mode)
    benchmarks = {benchmark.id: benchmark for benchmark in candidates}
    return Plan(replace(spec, interop=False), [*benchmarks.values()], _PROFILE)
