"""Within each format, decode one schema version's bytes with the other version's readers."""

import functools
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple, get_args

from serdemark import parallel
from serdemark.builder import generate
from serdemark.builder.build import BuildFailure
from serdemark.compat.restarting_worker import ReadResult, RestartingWorker
from serdemark.data import tokens
from serdemark.data.differences import Difference
from serdemark.data.wire_formats import wire_format
from serdemark.evolution import versions
from serdemark.evolution.misreads import Misreadings
from serdemark.evolution.verdicts import Direction, Rollout, RolloutVerdict
from serdemark.evolution.versions import Version
from serdemark.progress import Log
from serdemark.records.interop import Outcome
from serdemark.runner import verification
from serdemark.runner.benchmark import Benchmark, Launcher
from serdemark.runner.client import WorkerClient
from serdemark.runner.protocol import Decoded

_VERDICTS: dict[Outcome, RolloutVerdict] = {
    "same": "safe",
    "refused": "error",
    "changed": "silently wrong",
    "not tried": "not tried",
}


class _BuildPair(NamedTuple):
    """One library, built for the writer's version and for the reader's."""

    writing: Benchmark
    reading: Benchmark


class _Finding(NamedTuple):
    result: ReadResult
    field: str = ""
    needs_writer_schema: bool = False


def try_rollouts(
    old: Version, new: Version, benchmarks: Sequence[Benchmark], log: Log
) -> Iterator[Rollout]:
    """Yield every verdict. `benchmarks` has each library built once for each version."""
    by_format: dict[str, dict[str, list[Benchmark]]] = {}
    for benchmark in sorted(benchmarks, key=lambda benchmark: benchmark.dataset is new.dataset):
        libraries = by_format.setdefault(benchmark.library.format, {})
        libraries.setdefault(benchmark.id.library, []).append(benchmark)
    for name, libraries in sorted(by_format.items()):
        log(f"trying both versions in {name}")
        changed = [change.path for change in versions.changes(old, new, name)]
        forward = [_BuildPair(pair[-1], pair[0]) for pair in libraries.values()]
        backward = [_BuildPair(*reversed(pair)) for pair in forward]
        cases = ((forward, new, old), (backward, old, new))
        for direction, (members, writer, reader) in zip(get_args(Direction), cases, strict=True):
            misreadings = functools.cache(functools.partial(Misreadings, writer, reader, name))
            yield from _Matrix(members, misreadings, changed).rollouts(direction)


class _Matrix:
    """One format in one direction. `misreadings` is lazy, since lowering a payload can fail."""

    def __init__(
        self,
        pairs: Sequence[_BuildPair],
        misreadings: Callable[[], Misreadings],
        changed: list[str],
    ) -> None:
        self._misreadings, self._changed = misreadings, list(dict.fromkeys(changed))
        self._writers = [pair.writing for pair in pairs if "serialize" in pair.writing.operations]
        self._readers = [pair for pair in pairs if "deserialize" in pair.reading.operations]
        self._outputs = parallel.map_in_threads(_write, self._writers)
        self._differences: dict[str, list[Difference]] = {}

    def rollouts(self, direction: Direction) -> Iterator[Rollout]:
        columns = parallel.map_in_threads(self._column, self._readers)
        for reader, column in zip(self._readers, columns, strict=True):
            for writer, output in zip(self._writers, self._outputs, strict=True):
                finding = _Finding(output) if isinstance(output, ReadResult) else column[output]
                sizes = map(len, verification.to_bytes(output)) if isinstance(output, str) else None
                yield Rollout(
                    direction=direction,
                    format=writer.library.format,
                    writer=writer.id.library,
                    reader=reader.reading.id.library,
                    verdict=_VERDICTS[finding.result.outcome],
                    field=finding.field,
                    detail=finding.result.detail,
                    needs_writer_schema=finding.needs_writer_schema,
                    size_bytes=round(fmean(sizes), 2) if sizes else None,
                )

    def _column(self, builds: _BuildPair) -> dict[str, _Finding]:
        """Test one reader on every output, after a control read without the schema change."""
        outputs = list(dict.fromkeys(output for output in self._outputs if isinstance(output, str)))
        if failure := next(filter(None, map(_build_failure, builds)), None):
            return dict.fromkeys(outputs, _Finding(failure))
        writing, env = builds.writing, {}
        if wire_format(writing.library.format).needs_writer_schema:
            schema = generate.view(writing.worker, writing.payload.schema).avro()
            env["SERDEMARK_WRITER_SCHEMA"] = json.dumps(schema)
        with (
            _start(writing, **env) as control,
            _start(builds.reading, **env) as with_schema,
            _start(builds.reading) as without_schema,
        ):

            def find(data: str) -> _Finding:
                if (baseline := control.read(data, writing.payload)).outcome != "same":
                    cause = f"it does not read that writer even with no change: {baseline.detail}"
                    return _Finding(ReadResult("not tried", cause))
                finding = self._read(with_schema, data, builds)
                if env and finding.result.outcome == "same":
                    alone = self._read(without_schema, data, builds).result
                    return finding._replace(needs_writer_schema=alone.outcome != "same")
                return finding

            return {data: find(data) for data in outputs}

    def _read(self, worker: RestartingWorker, data: str, builds: _BuildPair) -> _Finding:
        def decode(client: WorkerClient) -> list[Difference]:
            decoded = client.ask(Decoded, "decode", data=data).values
            if decoded not in self._differences:
                schema, count = builds.reading.payload.schema, len(builds.writing.payload.values)
                try:
                    values = tokens.decode(schema, decoded, count)
                    self._differences[decoded] = self._misreadings().find(values)
                except tokens.TokenError as error:
                    raise client.fault(f"broke the protocol in its values: {error}") from error
            return self._differences[decoded]

        outcome = worker.attempt(decode)
        if isinstance(outcome, ReadResult):
            is_refused = outcome.outcome == "refused"
            return _Finding(outcome, self._suspect_fields(outcome.detail) if is_refused else "")
        if not outcome:
            return _Finding(ReadResult("same"))
        detail = str(verification.LossyError(outcome))
        return _Finding(ReadResult("changed", detail), outcome[0].path)

    def _suspect_fields(self, error: str) -> str:
        """Return the changed fields that an error mentions, or else all changed fields."""
        mentioned = [path for path in self._changed if path.rpartition(".")[2] in error]
        return " or ".join(mentioned or self._changed)


def _build_failure(benchmark: Benchmark) -> ReadResult | None:
    if isinstance(build := benchmark.launcher, BuildFailure):
        return ReadResult("not tried", f"{benchmark.id.library} is {build.status}: {build.reason}")
    return None


def _start(benchmark: Benchmark, **env: str) -> RestartingWorker:
    assert isinstance(benchmark.launcher, Launcher), "only a built library starts"
    return RestartingWorker(replace(benchmark.launcher, env=env), benchmark.payload)


def _write(benchmark: Benchmark) -> str | ReadResult:
    if failure := _build_failure(benchmark):
        return failure
    with _start(benchmark) as worker:
        data = worker.write()
    if isinstance(data, ReadResult):
        return ReadResult("not tried", f"{benchmark.id.library} wrote nothing: {data.detail}")
    return data
