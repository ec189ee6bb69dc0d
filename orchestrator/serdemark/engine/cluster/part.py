"""The part of a cluster's run that one kind of machine measures. It is a complete run itself."""

from collections.abc import Iterator

from serdemark.engine import close_calls, describe, resume
from serdemark.engine.cluster.tasks import ClusterTask, TaskResult, split_by_scenario
from serdemark.engine.plan import Plan
from serdemark.records.events import (
    ColdCall,
    End,
    Event,
    LoadProcess,
    Origin,
    Problem,
    Process,
    Resume,
    TaskEnd,
)
from serdemark.records.interop import Interop
from serdemark.records.manifest import Manifest
from serdemark.results import reader
from serdemark.results.writer import RunWriter
from serdemark.runner import schedule


class Part:
    """Lists the pending tasks, and saves each task's result atomically.

    `description` is the result of a `manifest` task on a machine of this kind.
    """

    def __init__(self, writer: RunWriter, description: TaskResult, plan: Plan) -> None:
        self._writer = writer
        self._events: list[Event] = []
        self._untimed = [ClusterTask("interop", "interop")] if plan.spec.interop else []
        self._untimed += [ClusterTask("abilities", "abilities")] if plan.ability_benchmarks else []
        self.manifest = description.manifest
        self._scheduler = close_calls.scheduler_for(self.manifest, None)
        if (writer.folder / reader.MANIFEST).exists():
            self._reopen(description.manifest)
        else:
            writer.begin(self.manifest, description.sources)

    def pending_tasks(self) -> list[ClusterTask]:
        """Return the long untimed tasks first, so that none is left to run alone at the end."""
        finished = {event.task for event in self._events if isinstance(event, TaskEnd)}
        untimed = [task for task in self._untimed if task.name not in finished]
        # Which calls are close depends on who reads whom, so those tasks wait for the interop test.
        awaits_interop = any(task.work == "interop" for task in untimed)
        timed = (schedule.pending_tasks if awaits_interop else self._scheduler)(
            self.manifest, self._events
        )
        return [*untimed, *split_by_scenario(timed, self.manifest)]

    def save(self, task: ClusterTask, result: TaskResult, *, shared_host: bool) -> None:
        self._add_toolchains(result.manifest)
        if result.answers:
            self._writer.save(result.answers)
        if isinstance(result.answers, Interop):
            self._scheduler = close_calls.scheduler_for(self.manifest, result.answers)
        end = TaskEnd(task=task.name, shared_host=shared_host and bool(result.events))
        events = [*self._labelled_events(result), end]
        self._writer.append(*events)
        self._events += events

    def finish(self, seconds: float) -> None:
        self._writer.append(End(seconds=round(seconds, 1)))
        self._writer.finish()

    def _reopen(self, current: Manifest) -> None:
        """Discard the events of a partly saved task, whose round must be sampled together again."""
        run = reader.open_run(self._writer.folder)
        self.manifest = run.manifest
        resume.require_same(run.manifest, current)
        self._scheduler = close_calls.scheduler_for(run.manifest, run.interop)
        self._events = list(run.events)
        while self._events and not isinstance(self._events[-1], TaskEnd | Resume):
            self._events.pop()
        self._writer.truncate_events(len(self._events))
        self._writer.append(Resume(time=describe.now()))

    def _labelled_events(self, result: TaskResult) -> Iterator[Event]:
        """Give a task's events their origin, and group numbers that no other task has."""
        origin = result.origin
        known_origins = {event.name for event in self._events if isinstance(event, Origin)}
        if result.events and origin.name not in known_origins:
            yield origin
        dropped = schedule.dropped_benchmarks(self._events)
        groups = (event.group or 0 for event in self._events if isinstance(event, Process))
        first_group = max(groups, default=-1) + 1
        for event in result.events:
            if isinstance(event, Process):
                update = {"origin": origin.name, "group": first_group + (event.group or 0)}
                yield event.model_copy(update=update)
            elif isinstance(event, ColdCall | LoadProcess):
                yield event.model_copy(update={"origin": origin.name})
            elif isinstance(event, Problem) and event.benchmark not in dropped:
                yield event

    def _add_toolchains(self, task_manifest: Manifest) -> None:
        """Record a toolchain's packages, which are known only once a machine has installed it."""
        workers = {
            language: worker.with_toolchain_of(task_manifest.workers[language])
            for language, worker in self.manifest.workers.items()
        }
        if workers != self.manifest.workers:
            self.manifest = self.manifest.model_copy(update={"workers": workers})
            self._writer.write_manifest(self.manifest)
