"""Sample a base and a change in turns, until a slowdown past a limit is shown or ruled out."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from serdemark.builder import catalogue, overrides
from serdemark.data import dataset
from serdemark.engine.execution import Execution
from serdemark.engine.plan import Libraries, Plan, combinations, load_datasets
from serdemark.progress import Log, OnProgress, log_to
from serdemark.records.events import Event
from serdemark.results import regression
from serdemark.results.reader import open_run
from serdemark.results.regression import BASE, CHANGE, LOOKS, Regression
from serdemark.results.summary import summarize
from serdemark.results.writer import RunWriter, check_free, new_folder
from serdemark.runner import host
from serdemark.runner.policy import PROFILES
from serdemark.runner.schedule import Schedule
from serdemark.spec import RunSpec

_PROFILE = PROFILES["default"].model_copy(
    update={
        "name": "ab",
        "rounds": LOOKS[0],
        "extra_rounds": 0,
        "cold_rounds": 0,
        "samples_per_process": 100,
    }
)


def sides(spec: RunSpec, library_id: str, base: str, change: str) -> Libraries:
    """Resolve the two sides, each a version or a checkout, in the spec's workers."""
    workers = catalogue.discover(spec.workers)
    targets = {BASE: base, CHANGE: change}
    return [overrides.resolve(workers, library_id, to, label) for label, to in targets.items()]


def measure(
    spec: RunSpec, libraries: Libraries, limit: float, out: Path | None, on_progress: OnProgress
) -> Regression:
    """`libraries` are the base and the change, which may be slower by the share `limit`."""
    check_free(out)
    planned = _plan(spec, libraries, log_to(on_progress))
    with RunWriter(new_folder(out)) as writer:

        def until_decided(schedule: Schedule) -> Iterator[Event]:
            for rounds in LOOKS:
                yield from schedule.rounds_up_to(rounds)
                if not regression.judge(
                    summarize(open_run(writer.folder)), limit
                ).needs_more_rounds:
                    return

        run = Execution(on_progress).record(planned, writer, until_decided)
    return regression.judge(summarize(run), limit)


def _plan(spec: RunSpec, libraries: Libraries, log: Log) -> Plan:
    host.cpus_by_merit(spec.cpu)
    catalogue.select([worker for worker, _ in libraries], spec)
    datasets = load_datasets(spec, log) or [dataset.find("person")]
    benchmarks = {own.id: own for own in combinations(libraries, datasets, spec, spec.gc_mode)}
    return Plan(replace(spec, interop=False), [*benchmarks.values()], _PROFILE)
