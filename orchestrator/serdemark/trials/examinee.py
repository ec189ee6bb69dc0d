"""One library under trial, with its builds for the specimens' schemas."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from serdemark.datasets.dataset import Payload
from serdemark.datasets.trimming import without
from serdemark.measure.channel import Limits, WorkerError
from serdemark.measure.party import Party
from serdemark.model import Answer
from serdemark.trials.runner import Reading, Runner
from serdemark.workers.build import NotBuilt
from serdemark.workers.manifest import Library
from serdemark.workers.prepare import Built

_ANSWERS: dict[str, Answer] = {"same": "yes", "changed": "silent", "refused": "no"}


class Finding(NamedTuple):
    answer: Answer
    detail: str = ""

    @classmethod
    def of(cls, reading: Reading) -> "Finding":
        return cls(_ANSWERS[reading.outcome], reading.detail)


class NotTriedError(Exception):
    """A trial could not be set up, so it says nothing about the ability."""


def fitted(payload: Payload, library: Library, kept: str = "") -> Payload:
    """Leave out what a library declares it cannot express, unless that is what is on trial."""
    return without(payload, library.cannot.keys() - {kept}) if library.cannot else payload


@dataclass(frozen=True)
class Examinee:
    """`builds` is by the `repr` of the schema. `running` ends the processes."""

    library: Library
    builds: Mapping[str, Built]
    limits: Limits
    running: ExitStack
    _proved: dict[str, tuple[Runner, str]] = field(default_factory=dict)

    def runner(self, payload: Payload, **env: str) -> Runner:
        program = self.builds[repr(payload.schema)]
        if isinstance(program, NotBuilt):
            raise NotTriedError(f"{program.status}: {program.reason}")
        party = Party(program, self.library, self.library.apis[0], self.limits, env)
        return Runner(party, payload)

    def round_trip(self, payload: Payload) -> Finding:
        """Try values in a process of their own."""
        with self.runner(payload) as runner:
            try:
                return Finding.of(runner.read(runner.write(), payload))
            except WorkerError as error:
                return Finding("no", str(error))

    def proved(self, plain: Payload) -> tuple[Runner, str]:
        """Return a process that has carried plain values, and what it wrote.

        Without that, a failure could not be put down to what a trial changes.
        """
        key = repr(plain)
        if key not in self._proved:
            runner = self.running.enter_context(self.runner(plain))
            try:
                data = runner.write()
                reading = runner.read(data, plain, control=True)
            except WorkerError as error:
                reading = Reading("refused", str(error))
            if reading.outcome != "same":
                raise NotTriedError(f"it cannot carry the plain values: {reading.detail}")
            self._proved[key] = runner, data
        return self._proved[key]

    def carries_all(self, payloads: list[Payload]) -> list[bool]:
        """Try several payloads of one schema in one process. A failure there is not an answer."""
        together = replace(payloads[0], values=tuple(each.values[0] for each in payloads))
        with self.runner(together) as runner:
            try:
                outputs = runner.write().split()
            except WorkerError:
                return [False] * len(payloads)
            pairs = zip(outputs, payloads, strict=True)
            return [runner.read(data, each).outcome == "same" for data, each in pairs]
