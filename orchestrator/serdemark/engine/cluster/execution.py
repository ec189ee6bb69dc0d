"""Carry out a run on a cluster: choose its kinds of machine, and keep each of them at work."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import ClassVar

from serdemark.engine.cluster import run_files
from serdemark.engine.cluster.connection import Sent, connected, kind_of
from serdemark.engine.cluster.part import Part
from serdemark.engine.cluster.tasks import Outcome, Task
from serdemark.engine.execution import Execution, Stages
from serdemark.engine.plan import Plan
from serdemark.errors import ClusterError, UserError
from serdemark.progress import Progress
from serdemark.results import reader
from serdemark.results.reader import Run, open_run
from serdemark.results.writer import RunWriter, part_folder
from serdemark.runner.schedule import Schedule
from serdemark.spec import RunSpec

_LOCAL_OPTIONS = ("cpu", "budget", "keep_bytes", "system_toolchains")


@dataclass
class ClusterExecution(Execution):
    """One sitting at a run on the workers of the scheduler at `address`."""

    address: str = ""
    is_on_cluster: ClassVar[bool] = True

    def run(self, spec: RunSpec, out: Path | None, resume: Path | None, trust: bool) -> Run:
        """With `--each-machine`, it returns the first of the runs within `folder`."""
        with connected(self.address) as self._cluster:
            self._cluster.require_same_version()
            return super().run(spec, out, resume, trust)

    def _check(self, spec: RunSpec) -> None:
        for name in _LOCAL_OPTIONS:
            if getattr(spec, name) is not getattr(RunSpec(), name):
                flag = f"--{name.replace('_', '-')}"
                raise UserError(f"{flag} holds for one machine only. Drop it, or drop --cluster.")

    def record(self, planned: Plan, writer: RunWriter, stages: Stages = Schedule.events) -> Run:
        unfinished = reader.unfinished(writer.folder)
        assert unfinished, "a run is remembered before it is recorded"
        spec, archive = run_files.pack(planned.spec, Path(unfinished.folder))
        name = hashlib.sha256(bytes(writer.folder.resolve())).hexdigest()[:12]
        with self._cluster.prepared(name, archive), ExitStack() as writing:
            parts = dict(self._parts(spec, planned, writer, writing))
            self._dispatch(spec, parts)
            for part in parts.values():
                part.finish(self._clock.seconds() - self._start)
        writer.finish()
        return open_run(next(iter(reader.parts_of(writer.folder)), writer.folder))

    def _parts(
        self, spec: RunSpec, planned: Plan, top: RunWriter, writing: ExitStack
    ) -> Iterator[tuple[str, Part]]:
        """Yield, by kind of machine, the parts that have not ended."""
        is_begun = (top.folder / reader.MANIFEST).exists()
        runs = map(open_run, [top.folder] if is_begun else reader.parts_of(top.folder))
        saved = {kind_of(own.manifest.machine): own for own in runs}
        for kind in self._kinds(saved, spec.each_machine):
            described = self._outcome(self._cluster.submit(kind, spec, 0, Task("", "manifest")))
            writer = top
            if spec.each_machine:
                number = len(reader.parts_of(top.folder)) + 1
                own = saved.get(kind)
                machine = described.manifest.machine
                folder = own.folder if own else part_folder(top.folder, number, machine)
                writer = writing.enter_context(RunWriter(folder))
            yield kind, Part(writer, described, planned)

    def _kinds(self, saved: Mapping[str, Run], each_machine: bool) -> list[str]:
        """One run never pools kinds. Unless all are asked for, it takes the most common one."""
        there = self._cluster.kinds()
        unended = [kind for kind, own in saved.items() if not own.is_complete]
        for kind in (kind for kind in unended if kind not in there):
            model = saved[kind].manifest.machine.cpu_model
            raise UserError(f"the cluster has no machine like this run's ({model}). Add one.")
        if each_machine:
            return [*unended, *(kind for kind in sorted(there) if kind not in saved)]
        [kind] = unended or [max(sorted(there), key=there.__getitem__)]
        if idle := there.total() - there[kind]:
            self._log(
                f"Machines of another kind stay idle: {idle} of the {there.total()}. "
                "--each-machine measures everything on every kind."
            )
        return [kind]

    def _dispatch(self, spec: RunSpec, parts: Mapping[str, Part]) -> None:
        """Send a task whenever a machine is free, so that it knows all that was found before."""
        running: dict[Sent, tuple[str, Task, float]] = {}
        lacking = {kind: part.lacking() for kind, part in parts.items()}
        durations: list[float] = []
        missed: set[str] = set()
        while any(lacking.values()):
            there = self._cluster.kinds()
            for kind, tasks in lacking.items():
                sent = [task.name for own, task, _ in running.values() if own == kind]
                unsent = [task for task in tasks if task.name not in sent]
                for task in unsent[: max(0, max(1, there[kind]) - len(sent))]:
                    future = self._cluster.submit(kind, spec, parts[kind].manifest.seed, task)
                    running[future] = kind, task, self._clock.seconds()
            gone = {kind for kind, tasks in lacking.items() if tasks and not there[kind]}
            for kind in gone - missed:
                self._log(f"Waiting for a worker with {parts[kind].manifest.machine.cpu_model}.")
            missed = gone
            for future in self._cluster.finished(running):
                kind, task, start = running.pop(future)
                outcome = self._outcome(future)
                parts[kind].save(
                    task, outcome, shared_host=self._cluster.is_shared(outcome.boot_id)
                )
                lacking[kind] = parts[kind].lacking()
                durations.append(self._clock.seconds() - start)
                turns = max(len(tasks) / max(1, there[own]) for own, tasks in lacking.items())
                self.on_progress(Progress(f"{task.name} is done", turns * fmean(durations)))

    @staticmethod
    def _outcome(future: Sent) -> Outcome:
        try:
            return future.result()
        except ClusterError as error:
            raise ClusterError(f"a machine could not do its task: {error}") from error
