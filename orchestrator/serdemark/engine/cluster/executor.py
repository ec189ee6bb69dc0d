"""Execute a plan on a cluster: select its kinds of machine, and keep each of them busy."""

import hashlib
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from serdemark.engine.cluster import run_files
from serdemark.engine.cluster.connection import Cluster, TaskFuture, machine_kind
from serdemark.engine.cluster.part import Part
from serdemark.engine.cluster.tasks import ClusterTask, TaskResult
from serdemark.engine.plan import Plan
from serdemark.errors import ClusterError, UserError
from serdemark.progress import OnProgress, Progress, log_to
from serdemark.results import reader
from serdemark.results.reader import Run, open_run
from serdemark.results.writer import RunWriter, part_folder
from serdemark.spec import RunSpec


class _Submission(NamedTuple):
    kind: str
    task: ClusterTask
    start: float


class ClusterExecutor:
    """Executes a plan on the workers of a Dask scheduler."""

    def __init__(self, cluster: Cluster, on_progress: OnProgress) -> None:
        self._cluster = cluster
        self._on_progress = on_progress
        self._log = log_to(on_progress)
        self._start = time.monotonic()

    def execute(self, plan: Plan, writer: RunWriter) -> Run:
        unfinished = reader.read_unfinished(writer.folder)
        assert unfinished, "a run's spec is saved before it is executed"
        spec, archive = run_files.pack(plan.spec, Path(unfinished.folder))
        run_name = hashlib.sha256(bytes(writer.folder.resolve())).hexdigest()[:12]
        with self._cluster.prepared(run_name, archive), ExitStack() as part_writers:
            parts = dict(self._unfinished_parts(spec, plan, writer, part_writers))
            self._dispatch(spec, parts)
            for part in parts.values():
                part.finish(time.monotonic() - self._start)
        writer.finish()
        return open_run(next(iter(reader.parts_of(writer.folder)), writer.folder))

    def _unfinished_parts(
        self, spec: RunSpec, plan: Plan, root: RunWriter, part_writers: ExitStack
    ) -> Iterator[tuple[str, Part]]:
        """Yield each kind of machine that has work left, with its part of the run."""
        is_started = (root.folder / reader.MANIFEST).exists()
        runs = map(open_run, [root.folder] if is_started else reader.parts_of(root.folder))
        saved_runs = {machine_kind(run.manifest.machine): run for run in runs}
        for kind in self._select_kinds(saved_runs, spec.each_machine):
            description = _result(self._cluster.submit(kind, spec, 0, ClusterTask("", "manifest")))
            writer = root
            if spec.each_machine:
                number = len(reader.parts_of(root.folder)) + 1
                machine = description.manifest.machine
                run = saved_runs.get(kind)
                folder = run.folder if run else part_folder(root.folder, number, machine)
                writer = part_writers.enter_context(RunWriter(folder))
            yield kind, Part(writer, description, plan)

    def _select_kinds(self, saved_runs: Mapping[str, Run], each_machine: bool) -> list[str]:
        """Return every kind of machine, or only the most common. Kinds are never pooled."""
        worker_counts = self._cluster.worker_counts()
        unfinished = [kind for kind, run in saved_runs.items() if not run.is_complete]
        for kind in (kind for kind in unfinished if kind not in worker_counts):
            model = saved_runs[kind].manifest.machine.cpu_model
            raise UserError(f"the cluster has no machine like this run's ({model}). Add one.")
        available = sorted(worker_counts)
        if each_machine:
            return [*unfinished, *(kind for kind in available if kind not in saved_runs)]
        [kind] = unfinished or [max(available, key=worker_counts.__getitem__)]
        if idle := worker_counts.total() - worker_counts[kind]:
            self._log(
                f"Machines of another kind stay idle: {idle} of the {worker_counts.total()}. "
                "--each-machine measures everything on every kind."
            )
        return [kind]

    def _dispatch(self, spec: RunSpec, parts: Mapping[str, Part]) -> None:
        """Submit a task only when a machine is free, so that it reflects all earlier results."""
        running: dict[TaskFuture, _Submission] = {}
        pending = {kind: part.pending_tasks() for kind, part in parts.items()}
        durations: list[float] = []
        reported_absent: set[str] = set()
        while any(pending.values()):
            worker_counts = self._cluster.worker_counts()
            for kind, tasks in pending.items():
                running_names = [sent.task.name for sent in running.values() if sent.kind == kind]
                free_workers = max(0, max(1, worker_counts[kind]) - len(running_names))
                unsent = [task for task in tasks if task.name not in running_names]
                for task in unsent[:free_workers]:
                    future = self._cluster.submit(kind, spec, parts[kind].manifest.seed, task)
                    running[future] = _Submission(kind, task, time.monotonic())
            absent = {kind for kind, tasks in pending.items() if tasks and not worker_counts[kind]}
            for kind in absent - reported_absent:
                self._log(f"Waiting for a worker with {parts[kind].manifest.machine.cpu_model}.")
            reported_absent = absent
            for future in self._cluster.finished(running):
                kind, task, start = running.pop(future)
                result = _result(future)
                parts[kind].save(task, result, shared_host=self._cluster.is_shared(result.boot_id))
                pending[kind] = parts[kind].pending_tasks()
                durations.append(time.monotonic() - start)
                waves = max(len(pending[name]) / max(1, worker_counts[name]) for name in pending)
                self._on_progress(Progress(f"{task.name} is done", waves * fmean(durations)))


def _result(future: TaskFuture) -> TaskResult:
    try:
        return future.result()
    except ClusterError as error:
        raise ClusterError(f"a machine could not do its task: {error}") from error
