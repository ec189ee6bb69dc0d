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
REGISTRY_NOTE = (
    "Sizes before compression count a schema registry's header: "
    + formatting.joined(
        [
            f"{traits.registry_header_bytes} bytes in {name}"
            for name, traits in sorted(WIRE_FORMATS.items())
            if traits.registry_header_bytes
        ]
    )
    + "."
)


def text(every: Sequence[Recommendation], results: Results, rate: float | None = None) -> str:
    parts = [part for own in every for part in _sections(own, results, rate)]
    quality = quality_of(results)
    closing = [f"Quality: {quality.grade}. {quality.facts} {quality.advice}"] if quality else []
    return "\n\n".join([*parts, *closing])


def _sections(own: Recommendation, results: Results, rate: float | None) -> Iterator[str]:
    manifest = results.run.manifest
    first = next(row for row in results.measured if row.id.scenario == own.scenario)
    yield f"{formatting.payload(first)}, {own.scenario.api} API. {headline(own, results)}"
    if own.choices:
        rows = [row for choice in own.choices for row in _rows(own, choice, manifest)]
        yield layout.plain(header(own), rows, left=(0, 4, 5))
    if own.choices and rate:
        yield cost.text(own, rate)
    if notes := list(_notes(own, manifest)):
        yield "\n".join(map(printable, notes))


def headline(own: Recommendation, results: Results) -> str:
    question, workers = own.question, results.run.manifest.workers
    everyone = formatting.joined([workers[language].title for language in question.languages])
    route = f"from {workers[question.writer].title} to {workers[question.reader].title}"
    is_alone = len(question.languages) == 1
    if not is_alone and results.run.interop is None:
        return "This run did not try who reads whom. Add that with `serdemark interop RUN`."
    if not own.choices:
        return f"No library that was measured and meets the filters works {route}."
    if not own.fastest:
        return f"No format works among all of {everyone}, but these do {route}."
    fastest, smallest = ([choice.format for choice in some] for some in (own.fastest, own.smallest))
    is_any_left_out = len(own.choices_for_all) < len(own.choices)
    aside = " That leaves out those that work only on this route." * is_any_left_out
    if len(own.choices_for_all) == 1:
        return f"For {everyone}, {fastest[0]} is the only format here to choose from.{aside}"
    is_same = len(fastest) == 1 and fastest == smallest
    subject = "" if is_same else f"{formatting.joined(smallest)} {'are' if smallest[1:] else 'is'} "
    return (
        f"For {everyone}, {formatting.joined(fastest)} "
        f"{'tie for' if fastest[1:] else 'is the'} fastest{'' if is_alone else f' {route}'}, and "
        f"{subject}the smallest.{aside}"
    )


def _rows(own: Recommendation, choice: Choice, manifest: Manifest) -> Iterator[list[str]]:
    first = cells(own, choice)
    for line in (line for team in choice.teams for line in _team(team, manifest)):
        yield [*first, line]
        first = [""] * len(first)


def header(own: Recommendation) -> list[str]:
    batched = own.choices[0].pair.writer.first.in_batches
    compressed = formatting.batch(*batched[:2]) if batched else ""
    against = "against " + ("the baseline" if own.question.baseline else "standard JSON")
    return ["format", "write + read", "bytes", compressed, against, "libraries"]


def cells(own: Recommendation, choice: Choice) -> list[str]:
    """Return a choice's cell under each heading but the last."""
    against = ""
    if (ratio := own.against_baseline(choice)) and own.baseline:
        times = choice.pair.time.value, own.baseline.time.value
        speed = formatting.against(*times) if ratio.verdict in ("faster", "slower") else "tied"
        share = choice.pair.size_bytes / (own.baseline.size_bytes or 1)
        against = f"{speed}, {share:.0%} of its size"
    batched = choice.pair.writer.first.in_batches
    return [
        choice.format + ("" if choice.works_for_all else " (this route only)"),
        formatting.duration(choice.pair.time.value),
        formatting.count(choice.pair.size_bytes),
        formatting.count(batched.bytes_per_message if batched else None),
        against,
    ]


def _team(team: LanguagePick, manifest: Manifest) -> Iterator[str]:
    def pick(best: Sequence[BenchmarkResults], verb: str) -> str:
        tied = formatting.joined([formatting.name(own.id, manifest) for own in best[1:]])
        return (
            formatting.label(best[0].first, manifest) + verb + (f" (tied with {tied})" * bool(tied))
        )

    if team.writers[:1] == team.readers[:1]:
        yield pick([own for own in team.writers if own in team.readers], "")
    else:
        sides = ((team.writers, " writes"), (team.readers, " reads"))
        yield from (pick(best, verb) for best, verb in sides if best)


def _notes(own: Recommendation, manifest: Manifest) -> Iterator[str]:
    teams = [team for choice in own.choices for team in choice.teams]
    rows = [member.first for team in teams for member in (*team.writers, *team.readers)]
    if own.baseline and own.choices:
        ends = (
            formatting.name(end.id, manifest) for end in (own.baseline.writer, own.baseline.reader)
        )
        time = formatting.duration(own.baseline.time.value)
        what = "The baseline" if own.question.baseline else "Standard JSON"
        yield f"{what} is {' to '.join(dict.fromkeys(ends))}, at {time}."
    elif own.question.baseline:
        named = formatting.joined(own.question.baseline)
        yield f"No pair with {named} works on this route, so there is no baseline."
    if own.question.has_schema_registry:
        yield REGISTRY_NOTE
    if own.choices:
        yield copy_note(own.scenario.api, with_copy=own.question.with_copy, switch="--without-copy")
    yield from formatting.caveat_notes(rows)
    yield from findings.unmaintained(rows)
    if any(team.mixes_runtimes for team in teams):
        yield RUNTIMES_NOTE
    if any(wire_format(choice.format).needs_writer_schema for choice in own.choices):
        yield AVRO_NOTE
    for row in own.unpaired:
        pair = f"{row.reader.library}, reading {row.writer.library}"
        yield f"No {row.format} pair works. {pair}: {row.detail[:200]}"


def copy_note(api: str, *, with_copy: bool, switch: str) -> str:
    """Say whether the times count the copy. `switch` is how a reader changes that."""
    copy = "the copy from and to your own classes"
    if api != "bytes":
        return f"Times leave out {copy}, which is timed only through the bytes API."
    if with_copy:
        return (
            f"Times count {copy}. If you use a library's generated classes directly, see {switch}."
        )
    return f"Times leave out {copy}, as for a team that uses the generated classes directly."
