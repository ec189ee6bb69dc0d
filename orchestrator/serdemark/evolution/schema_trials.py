"""Try libraries on a change between two of the user's schemas."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from serdemark import parallel
from serdemark.compat.restarting_worker import NotTriedError, ReadResult
from serdemark.evolution import trials
from serdemark.evolution.schema_pair import Message, NoEquivalentError, SchemaPair
from serdemark.evolution.transcoding import TRANSCODED, Outputs, transcode
from serdemark.evolution.trials import BuildRequest, Candidate, Outcome
from serdemark.evolution.verdicts import (
    NEW_READS_OLD,
    OLD_READS_NEW,
    Direction,
    Finding,
    Rollout,
    overall,
)
from serdemark.iterables import unique
from serdemark.progress import Log
from serdemark.runner.benchmark import Benchmark
from serdemark.spec import RunSpec
from serdemark.text import quantity


def try_libraries(
    pairs: Mapping[Direction, SchemaPair], candidates: Sequence[Candidate], spec: RunSpec, log: Log
) -> Iterator[Rollout]:
    """Yield a row for each direction, writer and reader."""
    old_reads, new_reads = pairs[OLD_READS_NEW], pairs[NEW_READS_OLD]
    requests: dict[Candidate, list[BuildRequest]] = {}
    reasons: dict[Candidate, str] = {}
    for candidate in candidates:
        try:
            requests[candidate] = [
                _build_request(candidate, pair) for pair in (new_reads, old_reads)
            ]
        except NotTriedError as error:
            reasons[candidate] = f"{candidate.id}: {error}"
    benchmarks = trials.build(
        [request for both in requests.values() for request in both], spec, log
    )
    old_builds, new_builds = (
        dict(zip(requests, benchmarks[start::2], strict=True)) for start in (0, 1)
    )
    for direction, writing, reading in (
        (OLD_READS_NEW, new_builds, old_builds),
        (NEW_READS_OLD, old_builds, new_builds),
    ):
        log(f"testing whether {direction}")
        pair = pairs[direction]
        for rollout in trials.rollouts(
            direction, candidates, _Matrix(pair, writing, reading, reasons).judge
        ):
            needs_writer_schema = rollout.verdict == "safe" and pair.needs_writer_schema
            yield rollout.model_copy(update={"needs_writer_schema": needs_writer_schema})


def _build_request(candidate: Candidate, pair: SchemaPair) -> BuildRequest:
    """Return the build with which a library handles the schema of the pair's writer."""
    worker, library = candidate.worker, candidate.library
    if library.format != pair.format:
        raise NotTriedError(f"Your files do not define the messages in {library.format}.")
    if transcoder := worker.transcoders.get(library.name):
        return BuildRequest(worker, transcoder, TRANSCODED)
    try:
        return BuildRequest(worker, library, pair.equivalent_dataset(library.supports("union")))
    except NoEquivalentError as error:
        raise NotTriedError(f"Its adapter cannot load your schema, and {error}.") from error


class _Matrix:
    """The trials of one direction.

    A test message counts for a writer and a reader only if it passes between them unchanged when
    both have the writer's schema. Otherwise a library's own limits would be blamed on the change.
    """

    def __init__(
        self,
        pair: SchemaPair,
        writing: Mapping[Candidate, Benchmark],
        reading: Mapping[Candidate, Benchmark],
        reasons: Mapping[Candidate, str],
    ) -> None:
        self._pair, self._unchanged, self._reasons = pair, pair.unchanged(), dict(reasons)
        self._findings = cache(self._judge_result)
        inputs = [message.data for message in pair.messages]
        writers = {candidate: build for candidate, build in writing.items() if candidate.writes}
        self._written = self._transcode(writers, self._unchanged, inputs)
        outputs = (output for written in self._written.values() for output in written.values())
        inputs = list(dict.fromkeys(output for output in outputs if isinstance(output, bytes)))
        readers = [candidate for candidate in reading if candidate.reads]
        self._controls = self._transcode(
            {reader: writing[reader] for reader in readers}, self._unchanged, inputs
        )
        self._read = self._transcode({reader: reading[reader] for reader in readers}, pair, inputs)

    def judge(self, writer: Candidate, reader: Candidate) -> Outcome:
        if reason := self._reasons.get(reader) or self._reasons.get(writer):
            return trials.not_tried(reason)
        findings, sent, skipped = list(self._pair.findings_for_all_libraries), [], 0
        for index, message in enumerate(self._pair.messages):
            data = self._written[writer][message.data]
            culprit, faults = writer, self._findings(self._unchanged, index, data)
            if isinstance(data, bytes) and not faults:
                culprit, faults = (
                    reader,
                    self._findings(self._unchanged, index, self._controls[reader][data]),
                )
            if isinstance(data, bytes) and not faults:
                sent.append(data)
                findings += self._findings(self._pair, index, self._read[reader][data])
            elif index == 0 or self._pair.trial_findings[index]:
                detail = (
                    f"{culprit.id} fails on a test value even with no change. {faults[0].detail}"
                )
                findings.append(Finding("not tried", faults[0].field, detail))
            else:
                skipped += 1
        if skipped:
            detail = (
                f"Skipped, since they fail even with no change: {quantity(skipped, 'test value')}."
            )
            findings.append(Finding("safe", "", detail))
        return Outcome(overall(findings), sent)

    def _transcode(
        self, builds: Mapping[Candidate, Benchmark], pair: SchemaPair, inputs: Sequence[bytes]
    ) -> dict[Candidate, Outputs]:
        def outputs_of(candidate: Candidate) -> Outputs:
            try:
                return transcode(builds[candidate], pair, inputs)
            except NotTriedError as error:
                self._reasons.setdefault(candidate, f"{candidate.id}: {error}")
                return {}

        return dict(zip(builds, parallel.map_in_threads(outputs_of, list(builds)), strict=True))

    def _judge_result(
        self, pair: SchemaPair, index: int, result: bytes | ReadResult
    ) -> list[Finding]:
        message = self._pair.messages[index]
        if isinstance(result, bytes):
            return pair.judge_output(message, result)
        if result.outcome == "changed":
            return [Finding("silently wrong", message.path, result.detail)]
        return [Finding("error", self._failing_field(message, index), trials.library_error(result))]

    def _failing_field(self, message: Message, index: int) -> str:
        """Return the field at which the reference fails too, or else the likeliest one."""
        errors = [finding.field for finding in self._pair.findings if finding.verdict == "error"]
        fails_in_reference = any(
            finding.verdict == "error" for finding in self._pair.trial_findings[index]
        )
        if message.path and (message.path in errors or not fails_in_reference):
            return message.path
        return next(
            iter(errors), " or ".join(unique(change.path for change in self._pair.changes()))
        )
