"""Format the results of `evolve` as text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median_low
from typing import get_args

from serdemark.data.differences import truncate
from serdemark.evolution import order
from serdemark.evolution.execution import Evolution
from serdemark.evolution.verdicts import (
    REFERENCE,
    REJECTS_UNKNOWN_FIELDS,
    Direction,
    Finding,
    Rollout,
    RolloutVerdict,
    at_field,
    overall,
)
from serdemark.iterables import group_by
from serdemark.report import formatting, layout
from serdemark.text import printable

_MAX_DETAIL_LENGTH = 300
_LEGEND = (
    "The tables count pairs of a writer and a reader, and give the median message size among the "
    "writers. --format csv lists every pair."
)
_LIMITS_OF_SAMPLES = (
    "Samples cannot show a field or a value that neither has, a change of meaning or unit, or your "
    "code's own defaults and validation. A field that every message has is taken as required."
)


def text(evolution: Evolution) -> str:
    changes = [f"  {change.path} is {change.description}." for change in evolution.changes]
    sections = [["What changed:", *changes] if changes else ["No field changed."]]
    sections += [list(_direction_lines(direction, evolution)) for direction in get_args(Direction)]
    notes = [] if evolution.has_schemas else [_LIMITS_OF_SAMPLES]
    if any(rollout.reader != REFERENCE for rollout in evolution.rollouts):
        notes.insert(0, _LEGEND)
    sections += [notes, list(advice(evolution))]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in sections if lines)


def advice(evolution: Evolution) -> Iterator[str]:
    """Yield the order of deployment for each format."""
    by_format = group_by(evolution.rollouts, lambda rollout: rollout.format)
    for name, rollouts in by_format.items():
        prefix = f"{name}: " if len(by_format) > 1 else ""
        yield prefix + order.advice(rollouts, has_schemas=evolution.has_schemas)


def _direction_lines(direction: Direction, evolution: Evolution) -> Iterator[str]:
    rollouts = [rollout for rollout in evolution.rollouts if rollout.direction == direction]
    findings = evolution.findings.get(direction, [])
    yield f"{direction.capitalize()}:"
    if evolution.has_schemas:
        yield f"  Reference verdict: {overall(findings).verdict}"
    yield from map(_finding_line, findings)
    if any(rollout.needs_writer_schema for rollout in rollouts):
        yield "  Note: The reader needs the writer's schema, as from a schema registry."
    if libraries := [rollout for rollout in rollouts if rollout.reader != REFERENCE]:
        lines = [*_table(libraries).split("\n"), *_failure_lines(libraries)]
        yield from (f"  {line}" for line in lines)


def _finding_line(finding: Finding) -> str:
    if finding.verdict == "safe":
        return f"  Note: {finding.detail}"
    return f"  {finding.verdict.capitalize()}{at_field(finding.field)}: {finding.detail}"


def _table(rollouts: Sequence[Rollout]) -> str:
    rows = []
    for name, pairs in group_by(rollouts, lambda rollout: rollout.format).items():
        counts = Counter(pair.verdict for pair in pairs)
        sizes = [pair.size_bytes for pair in pairs if pair.size_bytes is not None]
        cells = [str(counts[verdict] or "") for verdict in get_args(RolloutVerdict)]
        rows.append([name, *cells, formatting.count(median_low(sizes)) if sizes else ""])
    return layout.plain(["Libraries", *get_args(RolloutVerdict), "bytes"], rows)


def _failure_lines(rollouts: Sequence[Rollout]) -> Iterator[str]:
    """Yield each kind of failure with its readers, and each reason for not trying."""
    failures = [rollout for rollout in rollouts if rollout.verdict in ("error", "silently wrong")]
    for (name, verdict, field), pairs in group_by(
        failures, lambda pair: (pair.format, pair.verdict, pair.field)
    ).items():
        readers = formatting.joined(list(dict.fromkeys(pair.reader for pair in pairs)))
        yield f"{name}: {verdict}{at_field(field)}, in {readers}."
        # A remedy is specific to its library, so each one is shown.
        remedies = {
            pair.detail: pair
            for pair in reversed(pairs)
            if pair.detail.startswith(REJECTS_UNKNOWN_FIELDS)
        }
        for pair in {pairs[0].detail: pairs[0], **remedies}.values():
            yield f"  {pair.reader}: {truncate(pair.detail, _MAX_DETAIL_LENGTH)}"
    untried = [rollout for rollout in rollouts if rollout.verdict == "not tried"]
    for pairs in group_by(untried, lambda pair: pair.detail.partition(": ")[0]).values():
        yield f"Not tried: {truncate(pairs[0].detail, _MAX_DETAIL_LENGTH)}"
