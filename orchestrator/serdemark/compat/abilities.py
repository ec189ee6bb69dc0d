"""Test each library's abilities, which docs/interop.md defines."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self, get_args

from serdemark import parallel
from serdemark.builder import generate
from serdemark.builder.build import BuildFailure
from serdemark.builder.manifest import Library, Worker
from serdemark.builder.targets import BuildResult, Target, build_targets
from serdemark.compat import ability_values as values
from serdemark.compat.restarting_worker import NotTriedError, ReadResult, RestartingWorker
from serdemark.data.dataset import Payload
from serdemark.data.trimming import without_features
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


class _Result(NamedTuple):
    answer: Answer
    detail: str = ""

    @classmethod
    def of(cls, read_result: ReadResult) -> Self:
        return cls(_ANSWERS[read_result.outcome], read_result.detail)


def check_abilities(
    benchmarks: Sequence[Benchmark], system_toolchains: bool, limits: Limits, log: Log
) -> tuple[Abilities, list[BuildResult]]:
    """Test each library's abilities on one runtime. Return the answers and the builds."""
    by_library: dict[str, Benchmark] = {}
    targets: dict[str, list[Target]] = {}
    variants: dict[int, Worker] = {}
    for benchmark in benchmarks:
        if by_library.setdefault(benchmark.id.library, benchmark) is benchmark:
            variant = benchmark.worker.model_copy(update={"no_default_constructor": True})
            variant = variants.setdefault(id(benchmark.worker), variant)
            targets[benchmark.id.library] = list(_targets(benchmark, variant))
    all_targets = list(chain.from_iterable(targets.values()))
    built = dict(zip(all_targets, build_targets(all_targets, system_toolchains, log), strict=True))

    def answers(name: str) -> list[AbilityAnswer]:
        log(f"trying the abilities of {name}")
        builds = {repr(target.schema): built[target] for target in targets[name]}
        with ExitStack() as stack:
            tester = _AbilityTester(by_library[name], builds, limits, stack)
            return [
                AbilityAnswer(library=name, ability=ability, **tester.test(ability)._asdict())
                for ability in get_args(Ability)
            ]

    all_answers = chain.from_iterable(parallel.map_in_threads(answers, by_library))
    return Abilities(answers=list(all_answers)), [*built.values()]


def _trim(payload: Payload, library: Library, under_test: str = "") -> Payload:
    """Remove the features that a library declares unsupported, except the one under test."""
    if not library.cannot:
        return payload
    return without_features(payload, library.cannot.keys() - {under_test})


def _targets(benchmark: Benchmark, without_constructors: Worker) -> Iterator[Target]:
    worker, library = benchmark.worker, benchmark.library
    runtimes = worker.runtimes_of(library)
    runtime = benchmark.id.runtime_name if benchmark.id.runtime_name in runtimes else runtimes[0]
    payloads = [_trim(payload, library) for payload in (values.PLAIN, values.ADDED, values.REMOVED)]
    payloads += [_trim(values.PLAIN, library, test.feature) for test in values.VALUE_TESTS.values()]
    reason = library.unsupported_reason(payloads[0].schema)
    for schema in {repr(payload.schema): payload.schema for payload in payloads}.values():
        yield Target(worker, library, runtime, schema, reason)
    if set(worker.fixtures) - {"null-root"}:
        linked, constructed = values.LINKED.schema, values.CONSTRUCTED.schema
        for variant, schema in ((worker, linked), (without_constructors, constructed)):
            yield Target(variant, library, runtime, schema, library.unsupported_reason(schema))


