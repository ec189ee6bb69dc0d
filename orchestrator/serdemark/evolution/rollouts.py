"""Within each format, give the bytes of one version of a schema to the readers of the other."""

import functools
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple, get_args

from serdemark import parallel
from serdemark.builder import generate
from serdemark.builder.build import NotBuilt
from serdemark.compat.restarting_worker import Reading, RestartingWorker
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


class _Sides(NamedTuple):
    """One library, built for the version that is written and for the one that reads."""

    writing: Benchmark
    reading: Benchmark


class _Finding(NamedTuple):
    reading: Reading
    field: str = ""
    needs_writer_schema: bool = False


def try_rollouts(
    old: Version, new: Version, benchmarks: Sequence[Benchmark], log: Log
) -> Iterator[Rollout]:
    """`benchmarks` are built, and hold each library once for each version's dataset."""
    by_format: dict[str, dict[str, list[Benchmark]]] = {}
    for own in sorted(benchmarks, key=lambda own: own.dataset is new.dataset):
        by_format.setdefault(own.library.format, {}).setdefault(own.id.library, []).append(own)
    for name, libraries in sorted(by_format.items()):
        log(f"trying both versions in {name}")
        changed = [change.path for change in versions.changes(old, new, name)]
        forward = [_Sides(own[-1], own[0]) for own in libraries.values()]
        backward = [_Sides(*reversed(own)) for own in forward]
        ways = ((forward, new, old), (backward, old, new))
        for direction, (members, writer, reader) in zip(get_args(Direction), ways, strict=True):
            misreadings = functools.cache(functools.partial(Misreadings, writer, reader, name))
            yield from _Matrix(members, misreadings, changed).rollouts(direction)


class _Matrix:
    """One format in one direction. A format that cannot hold the values has no `misreadings`."""

    def __init__(
        self, members: Sequence[_Sides], misreadings: Callable[[], Misreadings], changed: list[str]
    ) -> None:
        self._misreadings, self._changed = misreadings, list(dict.fromkeys(changed))
        self._writers = [own.writing for own in members if "serialize" in own.writing.operations]
        self._readers = [own for own in members if "deserialize" in own.reading.operations]
        self._outputs = parallel.map_in_threads(_write, self._writers)
        self._judged: dict[str, list[Difference]] = {}

    def rollouts(self, direction: Direction) -> Iterator[Rollout]:
        columns = parallel.map_in_threads(self._column, self._readers)
        for reader, column in zip(self._readers, columns, strict=True):
            for writer, output in zip(self._writers, self._outputs, strict=True):
                found = _Finding(output) if isinstance(output, Reading) else column[output]
                sizes = map(len, verification.to_bytes(output)) if isinstance(output, str) else None
                yield Rollout(
                    direction=direction,
                    format=writer.library.format,
                    writer=writer.id.library,
                    reader=reader.reading.id.library,
                    verdict=_VERDICTS[found.reading.outcome],
                    field=found.field,
                    detail=found.reading.detail,
                    needs_writer_schema=found.needs_writer_schema,
                    size_bytes=round(fmean(sizes), 2) if sizes else None,
                )

    def _column(self, sides: _Sides) -> dict[str, _Finding]:
        """Without a control, a pair that never read each other would be blamed on the change."""
        outputs = list(dict.fromkeys(own for own in self._outputs if isinstance(own, str)))
        if lacking := next(filter(None, map(_unbuilt, sides)), None):
            return dict.fromkeys(outputs, _Finding(lacking))
        writing, env = sides.writing, {}
        if wire_format(writing.library.format).needs_writer_schema:
            schema = generate.view(writing.worker, writing.payload.schema).avro()
            env["SERDEMARK_WRITER_SCHEMA"] = json.dumps(schema)
        with (
            _start(writing, **env) as control,
            _start(sides.reading, **env) as told,
            _start(sides.reading) as untold,
        ):

            def find(data: str) -> _Finding:
                if (before := control.read(data, writing.payload)).outcome != "same":
                    cause = f"it does not read that writer even with no change: {before.detail}"
                    return _Finding(Reading("not tried", cause))
                found = self._read(told, data, sides)
                if env and found.reading.outcome == "same":
                    alone = self._read(untold, data, sides).reading
                    return found._replace(needs_writer_schema=alone.outcome != "same")
                return found

            return {data: find(data) for data in outputs}

    def _read(self, worker: RestartingWorker, data: str, sides: _Sides) -> _Finding:
        def decode(client: WorkerClient) -> list[Difference]:
            spelled = client.ask(Decoded, "decode", data=data).values
            if spelled not in self._judged:
                schema, count = sides.reading.payload.schema, len(sides.writing.payload.values)
                try:
                    self._judged[spelled] = self._misreadings().of(
                        tokens.read(schema, spelled, count)
                    )
                except tokens.TokenError as error:
                    raise client.fault(f"broke the protocol in its values: {error}") from error
            return self._judged[spelled]

        found = worker.attempt(decode)
        if isinstance(found, Reading):
            return _Finding(
                found, self._suspects(found.detail) if found.outcome == "refused" else ""
            )
        if not found:
            return _Finding(Reading("same"))
        return _Finding(Reading("changed", str(verification.LossyError(found))), found[0].path)

    def _suspects(self, error: str) -> str:
        """Name the changed fields that an error mentions, or else all that changed."""
        named = [path for path in self._changed if path.rpartition(".")[2] in error]
        return " or ".join(named or self._changed)


def _unbuilt(benchmark: Benchmark) -> Reading | None:
    if isinstance(own := benchmark.launcher, NotBuilt):
        return Reading("not tried", f"{benchmark.id.library} is {own.status}: {own.reason}")
    return None


def _start(benchmark: Benchmark, **env: str) -> RestartingWorker:
    assert isinstance(benchmark.launcher, Launcher), "only a built library starts"
    return RestartingWorker(replace(benchmark.launcher, env=env), benchmark.payload)


def _write(benchmark: Benchmark) -> str | Reading:
    if lacking := _unbuilt(benchmark):
        return lacking
    with _start(benchmark) as worker:
        data = worker.write()
    if isinstance(data, Reading):
        return Reading("not tried", f"{benchmark.id.library} wrote nothing: {data.detail}")
    return data
