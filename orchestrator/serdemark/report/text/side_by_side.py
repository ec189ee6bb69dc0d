"""Runs that are not ranked together, as columns of one table: in a terminal, and as a page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib import resources
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from serdemark.report import findings, formatting, layout, page
from serdemark.results import standings
from serdemark.results.merging import incompatibilities
from serdemark.results.standings import Standing
from serdemark.results.summary import Results
from serdemark.spec import BenchmarkId
from serdemark.text import printable

_LEGEND = (
    "Each time is a round trip, with any copy from and to your classes. * marks the fastest of a "
    "language within one column, with those that cannot be told apart from it. ? marks a time that "
    "may read slow. Times in different columns are not ranked against each other."
)


class _Column(NamedTuple):
    name: str
    folder: str
    notes: list[str]


class _Section(NamedTuple):
    title: str
    changes: list[str]
    rows: list[list[str]]


def text(runs: Sequence[Results]) -> str:
    columns = _columns(runs)
    blocks = ["\n  ".join(map(printable, [column.name, *column.notes])) for column in columns]
    for section in _sections(runs):
        table = layout.plain(["library", *_names(runs)], section.rows)
        lines = [printable(section.title), table, *map(printable, section.changes)]
        blocks.append("\n".join(lines))
    return "\n\n".join([*blocks, _LEGEND])


def html(runs: Sequence[Results]) -> str:
    source = (resources.files(__package__) / "side_by_side.html.j2").read_text("utf-8")
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(source)
    return template.render(
        theme=page.source("theme.css"),
        page=page.NAME,
        columns=_columns(runs),
        names=_names(runs),
        sections=list(_sections(runs)),
        legend=_LEGEND,
    )


def _names(runs: Sequence[Results]) -> list[str]:
    return [f"part {number}" for number in range(1, len(runs) + 1)]


def _columns(runs: Sequence[Results]) -> list[_Column]:
    columns = []
    for name, results in zip(_names(runs), runs, strict=True):
        differences = incompatibilities(runs[0], results)
        notes = [f"It differs from part 1 in: {', '.join(differences)}."] if differences else []
        notes += [*findings.interruptions(results), *findings.origins(results)]
        if missing := len({row.id for row in results.rows if row.status != "ok"}):
            notes.append(f"Benchmarks with no times: {missing}. Its own report says why.")
        title = f"{name.capitalize()}: {formatting.provenance(results.run.manifest)}"
        columns.append(_Column(title, results.run.folder.name, notes))
    return columns


def _sections(runs: Sequence[Results]) -> Iterator[_Section]:
    for scenario, columns in standings.standings(runs).items():
        rows_by_id = {
            key: (benchmark.first, results.run.manifest)
            for results, column in zip(runs, columns, strict=True)
            for key, benchmark in column.benchmarks.items()
        }
        if not rows_by_id:
            continue
        labels = {key: formatting.label(*rows_by_id[key]) for key in rows_by_id}
        rows = [
            [labels[key], *(_cell(key, column) for column in columns)]
            for key in sorted(rows_by_id, key=lambda key: (key.language, _first_time(key, columns)))
        ]
        first, _ = next(iter(rows_by_id.values()))
        title = f"{formatting.payload(first)}, {scenario.api} API, collections {scenario.gc}"
        yield _Section(title, list(_changes(columns, _names(runs), labels)), rows)


def _first_time(key: BenchmarkId, columns: Sequence[Standing]) -> float:
    benchmarks = (column.benchmarks[key] for column in columns if key in column.benchmarks)
    times = (benchmark.round_trip(with_copy=True) for benchmark in benchmarks)
    return next(time.value for time in times if time)


def _cell(key: BenchmarkId, column: Standing) -> str:
    time = column.benchmarks[key].round_trip(with_copy=True) if key in column.benchmarks else None
    if time is None:
        return ""
    marks = "*" * (key in column.winners[key.language]) + "?" * time.is_doubted
    return f"{marks} {formatting.duration(time.value)}".strip()


def _changes(
    columns: Sequence[Standing], names: Sequence[str], labels: dict[BenchmarkId, str]
) -> Iterator[str]:
    languages = sorted({language for column in columns for language in column.winners})
    counts = Counter(name for column in columns for name in languages if column.winners.get(name))
    shared = [language for language in languages if counts[language] > 1]
    changed = [language for language in shared if standings.changes_winner(language, columns)]
    for language in changed:
        fastest = (
            formatting.joined(sorted(labels[key] for key in column.winners[language]))
            + f" in {name}"
            for name, column in zip(names, columns, strict=True)
            if column.winners.get(language)
        )
        yield f"The winner changes: {'; '.join(fastest)}."
    if shared and not changed:
        yield "No winner changes, as far as these runs can tell."
