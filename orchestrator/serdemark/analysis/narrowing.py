"""Keep part of a run's cases, by the filters of `run`."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import PurePath

from serdemark.analysis.case import Case
from serdemark.analysis.ranks import ranked
from serdemark.analysis.summary import Summary
from serdemark.analysis.tried import Crossing
from serdemark.errors import UserError
from serdemark.model import Manifest, Scenario


@dataclass(frozen=True)
class Filters:
    """A case must pass each of these. An empty one lets everything through."""

    languages: Sequence[str] = ()
    libraries: Sequence[str] = ()
    formats: Sequence[str] = ()
    datasets: Sequence[str] = ()
    studies: Sequence[str] = ()
    apis: Sequence[str] = ()
    modes: Sequence[str] = ()
    scales: Sequence[int] = ()
    runtimes: Sequence[str] = ()


def narrow(summary: Summary, filters: Filters) -> Summary:
    """Places are given again among the cases that stay. The floor remains the whole run's."""
    if filters == Filters():
        return summary
    manifest = summary.run.manifest
    filters = replace(
        filters,
        datasets=[] if "all" in filters.datasets else [_dataset(n) for n in filters.datasets],
        studies=[*manifest.studies] or ["all"] if "all" in filters.studies else filters.studies,
        runtimes=[] if "all" in filters.runtimes else filters.runtimes,
    )
    _check(summary, filters)
    kept = [case for case in summary.cases if _passes(case, filters, manifest)]
    crossings = [row for row in summary.crossings if _crosses(row, filters)]
    capacities = [row for row in summary.capacities if _admits(row.library, row.format, filters)]
    if not (kept if manifest.plan else crossings or capacities):
        raise UserError(f"no case in {summary.run.folder} passes all the filters. Leave one out.")
    studies = {name: manifest.studies[name] for name in filters.studies}
    run = replace(summary.run, manifest=manifest.model_copy(update={"studies": studies}))
    return replace(summary, run=run, cases=ranked(kept), crossings=crossings, capacities=capacities)


def runtime_name(case: Case, manifest: Manifest) -> str:
    """What `--runtime` calls a case's runtime. Unlike the title, it outlasts an upgrade."""
    runtimes = manifest.workers[case.language].runtimes
    return next((name for name, title in runtimes.items() if title == case.runtime), case.runtime)


def _dataset(name_or_folder: str) -> str:
    return PurePath(name_or_folder).name


def _check(summary: Summary, filters: Filters) -> None:
    cases, manifest = summary.cases, summary.run.manifest
    libraries = manifest.libraries
    rows: list[Case | Crossing] = [*cases, *summary.crossings]
    globs = [g for g in filters.libraries if not any(_matches(name, [g]) for name in libraries)]
    choices: Iterable[tuple[str, Sequence[object], Iterable[object]]] = (
        ("language", filters.languages, manifest.workers),
        ("library", globs, libraries),
        ("wire format", filters.formats, (library.format for library in libraries.values())),
        ("dataset", filters.datasets, manifest.datasets),
        ("study", filters.studies, manifest.studies),
        ("API", filters.apis, (row.api for row in rows)),
        ("mode", filters.modes, (row.mode for row in rows)),
        ("scale", filters.scales, (row.scale for row in rows)),
        ("runtime", filters.runtimes, (runtime_name(case, manifest) for case in cases)),
    )
    for kind, wanted, present in choices:
        names = sorted(set(map(str, present)))
        if missing := [name for name in map(str, wanted) if name not in names]:
            raise UserError(
                f"{summary.run.folder} has no {kind} {missing[0]!r}. "
                + (f"Choose from {', '.join(names)}." if names else "Leave that filter out.")
            )


def _matches(library: str, globs: Sequence[str]) -> bool:
    names = (library, library.partition("/")[2])
    return any(fnmatchcase(name, glob.lower()) for glob in globs for name in names)


def _admits(library: str, wire_format: str, filters: Filters) -> bool:
    pairs = ((library.partition("/")[0], filters.languages), (wire_format, filters.formats))
    return _all_in(pairs) and _matches(library, filters.libraries or ["*"])


def _is_on_data(row: Case | Crossing, filters: Filters) -> bool:
    wanted = filters.datasets, filters.apis, filters.modes, filters.scales
    return _all_in(zip((row.dataset, row.api, row.mode, row.scale), wanted, strict=True))


def _all_in(pairs: Iterable[tuple[object, Collection[object]]]) -> bool:
    return all(not wanted or value in wanted for value, wanted in pairs)


def _crosses(row: Crossing, filters: Filters) -> bool:
    ends = (row.writer, row.reader)
    return _is_on_data(row, filters) and all(_admits(end, row.format, filters) for end in ends)


def _passes(case: Case, filters: Filters, manifest: Manifest) -> bool:
    own_runtimes = manifest.workers[case.language].runtimes.keys() & set(filters.runtimes)
    scenarios = [each for name in filters.studies for each in manifest.studies[name].scenarios]
    return (
        _is_on_data(case, filters)
        and _admits(case.library, case.format, filters)
        and _all_in([(runtime_name(case, manifest), own_runtimes)])
        and (not scenarios or any(_belongs(case, scenario) for scenario in scenarios))
    )


def _belongs(case: Case, scenario: Scenario) -> bool:
    return (
        (case.dataset, case.scale) == (scenario.dataset, 1)
        and case.api in scenario.apis
        and case.mode in scenario.modes
        and _matches(case.library, scenario.libraries)
    )
