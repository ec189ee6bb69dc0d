"""Keep part of a run's cases, by the filters of `run`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import PurePath

from serdemark.analysis.case import Case
from serdemark.analysis.ranks import ranked
from serdemark.analysis.summary import Summary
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
    if not kept:
        raise UserError(f"no case in {summary.run.folder} passes all the filters. Leave one out.")
    studies = {name: manifest.studies[name] for name in filters.studies}
    run = replace(summary.run, manifest=manifest.model_copy(update={"studies": studies}))
    return replace(summary, run=run, cases=ranked(kept))


def runtime_name(case: Case, manifest: Manifest) -> str:
    """What `--runtime` calls a case's runtime. Unlike the title, it outlasts an upgrade."""
    runtimes = manifest.workers[case.language].runtimes
    return next((name for name, title in runtimes.items() if title == case.runtime), case.runtime)


def _dataset(name_or_folder: str) -> str:
    return PurePath(name_or_folder).name


def _check(summary: Summary, filters: Filters) -> None:
    cases, manifest = summary.cases, summary.run.manifest
    libraries = {case.library for case in cases}
    globs = [g for g in filters.libraries if not any(_matches(name, [g]) for name in libraries)]
    choices: Iterable[tuple[str, Sequence[object], Iterable[object]]] = (
        ("language", filters.languages, (case.language for case in cases)),
        ("library", globs, libraries),
        ("wire format", filters.formats, (case.format for case in cases)),
        ("dataset", filters.datasets, (case.dataset for case in cases)),
        ("study", filters.studies, manifest.studies),
        ("API", filters.apis, (case.api for case in cases)),
        ("mode", filters.modes, (case.mode for case in cases)),
        ("scale", filters.scales, (case.scale for case in cases)),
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


def _passes(case: Case, filters: Filters, manifest: Manifest) -> bool:
    own_runtimes = manifest.workers[case.language].runtimes.keys() & set(filters.runtimes)
    pairs = (
        (case.language, filters.languages),
        (case.format, filters.formats),
        (case.dataset, filters.datasets),
        (case.api, filters.apis),
        (case.mode, filters.modes),
        (case.scale, filters.scales),
        (runtime_name(case, manifest), own_runtimes),
    )
    scenarios = [each for name in filters.studies for each in manifest.studies[name].scenarios]
    return (
        all(not wanted or value in wanted for value, wanted in pairs)
        and _matches(case.library, filters.libraries or ["*"])
        and (not scenarios or any(_belongs(case, scenario) for scenario in scenarios))
    )


def _belongs(case: Case, scenario: Scenario) -> bool:
    return (
        (case.dataset, case.scale) == (scenario.dataset, 1)
        and case.api in scenario.apis
        and case.mode in scenario.modes
        and _matches(case.library, scenario.libraries)
    )
