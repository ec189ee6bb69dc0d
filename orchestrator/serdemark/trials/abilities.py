"""Try what each library can do. docs/interop.md defines the trials."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import get_args

from serdemark.datasets.dataset import Payload
from serdemark.measure.channel import Limits
from serdemark.measure.plan import Job
from serdemark.model import Abilities, Ability, Trial
from serdemark.trials import fixtures, specimens
from serdemark.trials.examinee import Examinee, Finding, NotTriedError, fitted
from serdemark.trials.runner import in_parallel
from serdemark.workers import generate
from serdemark.workers.manifest import Worker
from serdemark.workers.prepare import Built, Order

_PADDING_BYTES = 8


class Examination:
    """`orders` are the builds that `run` needs. A library is tried on one runtime."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._jobs: dict[str, Job] = {}
        for job in jobs:
            self._jobs.setdefault(job.planned.subject.library, job)
        change = {"no_default_constructor": True}
        variants = {id(job.worker): job.worker.model_copy(update=change) for job in jobs}
        self._orders = {
            name: list(_orders(job, variants[id(job.worker)])) for name, job in self._jobs.items()
        }
        self.orders = [order for orders in self._orders.values() for order in orders]

    def run(
        self, built: Sequence[Built], limits: Limits, announce: Callable[[str], None]
    ) -> Abilities:
        programs = dict(zip(map(id, self.orders), built, strict=True))

        def examine(name: str) -> list[Trial]:
            announce(f"trying the abilities of {name}")
            job = self._jobs[name]
            builds = {repr(order.schema): programs[id(order)] for order in self._orders[name]}
            with ExitStack() as running:
                trials = _Trials(job.worker, Examinee(job.library, builds, limits, running))
                found = {ability: trials.find(ability) for ability in get_args(Ability)}
            return [Trial(library=name, ability=key, **own._asdict()) for key, own in found.items()]

        return Abilities(trials=[each for own in in_parallel(examine, self._jobs) for each in own])


def _orders(job: Job, without_constructors: Worker) -> Iterator[Order]:
    worker, library = job.worker, job.library
    runtime = job.runtime if job.runtime in worker.runtimes_of(library) else None
    runtime = runtime or worker.runtimes_of(library)[0]
    payloads = [fitted(p, library) for p in (specimens.PLAIN, specimens.ADDED, specimens.REMOVED)]
    payloads += [fitted(specimens.PLAIN, library, c.feature) for c in specimens.CARRIED.values()]
    for schema in {repr(payload.schema): payload.schema for payload in payloads}.values():
        yield Order(worker, library, runtime, schema, library.obstacle(payloads[0].schema))
    if set(worker.fixtures) - {"null-root"}:
        linked, constructed = specimens.LINKED.schema, specimens.CONSTRUCTED.schema
        for own, schema in ((worker, linked), (without_constructors, constructed)):
            yield Order(own, library, runtime, schema, library.obstacle(schema))


class _Trials:
    def __init__(self, worker: Worker, examinee: Examinee) -> None:
        self._worker = worker
        self._examinee = examinee
        self._library = examinee.library

    def find(self, ability: Ability) -> Finding:
        try:
            if ability in fixtures.ABILITIES:
                if ability not in self._worker.fixtures:
                    raise NotTriedError(f"the {self._worker.title} worker has no fixture for it")
                return fixtures.attempt(self._examinee, ability)
            if ability in specimens.EVOLUTIONS:
                return self._evolve(*map(self._fitted, specimens.EVOLUTIONS[ability]))
            return self._carry(ability) if ability in specimens.CARRIED else self._truncate()
        except NotTriedError as error:
            return Finding("not tried", str(error))

    def _fitted(self, payload: Payload, kept: str = "") -> Payload:
        return fitted(payload, self._library, kept)

    @cached_property
    def _carried_together(self) -> dict[Ability, bool]:
        """Most libraries carry most values, so those share a process. Many throw on a NaN."""
        usual = {
            ability: self._fitted(own.payload)
            for ability, own in specimens.CARRIED.items()
            if ability != "nan-infinity" and own.feature not in self._library.cannot
        }
        return dict(zip(usual, self._examinee.carries_all([*usual.values()]), strict=True))

    def _carry(self, ability: Ability) -> Finding:
        self._examinee.proved(self._fitted(specimens.PLAIN))
        if self._carried_together.get(ability):
            return Finding("yes")
        return self._examinee.round_trip(self._fitted(*specimens.CARRIED[ability]))

    def _evolve(self, written: Payload, own: Payload, expected: Payload) -> Finding:
        """Avro's readers are meant to be given the writer's schema, so that is tried too."""
        _, data = self._examinee.proved(written)
        reader, _ = self._examinee.proved(own)
        found = Finding.of(reader.read(data, expected))
        if found.answer != "yes" and self._library.format == "avro":
            schema = json.dumps(generate.view(self._worker, written.schema).avro())
            with self._examinee.runner(expected, SERDEMARK_WRITER_SCHEMA=schema) as told:
                found = Finding.of(told.read(data, expected))
            if found.answer == "yes":
                return Finding("yes", "only when it is given the writer's schema")
        return found

    def _truncate(self) -> Finding:
        """Cut the data after every byte. Only the loss of padding may go unnoticed."""
        plain = self._fitted(specimens.PLAIN)
        runner, data = self._examinee.proved(plain)
        size, example = len(data) // 2, ""
        for kept in range(1, size):
            reading = runner.read(data[: 1 + 2 * kept], plain)
            where = f"cut to {kept} of {size} bytes"
            if reading.threw:
                example = f"{where}, it {reading.detail}" if kept <= size / 2 else example
            elif reading.outcome == "refused":
                return Finding("no", f"{where}, it {reading.detail}")
            elif reading.outcome == "changed":
                return Finding("silent", f"{where}, {reading.detail}")
            elif kept < size - _PADDING_BYTES:
                return Finding("silent", f"{where}, it read past the end of its input")
        return Finding("yes", example)
