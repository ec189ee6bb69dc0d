"""A recommendation as text for a terminal."""

from collections.abc import Iterator, Sequence

from serdemark.advice.choice import Choice, Pick
from serdemark.advice.recommendation import Recommendation
from serdemark.iterables import group_by, unique
from serdemark.report import findings, formatting, layout
from serdemark.report.text import advice_sentences, cost
from serdemark.results.quality import quality_of
from serdemark.results.summary import Results
from serdemark.text import printable


def text(recommendations: Sequence[Recommendation], results: Results) -> str:
    parts: list[str] = []
    for group in group_by(recommendations, lambda advice: advice.scenario).values():
        if is_overview(group):
            parts.append("\n".join(overview(group, results)))
        else:
            parts += (part for advice in group for part in _sections(advice, results))
    quality = quality_of(results)
    notes = [*findings.interruptions(results), *([quality.summary] if quality else [])]
    return "\n\n".join([*parts, *notes])


def is_overview(recommendations: Sequence[Recommendation]) -> bool:
    """Return whether a scenario's recommendations are one for each language, with no cost."""
    return len(recommendations) > 1 and not recommendations[0].options.rate


def heading(advice: Recommendation, results: Results) -> str:
    return printable(
        formatting.heading(advice.chooser.candidates.benchmarks[0].first, results.run.manifest)
    )


def overview(recommendations: Sequence[Recommendation], results: Results) -> Iterator[str]:
    """Yield a table of each language's best choice beside its baseline, and the notes on it."""
    manifest, rows = results.run.manifest, []
    shown = [advice for advice in recommendations if advice.choices]
    for advice in shown:
        best, (language,) = advice.choices[0], advice.system.languages
        format_name, time, size, against = cells(advice, best)
        baseline = (
            formatting.name(advice.baseline.benchmarks[0].id, manifest)
            if advice.baseline
            else "not measured"
        )
        library = formatting.label(best.benchmarks[0].first, manifest)
        rows.append(
            [manifest.workers[language].title, format_name, library, time, size, baseline, against]
        )
    yield f"{heading(recommendations[0], results)}. {advice_sentences.SENTENCES['overview']}"
    header = ["language", "format", "library", "write + read", "bytes", "baseline", "against it"]
    yield from [layout.plain(header, rows, left=(0, 1, 2, 5, 6))] if rows else []
    notes = (
        note for advice in shown for note in advice_sentences.warnings(advice, advice.choices[:1])
    )
    yield from map(printable, unique(notes))
    yield (
        "For services that exchange messages, give `serdemark recommend` their languages with "
        "--from and --to."
    )


def _sections(advice: Recommendation, results: Results) -> Iterator[str]:
    yield f"{heading(advice, results)}. {printable(advice_sentences.headline(advice, results))}"
    if advice.choices:
        rows = [row for choice in advice.choices for row in _rows(advice, choice)]
        yield layout.plain(header(advice), rows, left=(0, 3, 4))
    if notes := list(_notes(advice)):
        yield "\n".join(map(printable, notes))
    if advice.choices and advice.options.rate:
        yield cost.text(advice)


def header(advice: Recommendation) -> list[str]:
    return [
        "format",
        "write + read",
        "bytes",
        f"against {advice_sentences.baseline_name(advice)}",
        "libraries",
    ]


def cells(advice: Recommendation, choice: Choice) -> list[str]:
    """Return a choice's cell under each heading but the last."""
    marks = ", ".join(advice_sentences.format_marks(advice, choice))
    return [
        choice.format + (f" ({marks})" if marks else ""),
        formatting.duration(choice.time.value),
        formatting.count(choice.size_bytes),
        advice_sentences.against(choice, advice.baseline) if advice.baseline else "",
    ]


def _rows(advice: Recommendation, choice: Choice) -> Iterator[list[str]]:
    first = cells(advice, choice)
    for pick in choice.picks:
        yield [*first, _pick_text(advice, pick)]
        first = [""] * len(first)


def _pick_text(advice: Recommendation, pick: Pick) -> str:
    label = formatting.label(pick.benchmark.first, advice.chooser.candidates.manifest)
    verb = (
        "" if pick.role.writes and pick.role.reads else " writes" if pick.role.writes else " reads"
    )
    rivals = advice_sentences.close_rivals(advice, pick)
    return label + verb + (f" ({rivals})" if rivals else "")


def _notes(advice: Recommendation) -> Iterator[str]:
    yield from advice_sentences.warnings(advice, advice.choices)
    if advice.choices:
        yield advice_sentences.baseline_note(advice)
        yield from advice_sentences.method_notes(advice)
    yield from formatting.caveat_notes(
        benchmark.first for choice in advice.choices for benchmark in choice.benchmarks
    )
    yield from advice_sentences.failures(advice)
