"""Try what each library can do. docs/interop.md defines the abilities."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Self, get_args

from serdemark import parallel
from serdemark.builder import generate
from serdemark.builder.build import NotBuilt
from serdemark.builder.manifest import Library, Worker
from serdemark.builder.targets import Built, Target, build_targets
from serdemark.compat import ability_values as values
from serdemark.compat.restarting_worker import NotTriedError, Reading, RestartingWorker
from serdemark.data.dataset import Payload
from serdemark.data.trimming import without
from serdemark.data.wire_formats import wire_format
from serdemark.progress import Log
from serdemark.records.interop import Abilities, Ability, AbilityAnswer, Answer, Outcome
from serdemark.runner.benchmark import Benchmark, Launcher
from serdemark.runner.client import Limits
from serdemark.runner.protocol import Fixture

_PADDING_BYTES = 8
_ANSWERS: dict[Outcome, Answer] = {
    "same": "yes",
    "changed": "silent",
    "refused": "no",
    "not tried": "not tried",
}


class _Finding(NamedTuple):
    answer: Answer
    detail: str = ""

    @classmethod
    def of(cls, reading: Reading) -> Self:
        return cls(_ANSWERS[reading.outcome], reading.detail)


def try_abilities(
    benchmarks: Sequence[Benchmark], system_toolchains: bool, limits: Limits, log: Log
) -> tuple[Abilities, list[Built]]:
    """Build each library for the test values, and try it on one runtime. Returns the builds too."""
    firsts: dict[str, Benchmark] = {}
    for benchmark in benchmarks:
        firsts.setdefault(benchmark.id.library, benchmark)
    workers = {id(own.worker): own.worker for own in firsts.values()}
    change = {"no_default_constructor": True}
    variants = {key: worker.model_copy(update=change) for key, worker in workers.items()}
    targets = {name: list(_targets(own, variants[id(own.worker)])) for name, own in firsts.items()}
    every = [target for own in targets.values() for target in own]
    built = dict(zip(every, build_targets(every, system_toolchains, log), strict=True))

    def answers(name: str) -> list[AbilityAnswer]:
        log(f"trying the abilities of {name}")
        builds = {repr(target.schema): built[target] for target in targets[name]}
        with ExitStack() as running:
            tester = _Tester(firsts[name].worker, firsts[name].library, builds, limits, running)
            found = {ability: tester.find(ability) for ability in get_args(Ability)}
        return [AbilityAnswer(library=name, ability=k, **own._asdict()) for k, own in found.items()]

    found = parallel.map_in_threads(answers, firsts)
    return Abilities(answers=[answer for own in found for answer in own]), [*built.values()]


def _fitted(payload: Payload, library: Library, kept: str = "") -> Payload:
    """Leave out what a library declares it cannot express, unless that is what is being tried."""
    return without(payload, library.cannot.keys() - {kept}) if library.cannot else payload


def _targets(benchmark: Benchmark, without_constructors: Worker) -> Iterator[Target]:
    worker, library = benchmark.worker, benchmark.library
    runtimes = worker.runtimes_of(library)
    runtime = benchmark.id.runtime_name if benchmark.id.runtime_name in runtimes else runtimes[0]
    payloads = [_fitted(own, library) for own in (values.PLAIN, values.ADDED, values.REMOVED)]
    payloads += [_fitted(values.PLAIN, library, own.feature) for own in values.CARRIED.values()]
    reason = library.unsupported_reason(payloads[0].schema)
    for schema in {repr(payload.schema): payload.schema for payload in payloads}.values():
        yield Target(worker, library, runtime, schema, reason)
    if set(worker.fixtures) - {"null-root"}:
        linked, constructed = values.LINKED.schema, values.CONSTRUCTED.schema
        for own, schema in ((worker, linked), (without_constructors, constructed)):
            yield Target(own, library, runtime, schema, library.unsupported_reason(schema))


class _Tester:
    """Tries one library. `builds` is by the `repr` of a schema, and `running` ends its workers."""

    def __init__(
        self,
        worker: Worker,
        library: Library,
        builds: Mapping[str, Built],
        limits: Limits,
        running: ExitStack,
    ) -> None:
        self._worker, self._library = worker, library
        self._builds, self._limits, self._running = builds, limits, running
        self._plain = _fitted(values.PLAIN, library)
        self._verified: dict[str, tuple[RestartingWorker, str]] = {}

    def find(self, ability: Ability) -> _Finding:
        try:
            if ability in values.EVOLUTIONS:
                payloads = values.EVOLUTIONS[ability]
                return self._evolve(*(_fitted(own, self._library) for own in payloads))
            if ability in values.CARRIED:
                return self._carry(ability)
            return self._truncate() if ability == "truncation" else self._fixture(ability)
        except NotTriedError as error:
            return _Finding("not tried", str(error))

    def _start(self, payload: Payload, **env: str) -> RestartingWorker:
        program = self._builds[repr(payload.schema)]
        if isinstance(program, NotBuilt):
            raise NotTriedError(f"{program.status}: {program.reason}")
        launcher = Launcher(program, self._library, self._library.apis[0], self._limits, env)
        return RestartingWorker(launcher, payload)

    def _round_trip(self, payload: Payload) -> _Finding:
        with self._start(payload) as worker:
            return _Finding.of(worker.round_trip()[1])

    def _verify(self, plain: Payload) -> tuple[RestartingWorker, str]:
        """Return a worker that has carried plain values, and what it wrote.

        Without that, a failure could not be put down to the one thing that a test value changes.
        """
        key = repr(plain)
        if key not in self._verified:
            worker = self._running.enter_context(self._start(plain))
            data, reading = worker.round_trip()
            if reading.outcome == "not tried":
                raise NotTriedError(reading.detail)
            if reading.outcome != "same":
                raise NotTriedError(f"it cannot carry the plain values: {reading.detail}")
            self._verified[key] = worker, data
        return self._verified[key]

    @cached_property
    def _carried_together(self) -> set[Ability]:
        """Most libraries carry most values, so those share a process. Many throw on a NaN."""
        usual = {
            ability: _fitted(own.payload, self._library)
            for ability, own in values.CARRIED.items()
            if ability != "nan-infinity" and own.feature not in self._library.cannot
        }
        together = replace(self._plain, values=tuple(own.values[0] for own in usual.values()))
        with self._start(together) as worker:
            outputs = worker.write()
            if isinstance(outputs, Reading):
                return set()
            pairs = zip(usual, outputs.split(), strict=True)
            return {
                name for name, data in pairs if worker.read(data, usual[name]).outcome == "same"
            }

    def _carry(self, ability: Ability) -> _Finding:
        self._verify(self._plain)
        if ability in self._carried_together:
            return _Finding("yes")
        payload, feature = values.CARRIED[ability]
        return self._round_trip(_fitted(payload, self._library, feature))

    def _evolve(self, written: Payload, own: Payload, expected: Payload) -> _Finding:
        """Avro's readers are meant to be given the writer's schema, so that is tried too."""
        _, data = self._verify(written)
        reader, _ = self._verify(own)
        found = _Finding.of(reader.read(data, expected))
        if found.answer != "yes" and wire_format(self._library.format).needs_writer_schema:
            schema = json.dumps(generate.view(self._worker, written.schema).avro())
            with self._start(expected, SERDEMARK_WRITER_SCHEMA=schema) as told:
                found = _Finding.of(told.read(data, expected))
            if found.answer == "yes":
                return _Finding("yes", "only when it is given the writer's schema")
        return found

    def _truncate(self) -> _Finding:
        """Cut the data after every byte. Only the loss of padding may go unnoticed."""
        worker, data = self._verify(self._plain)
        size, example = len(data) // 2, ""
        for kept in range(1, size):
            reading = worker.read(data[: 1 + 2 * kept], self._plain)
            where = f"cut to {kept} of {size} bytes"
            if reading.threw:
                example = f"{where}, it {reading.detail}" if kept <= size / 2 else example
            elif reading.outcome == "not tried":
                return _Finding.of(reading)
            elif reading.outcome == "refused":
                return _Finding("no", f"{where}, it {reading.detail}")
            elif reading.outcome == "changed":
                return _Finding("silent", f"{where}, {reading.detail}")
            elif kept < size - _PADDING_BYTES:
                return _Finding("silent", f"{where}, it read past the end of its input")
        return _Finding("yes", example)

    def _fixture(self, ability: Ability) -> _Finding:
        """Try what no dataset can express. A worker's manifest names the fixtures that it has."""
        if ability not in self._worker.fixtures:
            raise NotTriedError(f"the {self._worker.title} worker has no fixture for it")
        if ability == "null-root":
            self._verify(self._plain)
            return self._round_trip(_fitted(values.NULL_ROOT, self._library))
        worker, data = self._verify(values.LINKED)
        if ability == "no-default-constructor":
            found = self._round_trip(values.CONSTRUCTED)
            if found.answer == "yes" and "from_plain" in self._library.operations:
                return _Finding("yes", "the copy from its own classes calls the constructor")
            return found
        seen = worker.attempt(lambda client: client.ask(Fixture, "fixture", name=ability))
        if isinstance(seen, Reading):
            return _Finding.of(seen)
        if seen.before is None:
            return self._without_untyped_call(data)
        if seen.before == seen.after:
            return _Finding("yes")
        return _Finding("silent", f"gave {seen.before}, got back {seen.after}")

    def _without_untyped_call(self, linked: str) -> _Finding:
        """No reader can tell two classes apart where their bytes are the same."""
        with self._start(values.CONSTRUCTED) as worker:
            if worker.write() == linked:
                return _Finding("no", "two classes with the same fields give the same bytes")
        raise NotTriedError("its adapter has no call that reads without a type")
