"""The cost of each choice of a recommendation at a given message rate, as text."""

from collections.abc import Iterator

from serdemark.advice.cost import Cost, cost_of
from serdemark.advice.recommendation import Recommendation
from serdemark.report import formatting, layout

ASSUMPTIONS = (
    "This is one thread's measured speed, scaled: cores that are fully busy and as fast as the one "
    "that was measured, with one reader for each message and one stored copy. It leaves out the "
    "network, the broker's own framing, and the time to compress."
)


def text(recommendation: Recommendation, rate: float) -> str:
    baseline = cost_of(recommendation.baseline, rate) if recommendation.baseline else None
    name = "the baseline" if recommendation.system.baseline else "standard JSON"
    rows = [[name, *_cells(baseline), ""]] if baseline else []
    for choice in recommendation.choices:
        cost = cost_of(choice.pair, rate)
        against = recommendation.against_baseline(choice)
        is_tie = against is None or against.verdict not in ("faster", "slower")
        saving = _saving(cost, baseline, is_tie=is_tie) if baseline else ""
        rows.append([choice.format, *_cells(cost), saving])
    batched = recommendation.choices[0].pair.writer.first.in_batches
    compressed = f"a day, {formatting.batch(*batched[:2])}" if batched else ""
    header = ["format", "cores to write", "to read", "a second", "a day", compressed]
    table = layout.plain([*header, f"against {name}"], rows, left=(0, 6))
    return f"At {rate:,.{0 if rate >= 100 else 2}f} messages a second:\n{table}\n{ASSUMPTIONS}"


def _cells(cost: Cost) -> Iterator[str]:
    yield from map(_cores, (cost.writer_cores, cost.reader_cores))
    sizes = (cost.bytes_per_second, cost.bytes_per_day, cost.compressed_bytes_per_day)
    yield from map(formatting.size, sizes)


def _cores(cores: float) -> str:
    return f"{cores:,.0f}" if cores >= 100 else f"{cores:.2g}" if cores >= 0.001 else "<0.001"


def _saving(cost: Cost, baseline: Cost, *, is_tie: bool) -> str:
    def change(new: float, old: float, amount: str) -> str:
        return f"{amount} {'more' if new > old else 'less'}"

    cores = f"{_cores(abs(cost.cores - baseline.cores))} cores"
    parts = ["tied in cores" if is_tie else change(cost.cores, baseline.cores, cores)]
    for new, old, suffix in (
        (cost.bytes_per_day, baseline.bytes_per_day, "a day"),
        (cost.compressed_bytes_per_day, baseline.compressed_bytes_per_day, "compressed"),
    ):
        if new and old and new != old:
            parts.append(f"{change(new, old, formatting.size(abs(new - old)))} {suffix}")
    return ", ".join(parts)