class _AbilityTester:
    """Tests one library. `builds` is keyed by schema `repr`, and `stack` stops the workers."""

    def __init__(
        self,
        benchmark: Benchmark,
        builds: Mapping[str, BuildResult],
        limits: Limits,
        stack: ExitStack,
    ) -> None:
        self._worker, self._library = benchmark.worker, benchmark.library
        self._builds, self._limits, self._stack = builds, limits, stack
        self._plain = _trim(values.PLAIN, self._library)
        self._verified: dict[str, tuple[RestartingWorker, str]] = {}

    def test(self, ability: Ability) -> _Result:
        try:
            if ability in values.EVOLUTION_TESTS:
                payloads = values.EVOLUTION_TESTS[ability]
                return self._evolution(*(_trim(payload, self._library) for payload in payloads))
            if ability in values.VALUE_TESTS:
                return self._value(ability)
            return self._truncation() if ability == "truncation" else self._fixture(ability)
        except NotTriedError as error:
            return _Result("not tried", str(error))

    def _start(self, payload: Payload, **env: str) -> RestartingWorker:
        program = self._builds[repr(payload.schema)]
        if isinstance(program, BuildFailure):
            raise NotTriedError(f"{program.status}: {program.reason}")
        launcher = Launcher(program, self._library, self._library.apis[0], self._limits, env)
        return RestartingWorker(launcher, payload)

    def _round_trip(self, payload: Payload) -> _Result:
        with self._start(payload) as worker:
            return _Result.of(worker.round_trip()[1])

    def _verify(self, plain: Payload) -> tuple[RestartingWorker, str]:
        """Return a worker that has round-tripped the plain values, and its output.

        This control shows that a failure is due to the one thing that a test changes.
        """
        key = repr(plain)
        if key not in self._verified:
            worker = self._stack.enter_context(self._start(plain))
            data, read_result = worker.round_trip()
            if read_result.outcome == "not tried":
                raise NotTriedError(read_result.detail)
            if read_result.outcome != "same":
                raise NotTriedError(f"it cannot carry the plain values: {read_result.detail}")
            self._verified[key] = worker, data
        return self._verified[key]

    @cached_property
    def _passed_in_one_process(self) -> set[Ability]:
        """The value tests that pass in a shared process. NaN is excluded, as it often throws."""
        payloads = {
            ability: _trim(test.payload, self._library)
            for ability, test in values.VALUE_TESTS.items()
            if ability != "nan-infinity" and test.feature not in self._library.cannot
        }
        combined_values = tuple(payload.values[0] for payload in payloads.values())
        with self._start(replace(self._plain, values=combined_values)) as worker:
            outputs = worker.write()
            if isinstance(outputs, ReadResult):
                return set()
            pairs = zip(payloads, outputs.split(), strict=True)
            outcomes = ((name, worker.read(data, payloads[name]).outcome) for name, data in pairs)
            return {name for name, outcome in outcomes if outcome == "same"}

    def _value(self, ability: Ability) -> _Result:
        self._verify(self._plain)
        if ability in self._passed_in_one_process:
            return _Result("yes")
        payload, feature = values.VALUE_TESTS[ability]
        return self._round_trip(_trim(payload, self._library, feature))

    def _evolution(self, written: Payload, native: Payload, expected: Payload) -> _Result:
        """Read another version's data, retrying with the writer's schema if the format uses it."""
        _, data = self._verify(written)
        reader, _ = self._verify(native)
        result = _Result.of(reader.read(data, expected))
        if result.answer != "yes" and wire_format(self._library.format).needs_writer_schema:
            schema = json.dumps(generate.view(self._worker, written.schema).avro())
            with self._start(expected, SERDEMARK_WRITER_SCHEMA=schema) as informed_reader:
                result = _Result.of(informed_reader.read(data, expected))
            if result.answer == "yes":
                return _Result("yes", "only when it is given the writer's schema")
        return result

    def _truncation(self) -> _Result:
        """Truncate the data at every length. Only the loss of padding may go undetected."""
        worker, data = self._verify(self._plain)
        size, example = len(data) // 2, ""
        for length in range(1, size):
            read_result = worker.read(data[: 1 + 2 * length], self._plain)
            prefix = f"truncated to {length} of {size} bytes"
            if read_result.outcome == "not tried":
                return _Result.of(read_result)
            if read_result.threw:
                example = f"{prefix}, it {read_result.detail}" if length <= size / 2 else example
            elif read_result.outcome == "refused":
                return _Result("no", f"{prefix}, it {read_result.detail}")
            elif read_result.outcome == "changed":
                return _Result("silent", f"{prefix}, {read_result.detail}")
            elif length < size - _PADDING_BYTES:
                return _Result("silent", f"{prefix}, it read past the end of its input")
        return _Result("yes", example)

    def _fixture(self, ability: Ability) -> _Result:
        """Test what no dataset can express, with a fixture that the worker's manifest lists."""
        if ability not in self._worker.fixtures:
            raise NotTriedError(f"the {self._worker.title} worker has no fixture for it")
        if ability == "null-root":
            self._verify(self._plain)
            return self._round_trip(_trim(values.NULL_ROOT, self._library))
        worker, data = self._verify(values.LINKED)
        if ability == "no-default-constructor":
            result = self._round_trip(values.CONSTRUCTED)
            if result.answer == "yes" and "from_plain" in self._library.operations:
                return _Result("yes", "the copy from its own classes calls the constructor")
            return result
        reply = worker.attempt(lambda client: client.ask(Fixture, "fixture", name=ability))
        if isinstance(reply, ReadResult):
            return _Result.of(reply)
        if reply.before is None:
            return self._compare_class_bytes(data)
        if reply.before == reply.after:
            return _Result("yes")
        return _Result("silent", f"gave {reply.before}, got back {reply.after}")

    def _compare_class_bytes(self, linked: str) -> _Result:
        """Answer no if two classes give the same bytes, since no reader could tell them apart."""
        with self._start(values.CONSTRUCTED) as worker:
            if worker.write() == linked:
                return _Result("no", "two classes with the same fields give the same bytes")
        raise NotTriedError("its adapter has no call that reads without a type")
