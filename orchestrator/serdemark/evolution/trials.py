"""What the trials of libraries share: their builds, and the rows of every writer and reader."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from serdemark.builder.build import BuildFailure
from serdemark.builder.manifest import Library, Worker
from serdemark.compat.restarting_worker import NotTriedError, ReadResult, RestartingWorker
from serdemark.data import tokens
from serdemark.data.dataset import Dataset
from serdemark.data.schema import Schema
from serdemark.data.values import Value
from serdemark.engine.builds import build_benchmarks
from serdemark.engine.plan import Plan, combinations
from serdemark.evolution.verdicts import Direction, Finding, Rollout, mean_size
from serdemark.progress import Log
from serdemark.runner.benchmark import Benchmark, Launcher
from serdemark.runner.client import WorkerClient
from serdemark.runner.policy import PROFILES
from serdemark.runner.protocol import Decoded
from serdemark.spec import RunSpec


@dataclass(frozen=True, eq=False)
class Candidate:
    """A selected library, and its roles on the user's route."""

    worker: Worker
    library: Library
    writes: bool
    reads: bool

    @property
    def id(self) -> str:
        return self.worker.id_of(self.library)


class BuildRequest(NamedTuple):
    worker: Worker
    library: Library
    dataset: Dataset


class Outcome(NamedTuple):
    """The result of one writer and one reader. `messages` are what the writer wrote."""

    finding: Finding
    messages: Sequence[bytes] = ()


def build(requests: Sequence[BuildRequest], spec: RunSpec, log: Log) -> list[Benchmark]:
    """Build each library for its dataset, on the first runtime that the spec allows."""
    benchmarks = [
        next(combinations([(worker, library)], [dataset], spec, "included"))
        for worker, library, dataset in requests
    ]
    return build_benchmarks(Plan(spec, benchmarks, PROFILES["quick"]), log)


def start(benchmark: Benchmark, *, is_stateless: bool = False, **env: str) -> RestartingWorker:
    """Return a worker for a built library. Raises `NotTriedError` if it could not be built."""
    launcher = benchmark.launcher
    if isinstance(launcher, BuildFailure):
        raise NotTriedError(launcher.reason)
    assert isinstance(launcher, Launcher), "only a built library starts"
    return RestartingWorker(
        replace(launcher, env=env), benchmark.payload, is_stateless=is_stateless
    )


def decode(
    worker: RestartingWorker, schema: Schema, messages: Sequence[bytes]
) -> list[Value] | ReadResult:
    """Return the values that a library decodes from messages, or its failure."""

    def ask(client: WorkerClient) -> list[Value]:
        data = " ".join(f"x{message.hex()}" for message in messages)
        try:
            return tokens.decode(
                schema, client.ask(Decoded, "decode", data=data).values, len(messages)
            )
        except tokens.TokenError as error:
            raise client.fault(f"broke the protocol in its values: {error}") from error

    return worker.attempt(ask)


def library_error(failure: ReadResult) -> str:
    """Return a library's error on one line, without the name of the request that failed."""
    return " ".join(re.sub(r"^.*?threw on \w+: ", "", failure.detail).split())


def not_tried(reason: object) -> Outcome:
    return Outcome(Finding("not tried", "", str(reason)))


def rollouts(
    direction: Direction,
    candidates: Sequence[Candidate],
    judge: Callable[[Candidate, Candidate], Outcome],
) -> Iterator[Rollout]:
    """Yield a row for each writer and each reader of the same format."""
    for reader in (candidate for candidate in candidates if candidate.reads):
        for writer in (candidate for candidate in candidates if candidate.writes):
            if writer.library.format == reader.library.format:
                finding, messages = judge(writer, reader)
                yield Rollout(
                    direction=direction,
                    format=reader.library.format,
                    writer=writer.id,
                    reader=reader.id,
                    size_bytes=mean_size(messages),
                    **finding._asdict(),
                )
