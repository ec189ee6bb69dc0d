"""Runs that are not ranked together, as columns of one table: in a terminal, and as a page."""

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


def text(every: Sequence[Results]) -> str:
    columns = _columns(every)
    blocks = ["\n  ".join(map(printable, [own.name, *own.notes])) for own in columns]
    for section in _sections(every):
        table = layout.plain(["library", *_names(every)], section.rows)
        blocks.append(
            "\n".join([printable(section.title), table, *map(printable, section.changes)])
        )
    return "\n\n".join([*blocks, _LEGEND])


def html(every: Sequence[Results]) -> str:
    source = (resources.files(__package__) / "side_by_side.html.j2").read_text("utf-8")
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(source)
    return template.render(
        theme=page.source("theme.css"),
        page=page.NAME,
        columns=_columns(every),
        names=_names(every),
        sections=list(_sections(every)),
        legend=_LEGEND,
    )


def _names(every: Sequence[Results]) -> list[str]:
    return [f"part {number}" for number in range(1, len(every) + 1)]


def _columns(every: Sequence[Results]) -> list[_Column]:
    columns = []
    for name, results in zip(_names(every), every, strict=True):
        apart = incompatibilities(every[0], results)
        notes = [f"It differs from part 1 in: {', '.join(apart)}."] if apart else []
        notes += [*findings.interruptions(results), *findings.origins(results)]
        if missing := len({row.id for row in results.rows if row.status != "ok"}):
            notes.append(f"Benchmarks with no times: {missing}. Its own report says why.")
        title = f"{name.capitalize()}: {formatting.provenance(results.run.manifest)}"
        columns.append(_Column(title, results.run.folder.name, notes))
    return columns


def _sections(every: Sequence[Results]) -> Iterator[_Section]:
    for scenario, columns in standings.standings(every).items():
        known = {
            key: (own.first, results.run.manifest)
            for results, column in zip(every, columns, strict=True)
            for key, own in column.benchmarks.items()
        }
        if not known:
            continue
        labels = {key: formatting.label(*own) for key, own in known.items()}
        rows = [
            [labels[key], *(_cell(key, column) for column in columns)]
            for key in sorted(known, key=lambda key: (key.language, _first_time(key, columns)))
        ]
        first, _ = next(iter(known.values()))
        title = f"{formatting.payload(first)}, {scenario.api} API, collections {scenario.gc}"
        yield _Section(title, list(_changes(columns, _names(every), labels)), rows)


def _first_time(key: BenchmarkId, columns: Sequence[Standing]) -> float:
    times = (
        own.benchmarks[key].round_trip(with_copy=True) for own in columns if key in own.benchmarks
    )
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
    languages = sorted({language for own in columns for language in own.winners})
    shared = [lang for lang in languages if sum(bool(own.winners.get(lang)) for own in columns) > 1]
    changed = [language for language in shared if standings.changes_winner(language, columns)]
    for language in changed:
        fastest = (
            f"{formatting.joined(sorted(labels[key] for key in own.winners[language]))} in {name}"
            for name, own in zip(names, columns, strict=True)
            if own.winners.get(language)
        )
        yield f"The winner changes: {'; '.join(fastest)}."
    if shared and not changed:
        yield "No winner changes, as far as these runs can tell."
