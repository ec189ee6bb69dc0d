"""The part of a cluster's run that one kind of machine measures. It is a run of its own."""

from collections.abc import Iterator

from serdemark.engine import describe, resume
from serdemark.engine.cluster.tasks import Outcome, Task, Timing
from serdemark.engine.plan import Plan
from serdemark.records.events import ColdCall, End, Event, Origin, Problem, Process, Resume, TaskEnd
from serdemark.records.manifest import Manifest
from serdemark.results import reader
from serdemark.results.writer import RunWriter


class Part:
    """Tells which tasks are left, and saves each outcome whole or not at all.

    `described` is the outcome of a task that made the manifest, on a machine of this kind.
    """

    def __init__(self, writer: RunWriter, described: Outcome, planned: Plan) -> None:
        self._writer = writer
        self._events: list[Event] = []
        self._untimed = [Task("interop", "interop")] if planned.spec.interop else []
        self._untimed += [Task("abilities", "abilities")] if planned.for_abilities else []
        self.manifest = described.manifest
        if (writer.folder / reader.MANIFEST).exists():
            self._reopen(described.manifest)
        else:
            writer.begin(self.manifest, described.sources)
        self._timing = Timing(self.manifest)

    def lacking(self) -> list[Task]:
        """The long tasks that are not timed come first, so that none is left to run alone."""
        untimed = (task for task in self._untimed if TaskEnd(task=task.name) not in self._events)
        return [*untimed, *self._timing.lacking(self._events)]

    def save(self, task: Task, outcome: Outcome, *, shared_host: bool) -> None:
        self._learn_toolchains(outcome.manifest)
        if outcome.answers:
            self._writer.save(outcome.answers)
        end = TaskEnd(task=task.name, shared_host=shared_host and bool(outcome.events))
        events = [*self._placed(outcome), end]
        self._writer.append(*events)
        self._events += events

    def finish(self, seconds: float) -> None:
        self._writer.append(End(seconds=round(seconds, 1)))
        self._writer.finish()

    def _reopen(self, now: Manifest) -> None:
        """Drop what stands after the last task's end. That round must be sampled together again."""
        saved = reader.open_run(self._writer.folder)
        self.manifest = saved.manifest
        resume.require_same(
            saved.manifest, now.model_copy(update={"machine": saved.manifest.machine})
        )
        ends = (at for at, own in enumerate(saved.events, 1) if isinstance(own, TaskEnd | Resume))
        self._events = saved.events[: max(ends, default=0)]
        self._writer.reopen(len(self._events))
        self._writer.append(Resume(at=describe.now()))

    def _placed(self, outcome: Outcome) -> Iterator[Event]:
        """Give a task's events their origin, and groups that no other task has."""
        origin = outcome.origin
        known = {own.name for own in self._events if isinstance(own, Origin)}
        if outcome.events and origin.name not in known:
            yield origin
        dropped = {own.benchmark for own in self._events if isinstance(own, Problem)}
        groups = (own.group or 0 for own in self._events if isinstance(own, Process))
        first_group = max(groups, default=-1) + 1
        for event in outcome.events:
            if isinstance(event, Process):
                update = {"origin": origin.name, "group": first_group + (event.group or 0)}
                yield event.model_copy(update=update)
            elif isinstance(event, ColdCall):
                yield event.model_copy(update={"origin": origin.name})
            elif isinstance(event, Problem) and event.benchmark not in dropped:
                yield event

    def _learn_toolchains(self, found: Manifest) -> None:
        """What came with a toolchain is known only once a machine has installed it."""
        workers = {
            language: own.with_toolchain_of(found.workers[language])
            for language, own in self.manifest.workers.items()
        }
        if workers != self.manifest.workers:
            self.manifest = self.manifest.model_copy(update={"workers": workers})
            self._writer.describe(self.manifest)
