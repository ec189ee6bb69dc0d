"""A recommendation as text."""

from collections.abc import Iterator, Sequence

from serdemark.advice.recommendation import Choice, LanguagePick, Recommendation
from serdemark.data.wire_formats import WIRE_FORMATS, wire_format
from serdemark.records.manifest import Manifest
from serdemark.report import findings, formatting, layout
from serdemark.report.text import cost
from serdemark.results.quality import quality_of
from serdemark.results.result import BenchmarkResults
from serdemark.results.summary import Results
from serdemark.text import printable

AVRO_NOTE = "An Avro reader must be given the writer's schema, as a schema registry does."
RUNTIMES_NOTE = (
    "Where a language's writer and reader are on different runtimes, one program cannot use both. "
    "Give `--runtime` to `serdemark recommend` or `serdemark report` to keep to one."
)
_HEADER_SIZES = [
    f"{traits.registry_header_bytes} bytes in {name}"
    for name, traits in sorted(WIRE_FORMATS.items())
    if traits.registry_header_bytes
]
REGISTRY_NOTE = "Sizes before compression count a schema registry's header: {}."


def text(
    recommendations: Sequence[Recommendation], results: Results, rate: float | None = None
) -> str:
    parts = [part for advice in recommendations for part in _sections(advice, results, rate)]
    quality = quality_of(results)
    quality_lines = [quality.summary] if quality else []
    return "\n\n".join([*parts, *quality_lines])


def _sections(advice: Recommendation, results: Results, rate: float | None) -> Iterator[str]:
    manifest = results.run.manifest
    first = next(row for row in results.measured if row.id.scenario == advice.scenario)
    yield f"{formatting.heading(first, manifest)}. {headline(advice, results)}"
    if advice.choices:
        rows = [row for choice in advice.choices for row in _rows(advice, choice, manifest)]
        yield layout.plain(header(advice), rows, left=(0, 4, 5))
    if advice.choices and rate:
        yield cost.text(advice, rate)
    if notes := list(_notes(advice, manifest)):
        yield "\n".join(map(printable, notes))


def headline(advice: Recommendation, results: Results) -> str:
    system, workers = advice.system, results.run.manifest.workers
    everyone = formatting.joined([workers[language].title for language in system.languages])
    route = f"from {workers[system.writer].title} to {workers[system.reader].title}"
    is_alone = len(system.languages) == 1
    if not is_alone and results.run.interop is None:
        return "This run did not test interop. Add it with `serdemark interop RUN`."
    if not advice.choices:
        return f"No library that was measured and meets the filters works {route}."
    if not advice.fastest:
        return f"No format works among all of {everyone}, but these do {route}."
    fastest = [choice.format for choice in advice.fastest]
    smallest = [choice.format for choice in advice.smallest]
    has_one_way_formats = len(advice.choices_for_all) < len(advice.choices)
    note = " Formats that work in one direction only are listed last." * has_one_way_formats
    if len(advice.choices_for_all) == 1:
        return f"For {everyone}, {fastest[0]} is the only format here to choose from.{note}"
    is_same = len(fastest) == 1 and fastest == smallest
    subject = "" if is_same else f"{formatting.joined(smallest)} {'are' if smallest[1:] else 'is'} "
    return (
        f"For {everyone}, {formatting.joined(fastest)} "
        f"{'tie for' if fastest[1:] else 'is the'} fastest{'' if is_alone else f' {route}'}, and "
        f"{subject}the smallest.{note}"
    )


def _rows(advice: Recommendation, choice: Choice, manifest: Manifest) -> Iterator[list[str]]:
    first = cells(advice, choice)
    for line in (line for pick in choice.picks for line in _pick_lines(pick, manifest)):
        yield [*first, line]
        first = [""] * len(first)


def header(advice: Recommendation) -> list[str]:
    batched = advice.choices[0].pair.writer.first.in_batches
    compressed = formatting.batch(*batched[:2]) if batched else ""
    against = "against " + ("the baseline" if advice.system.baseline else "standard JSON")
    return ["format", "write + read", "bytes", compressed, against, "libraries"]


def cells(advice: Recommendation, choice: Choice) -> list[str]:
    """Return a choice's cell under each heading but the last."""
    against = ""
    if (ratio := advice.against_baseline(choice)) and advice.baseline:
        times = choice.pair.time.value, advice.baseline.time.value
        speed = formatting.against(*times) if ratio.verdict in ("faster", "slower") else "tied"
        share = choice.pair.size_bytes / (advice.baseline.size_bytes or 1)
        against = f"{speed}, {share:.0%} of its size"
    batched = choice.pair.writer.first.in_batches
    return [
        choice.format + ("" if choice.works_for_all else " (one direction only)"),
        formatting.duration(choice.pair.time.value),
        formatting.count(choice.pair.size_bytes),
        formatting.count(batched.bytes_per_message if batched else None),
        against,
    ]


def _pick_lines(pick: LanguagePick, manifest: Manifest) -> Iterator[str]:
    def describe(best: Sequence[BenchmarkResults], verb: str) -> str:
        tied = formatting.joined([formatting.name(rival.id, manifest) for rival in best[1:]])
        suffix = f" (tied with {tied})" if tied else ""
        return formatting.label(best[0].first, manifest) + verb + suffix

    if pick.writers[:1] == pick.readers[:1]:
        yield describe([benchmark for benchmark in pick.writers if benchmark in pick.readers], "")
    else:
        sides = ((pick.writers, " writes"), (pick.readers, " reads"))
        yield from (describe(best, verb) for best, verb in sides if best)


def _notes(advice: Recommendation, manifest: Manifest) -> Iterator[str]:
    picks = [pick for choice in advice.choices for pick in choice.picks]
    rows = [member.first for pick in picks for member in (*pick.writers, *pick.readers)]
    if advice.baseline and advice.choices:
        baseline_ends = advice.baseline.writer, advice.baseline.reader
        ends = (formatting.name(end.id, manifest) for end in baseline_ends)
        time = formatting.duration(advice.baseline.time.value)
        baseline_name = "The baseline" if advice.system.baseline else "Standard JSON"
        yield f"{baseline_name} is {' to '.join(dict.fromkeys(ends))}, at {time}."
    elif advice.system.baseline:
        libraries = formatting.joined(advice.system.baseline)
        yield f"No pair with {libraries} works on this route, so there is no baseline."
    if advice.system.has_schema_registry:
        yield REGISTRY_NOTE.format(formatting.joined(_HEADER_SIZES))
    if advice.choices:
        with_copy = advice.system.with_copy
        yield copy_note(advice.scenario.api, with_copy=with_copy, switch="--without-copy")
    yield from formatting.caveat_notes(rows)
    yield from findings.unmaintained(rows)
    if any(pick.mixes_runtimes for pick in picks):
        yield RUNTIMES_NOTE
    if any(wire_format(choice.format).needs_writer_schema for choice in advice.choices):
        yield AVRO_NOTE
    for row in advice.unpaired:
        pair = f"{row.reader.library}, reading {row.writer.library}"
        yield f"No {row.format} pair works. {pair}: {row.detail[:200]}"


def copy_note(api: str, *, with_copy: bool, switch: str) -> str:
    """Return a note on whether the times include the copy. `switch` is how to change that."""
    copy = "the copy from and to your own classes"
    if api != "bytes":
        return f"Times leave out {copy}, which is timed only through the bytes API."
    if with_copy:
        return f"Times count {copy}. If you use generated classes directly, see {switch}."
    return f"Times leave out {copy}, as for a team that uses the generated classes directly."
