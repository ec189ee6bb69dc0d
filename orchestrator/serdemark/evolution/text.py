"""Format the results of `evolve` as text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median_low
from typing import get_args

from serdemark.evolution.matching import Change
from serdemark.evolution.verdicts import Direction, Rollout, RolloutVerdict
from serdemark.report import formatting, layout
from serdemark.report.export.tables import Table
from serdemark.text import printable

_MAX_DETAIL_LENGTH = 160
_LEGEND = (
    "Each count is of pairs of a writer and a reader, and bytes are the median among the writers. "
    "A pair is not tried if it could not be built, or does not work even with no change. "
    "--format csv has every pair."
)


def text(changes: Sequence[Change], rollouts: Sequence[Rollout]) -> str:
    lines = [f"  {change.path} is {change.what}." for change in changes]
    summary = ["What changed:", *lines] if changes else ["No field changed."]
    sections = ["\n".join(map(printable, summary))]
    for direction in get_args(Direction):
        group = [rollout for rollout in rollouts if rollout.direction == direction]
        sections.append("\n".join([_table(direction, group), *map(printable, _findings(group))]))
    return "\n\n".join([*sections, _LEGEND])


def export_table(rollouts: Sequence[Rollout]) -> Table:
    return Table(list(Rollout.model_fields), (rollout.model_dump() for rollout in rollouts))


def _table(direction: Direction, rollouts: Sequence[Rollout]) -> str:
    rows = []
    for name in dict.fromkeys(pair.format for pair in rollouts):
        pairs = [pair for pair in rollouts if pair.format == name]
        counts = Counter(pair.verdict for pair in pairs)
        sizes = [pair.size_bytes for pair in pairs if pair.size_bytes is not None]
        cells = [str(counts[verdict] or "") for verdict in get_args(RolloutVerdict)]
        rows.append([name, *cells, formatting.count(median_low(sizes) if sizes else None)])
    return layout.plain([direction.capitalize(), *get_args(RolloutVerdict), "bytes"], rows)


def _findings(rollouts: Sequence[Rollout]) -> Iterator[str]:
    """Yield a sentence for each kind of failure, with the readers that it affects."""
    groups: dict[tuple[str, str, str], list[Rollout]] = {}
    tried = {pair.format for pair in rollouts if pair.verdict != "not tried"}
    for pair in rollouts:
        if pair.verdict != "safe" and (pair.verdict != "not tried" or pair.format not in tried):
            groups.setdefault((pair.format, pair.verdict, pair.field), []).append(pair)
    for (name, verdict, field), pairs in groups.items():
        readers = formatting.joined(list(dict.fromkeys(pair.reader for pair in pairs)))
        yield f"{name}: {verdict}{f' at {field}' if field else ''}, in {readers}."
        yield f"  {pairs[0].reader}: {' '.join(pairs[0].detail.split())[:_MAX_DETAIL_LENGTH]}"
    if any(pair.needs_writer_schema for pair in rollouts):
        yield "avro: the reader needs the writer's schema, as from a schema registry."
