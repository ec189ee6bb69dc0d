"""A benchmark: one library on one dataset, and the launcher that starts its processes."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Self

from jinja2 import TemplateError

from serdemark.builder.build import BuildFailure
from serdemark.builder.manifest import Library, Purpose, Worker
from serdemark.builder.program import Program
from serdemark.builder.targets import BuildResult, Target
from serdemark.data.dataset import Dataset, Payload
from serdemark.data.lowering import UnrepresentableError
from serdemark.data.schema import Ref, leaves
from serdemark.data.values import rounded_by_double
from serdemark.records.base import Operation
from serdemark.records.manifest import PlannedBenchmark
from serdemark.runner import verification
from serdemark.runner.client import Limits, WorkerClient, WorkerError
from serdemark.runner.protocol import Hello
from serdemark.spec import Api, BenchmarkId, Mode


def payload_for(
    worker: Worker, library: Library, dataset: Dataset, scale: int, mode: Mode
) -> tuple[Payload, str | None]:
    """Return a dataset's payload for a library, and the reason if it is unsupported."""
    try:
        payload = dataset.payload(scale, mode, library.format, library.supports("union"))
    except UnrepresentableError as error:
        return dataset.payload(scale, mode), str(error)
    reason = dataset.form_for(library.format).unsupported_reason(scale, mode)
    reason = reason or library.unsupported_reason(payload.schema)
    return payload, reason or rounding_reason(worker, payload)


def rounding_reason(worker: Worker, payload: Payload) -> str | None:
    """Return a reason if the worker would round an integer before the library receives it."""
    schema = payload.schema
    if worker.any_holds_doubles and "any" in schema.kinds():
        for value in payload.values:
            for path in rounded_by_double(schema, Ref(schema.root), value):
                return (
                    f"the {worker.title} worker holds each number of any JSON value as a double, "
                    f"which would round an integer ({path}); --as-text PATH carries such a field "
                    "as a string"
                )
    return None


@dataclass(frozen=True)
class Launcher:
    """Starts processes for one library of a built program. `env` adds to their environment."""

    program: Program
    library: Library
    api: Api
    limits: Limits
    env: Mapping[str, str] = field(default_factory=dict)

    @contextmanager
    def start(self, *purposes: Purpose) -> Iterator[WorkerClient]:
        try:
            command, env = self.program.launch(self.library, *purposes)
        except TemplateError as error:
            raise WorkerError(f"a placeholder in worker.toml is wrong: {error}") from error
        with WorkerClient(command, {**env, **self.env}, self.program.folder, self.limits) as client:
            yield client


@dataclass(frozen=True)
class Benchmark:
    """One library on one dataset, with everything needed to run it.

    `unsupported_reason` is set when it cannot run at all. After the build, `launcher` starts its
    processes, or says why there is no program. Its messages are also compressed in batches of each
    of the `batch_sizes`.
    """

    id: BenchmarkId
    worker: Worker
    library: Library
    dataset: Dataset
    payload: Payload
    unsupported_reason: str | None = None
    launcher: Launcher | BuildFailure | None = None
    batch_sizes: tuple[int, ...] = ()

    @property
    def operations(self) -> list[Operation]:
        return self.worker.operations_of(self.library, self.id.api)

    @property
    def planned(self) -> PlannedBenchmark:
        return PlannedBenchmark(
            subject=self.id,
            operations=self.operations,
            values=len(self.payload.values),
            messages=self.dataset.messages and self.id.mode == "each",
            has_unions_as_fields=self.payload.has_unions_as_fields,
            rounds_times=self.worker.times_hold_milliseconds and _has_microseconds(self.payload),
        )

    @property
    def target(self) -> Target:
        runtime, schema = self.id.runtime_name, self.payload.schema
        return Target(self.worker, self.library, runtime, schema, self.unsupported_reason)

    def with_build(self, built: BuildResult, limits: Limits) -> Self:
        if isinstance(built, BuildFailure):
            return replace(self, launcher=built)
        return replace(self, launcher=Launcher(built, self.library, self.id.api, limits))

    @contextmanager
    def start(self, *purposes: Purpose) -> Iterator[tuple[WorkerClient, Hello]]:
        """Start a fresh process, and load the payload into it."""
        assert isinstance(self.launcher, Launcher), "only a built benchmark can start"
        gc = "included" if "cold" in purposes else self.id.gc
        with self.launcher.start(*purposes) as client:
            name, api = self.library.name, self.id.api
            yield client, verification.load(client, name, api, gc, self.payload)


def _has_microseconds(payload: Payload) -> bool:
    types = (leaf for _, field in payload.schema.fields() for leaf in leaves(field.type))
    return any(leaf.kind == "timestamp" and getattr(leaf, "unit", "") == "us" for leaf in types)


def encode_stretches(benchmark: Benchmark) -> list[bytes]:
    """Return what a fresh process writes for the messages of the batches, if it can carry them."""
    dataset = benchmark.dataset.consecutive
    payload, reason = payload_for(benchmark.worker, benchmark.library, dataset, 1, "each")
    if reason:
        return []
    with replace(benchmark, payload=payload).start("included") as (client, _):
        return verification.to_bytes(verification.encode(client, payload).data)


def programs_of(benchmarks: Iterable[Benchmark]) -> list[Program]:
    """Return the programs of the benchmarks that were built."""
    launchers = (benchmark.launcher for benchmark in benchmarks)
    return [launcher.program for launcher in launchers if isinstance(launcher, Launcher)]
