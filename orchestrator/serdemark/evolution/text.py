"""What `evolve` found, as text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median_low
from typing import get_args

from serdemark.evolution.matching import Change
from serdemark.evolution.verdicts import Direction, Rollout, RolloutVerdict
from serdemark.report import formatting, layout
from serdemark.report.export.tables import Table
from serdemark.text import printable

_LONGEST_DETAIL = 160
_LEGEND = (
    "Each count is of pairs of a writer and a reader, and bytes are the median among the writers. "
    "A pair is not tried if it could not be built, or does not work even with no change. "
    "--format csv has every pair."
)


def text(changes: Sequence[Change], rollouts: Sequence[Rollout]) -> str:
    lines = [f"  {change.path} is {change.what}." for change in changes]
    opening = ["What changed:", *lines] if changes else ["No field changed."]
    sections = ["\n".join(map(printable, opening))]
    for direction in get_args(Direction):
        own = [rollout for rollout in rollouts if rollout.direction == direction]
        sections.append("\n".join([_table(direction, own), *map(printable, _findings(own))]))
    return "\n\n".join([*sections, _LEGEND])


def export_table(rollouts: Sequence[Rollout]) -> Table:
    return Table(list(Rollout.model_fields), (rollout.model_dump() for rollout in rollouts))


def _table(direction: Direction, rollouts: Sequence[Rollout]) -> str:
    rows = []
    for name in dict.fromkeys(own.format for own in rollouts):
        pairs = [own for own in rollouts if own.format == name]
        counts = Counter(own.verdict for own in pairs)
        sizes = [own.size_bytes for own in pairs if own.size_bytes is not None]
        cells = [str(counts[verdict] or "") for verdict in get_args(RolloutVerdict)]
        rows.append([name, *cells, formatting.count(median_low(sizes) if sizes else None)])
    return layout.plain([direction.capitalize(), *get_args(RolloutVerdict), "bytes"], rows)


def _findings(rollouts: Sequence[Rollout]) -> Iterator[str]:
    """Yield a sentence for each way of going wrong, with the readers that it is true of."""
    groups: dict[tuple[str, str, str], list[Rollout]] = {}
    tried = {own.format for own in rollouts if own.verdict != "not tried"}
    for own in rollouts:
        if own.verdict != "safe" and (own.verdict != "not tried" or own.format not in tried):
            groups.setdefault((own.format, own.verdict, own.field), []).append(own)
    for (name, verdict, field), pairs in groups.items():
        readers = formatting.joined(list(dict.fromkeys(own.reader for own in pairs)))
        yield f"{name}: {verdict}{f' at {field}' if field else ''}, in {readers}."
        yield f"  {pairs[0].reader}: {' '.join(pairs[0].detail.split())[:_LONGEST_DETAIL]}"
    if any(own.needs_writer_schema for own in rollouts):
        yield "avro: the reader needs the writer's schema, as from a schema registry."
