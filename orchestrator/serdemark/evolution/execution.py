"""Execute `evolve`, which times nothing and saves no run.

Modules are imported where they are used, so that `--reference-only` starts quickly.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from serdemark.data.importers import schema_files
from serdemark.data.wire_formats import wire_format
from serdemark.errors import UserError, require_linux
from serdemark.evolution.schema_pair import SchemaPair
from serdemark.evolution.verdicts import (
    NEW_READS_OLD,
    OLD_READS_NEW,
    REFERENCE,
    Change,
    Direction,
    Finding,
    Rollout,
    mean_size,
    overall,
)
from serdemark.iterables import unique
from serdemark.progress import Log
from serdemark.spec import RunSpec

if TYPE_CHECKING:
    from serdemark.evolution.trials import Candidate

_PROTO, _AVRO, _JSON_SCHEMA, _SAMPLE = "a .proto", "an .avsc", "a JSON Schema", "a sample"
_NO_REFERENCE = Finding(
    "not tried", "", "Samples have no reference implementation. Leave out --reference-only."
)


@dataclass(frozen=True, kw_only=True)
class EvolveOptions:
    """The options that only `evolve` has. `writers` and `readers` are languages."""

    writers: Sequence[str] = ()
    readers: Sequence[str] = ()
    reference_only: bool = False
    schema_registry: bool = False


@dataclass(frozen=True)
class Evolution:
    """The result of `evolve`. `findings` has all that the reference found, not just the worst."""

    changes: list[Change]
    findings: dict[Direction, list[Finding]]
    rollouts: list[Rollout]
    has_schemas: bool


def evolve(old: Path, new: Path, spec: RunSpec, options: EvolveOptions, log: Log) -> Evolution:
    kind = _kind(old)
    if kind != _kind(new):
        raise UserError(
            "give two .proto files, two .avsc files, two JSON Schemas or OpenAPI documents, or two "
            f"samples of data. {old} is {kind}, and {new} is {_kind(new)}."
        )
    if spec.schema:
        raise UserError("--schema would apply to both versions. Give two schemas as OLD and NEW.")
    evolution = (_of_samples if kind == _SAMPLE else _of_schemas)(old, new, spec, options, log)
    if options.schema_registry:
        return replace(evolution, rollouts=list(map(_with_registry_header, evolution.rollouts)))
    return evolution


def _kind(path: Path) -> str:
    if schema_files.holds_json_schema(path):
        return _JSON_SCHEMA
    return {".proto": _PROTO, ".avsc": _AVRO}.get(path.suffix.lower(), _SAMPLE)


def _of_schemas(old: Path, new: Path, spec: RunSpec, options: EvolveOptions, log: Log) -> Evolution:
    old_reads, new_reads = _read_pairs(old, new, spec)
    pairs: dict[Direction, SchemaPair] = {OLD_READS_NEW: old_reads, NEW_READS_OLD: new_reads}
    rollouts = [_reference_row(direction, pair) for direction, pair in pairs.items()]
    if not options.reference_only:
        from serdemark.evolution.schema_trials import try_libraries

        rollouts += _try(partial(try_libraries, pairs), old_reads.format, spec, options, log)
    findings = {direction: pair.findings for direction, pair in pairs.items()}
    return Evolution(list(new_reads.changes()), findings, rollouts, has_schemas=True)


def _read_pairs(old: Path, new: Path, spec: RunSpec) -> tuple[SchemaPair, SchemaPair]:
    if _kind(old) == _JSON_SCHEMA:
        from serdemark.evolution.json_schema import pair as json_schema

        return json_schema.read_pairs(old, new, spec)
    if _kind(old) == _PROTO:
        from serdemark.evolution.protobuf import pair as protobuf

        return protobuf.read_pairs(old, new, spec)
    from serdemark.evolution.avro import pair as avro

    return avro.read_pairs(old, new, spec)


def _of_samples(old: Path, new: Path, spec: RunSpec, options: EvolveOptions, log: Log) -> Evolution:
    from serdemark.evolution.samples import changes, libraries

    samples = changes.read(old, new, spec, log)
    findings: dict[Direction, list[Finding]] = {
        OLD_READS_NEW: list(samples.doubts()),
        NEW_READS_OLD: [],
    }
    if options.reference_only:
        rollouts, formats = [], ["json"]
        findings = {direction: [*doubts, _NO_REFERENCE] for direction, doubts in findings.items()}
    else:
        rollouts = _try(partial(libraries.try_libraries, samples), "json", spec, options, log)
        formats = unique(rollout.format for rollout in rollouts if rollout.verdict != "not tried")
    reference_rows = [
        Rollout(
            direction=direction, format=name, writer=REFERENCE, reader=REFERENCE, **doubt._asdict()
        )
        for name in formats
        for direction, doubts in findings.items()
        for doubt in doubts
    ]
    return Evolution(
        list(samples.changes()), findings, reference_rows + rollouts, has_schemas=False
    )


def _reference_row(direction: Direction, pair: SchemaPair) -> Rollout:
    finding = overall(pair.findings)
    return Rollout(
        direction=direction,
        format=pair.format,
        writer=REFERENCE,
        reader=REFERENCE,
        needs_writer_schema=finding.verdict == "safe" and pair.needs_writer_schema,
        size_bytes=mean_size([message.data for message in pair.messages]),
        **finding._asdict(),
    )


def _try(
    try_libraries: Callable[[Sequence["Candidate"], RunSpec, Log], Iterable[Rollout]],
    default_format: str,
    spec: RunSpec,
    options: EvolveOptions,
    log: Log,
) -> list[Rollout]:
    require_linux()
    from serdemark.engine.builds import using_cache
    from serdemark.evolution import selection
    from serdemark.runner import cores

    candidates = selection.candidates(spec, default_format, options.writers, options.readers)
    with using_cache(), cores.working(log):
        return list(try_libraries(candidates, spec, log))


def _with_registry_header(rollout: Rollout) -> Rollout:
    if rollout.size_bytes is None:
        return rollout
    size = rollout.size_bytes + wire_format(rollout.format).registry_header_bytes
    return rollout.model_copy(update={"size_bytes": size})
