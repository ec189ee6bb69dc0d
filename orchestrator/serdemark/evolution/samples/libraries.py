"""Try libraries on a change between two samples."""

import re
from collections.abc import Iterator, Mapping, Sequence

from serdemark import parallel
from serdemark.compat.restarting_worker import NotTriedError, ReadResult
from serdemark.data.wire_formats import wire_format
from serdemark.evolution import trials
from serdemark.evolution.samples.changes import Samples, schema_changes
from serdemark.evolution.samples.comparison import Comparison
from serdemark.evolution.trials import BuildRequest, Candidate, Outcome
from serdemark.evolution.verdicts import (
    NEW_READS_OLD,
    OLD_READS_NEW,
    REJECTS_UNKNOWN_FIELDS,
    Finding,
    Rollout,
    overall,
)
from serdemark.progress import Log
from serdemark.runner import verification
from serdemark.runner.benchmark import Benchmark
from serdemark.spec import RunSpec

_NEEDS_SCHEMA = (
    "Samples do not show the field numbers, order and defaults that decide the answer in {}. For "
    "Protobuf or Avro, give two .proto or .avsc files; `serdemark source` writes a first version."
)
_UNKNOWN_FIELD = re.compile(r"unrecognized|unknown|does not match any", re.IGNORECASE)


def try_libraries(
    samples: Samples, candidates: Sequence[Candidate], spec: RunSpec, log: Log
) -> Iterator[Rollout]:
    """Yield a row for each direction, writer and reader."""
    keyed = [
        candidate
        for candidate in candidates
        if wire_format(candidate.library.format).parse_document
    ]
    requests = [
        BuildRequest(candidate.worker, candidate.library, dataset)
        for candidate in keyed
        for dataset in (samples.old, samples.new)
    ]
    benchmarks = trials.build(requests, spec, log)
    old_builds, new_builds = (
        dict(zip(keyed, benchmarks[start::2], strict=True)) for start in (0, 1)
    )
    for direction, writing, reading in (
        (OLD_READS_NEW, new_builds, old_builds),
        (NEW_READS_OLD, old_builds, new_builds),
    ):
        log(f"testing whether {direction}")
        yield from trials.rollouts(direction, candidates, _Matrix(writing, reading).judge)


class _Matrix:
    """The trials of one direction. Each reader first reads each writer with no change."""

    def __init__(
        self, writing: Mapping[Candidate, Benchmark], reading: Mapping[Candidate, Benchmark]
    ) -> None:
        self._writing, self._reading = writing, reading
        writers = [candidate for candidate in writing if candidate.writes]
        self._written = dict(
            zip(writers, parallel.map_in_threads(self._write, writers), strict=True)
        )
        readers = [candidate for candidate in reading if candidate.reads]
        self._findings = dict(
            zip(readers, parallel.map_in_threads(self._read_all, readers), strict=True)
        )

    def judge(self, writer: Candidate, reader: Candidate) -> Outcome:
        if writer not in self._written:
            return trials.not_tried(_NEEDS_SCHEMA.format(writer.library.format))
        data = self._written[writer]
        if isinstance(data, NotTriedError):
            return trials.not_tried(f"{writer.id}: {data}")
        return Outcome(self._findings[reader][data], verification.to_bytes(data))

    def _write(self, writer: Candidate) -> str | NotTriedError:
        try:
            with trials.start(self._writing[writer]) as worker:
                data = worker.write()
        except NotTriedError as error:
            return error
        if isinstance(data, ReadResult):
            return NotTriedError(f"It wrote nothing: {data.detail}")
        if not _has_keys(writer.library.format, verification.to_bytes(data)[0]):
            return NotTriedError(
                "It writes fields by position or number, which samples do not show."
            )
        return data

    def _read_all(self, reader: Candidate) -> dict[str, Finding]:
        """Return the reader's finding on each distinct output of its format's writers."""
        outputs = {
            data
            for writer, data in self._written.items()
            if isinstance(data, str) and writer.library.format == reader.library.format
        }
        writing, reading = self._writing[reader], self._reading[reader]
        comparison = Comparison(writing.payload.schema, reading.payload.schema)
        findings: dict[str, Finding] = {}
        try:
            with trials.start(writing) as control, trials.start(reading) as worker:
                for data in outputs:
                    if (baseline := control.read(data, writing.payload)).outcome != "same":
                        detail = (
                            f"It does not read that writer even with no change: {baseline.detail}"
                        )
                        findings[data] = Finding("not tried", "", detail)
                        continue
                    values = trials.decode(
                        worker, reading.payload.schema, verification.to_bytes(data)
                    )
                    if isinstance(values, ReadResult):
                        findings[data] = _failure(values, writing, reading)
                    else:
                        by_message = map(comparison.compare, writing.payload.values, values)
                        findings[data] = overall(
                            finding for message in by_message for finding in message
                        )
        except NotTriedError as error:
            return dict.fromkeys(outputs, Finding("not tried", "", f"{reader.id}: {error}"))
        return findings


def _has_keys(format_name: str, message: bytes) -> bool:
    parse = wire_format(format_name).parse_document
    try:
        document = parse and parse(message)
    except ValueError:
        return False
    return isinstance(document, dict) and all(isinstance(key, str) for key in document)


def _failure(failure: ReadResult, writing: Benchmark, reading: Benchmark) -> Finding:
    """Describe a reader's error in the user's names, at the changed fields that it mentions."""
    if failure.outcome == "not tried":
        return Finding("not tried", "", failure.detail)
    error = trials.library_error(failure).partition(" For further information")[0]
    changed = [
        change.path for change in schema_changes(writing.dataset.schema, reading.dataset.schema)
    ]
    changed += [
        change.path for change in schema_changes(reading.dataset.schema, writing.dataset.schema)
    ]
    first_clause = error.partition("(class")[0]
    mentioned = [
        path
        for path in changed
        if re.search(
            rf"(?<!\w){re.escape(path.rpartition('.')[2])}(?!\w)", first_clause, re.IGNORECASE
        )
    ]
    field = " or ".join(dict.fromkeys(mentioned or changed))
    if _UNKNOWN_FIELD.search(error) and (setting := reading.library.unknown_fields):
        return Finding("error", field, f"{REJECTS_UNKNOWN_FIELDS} To ignore them, {setting}.")
    # The classes that a library names in its errors are generated, so the user does not know them.
    classes = "|".join(map(re.escape, reading.payload.schema.records))
    return Finding("error", field, re.sub(rf"[\w.:$]*(?:{classes})\b", "<class>", error))
