"""Apply a filter to a run's results."""

from dataclasses import replace
from pathlib import Path

from serdemark.errors import UserError
from serdemark.records.study import Study
from serdemark.results.ranks import ranked
from serdemark.results.reader import open_run
from serdemark.results.summary import Results, summarize
from serdemark.spec import BenchmarkId, Filter, matches, require_among


def open_results(folder: Path | None, filter_: Filter, *, all_samples: bool = False) -> Results:
    return filtered(summarize(open_run(folder), all_samples=all_samples), filter_)


def filtered(results: Results, filter_: Filter) -> Results:
    """Return the matching rows, ranked among themselves. The noise floor is unchanged."""
    selection = selected(results, filter_)
    return results if selection is results else replace(selection, rows=ranked(selection.rows))


def selected(results: Results, filter_: Filter) -> Results:
    """Return the matching rows, with the ranks that they have in the whole run."""
    if filter_ == Filter():
        return results
    manifest = results.run.manifest
    names = [*manifest.studies] or ["all"] if "all" in filter_.studies else filter_.studies
    _require_known(results, replace(filter_, studies=tuple(names)))
    studies = {name: manifest.studies[name] for name in names}

    def keeps_library(library_id: str) -> bool:
        return filter_.keeps_library(library_id, manifest.libraries[library_id])

    def keeps(benchmark: BenchmarkId) -> bool:
        runtimes = filter_.runtimes_among(manifest.workers[benchmark.language].runtimes)
        return (
            keeps_library(benchmark.library)
            and filter_.keeps_scenario(benchmark.scenario)
            and benchmark.runtime_name in (runtimes or [benchmark.runtime_name])
        )

    rows = [row for row in results.rows if keeps(row.id)]
    rows = [row for row in rows if filter_.keeps_library(row.id.library, row.library)]
    if studies:
        rows = [row for row in rows if any(_includes(study, row.id) for study in studies.values())]
    interop = [row for row in results.interop if keeps(row.writer) and keeps(row.reader)]
    abilities = [row for row in results.abilities if keeps_library(row.library)]
    if not (rows if manifest.plan else interop or abilities):
        raise UserError(f"nothing in {results.run.folder} passes all the filters. Leave one out.")
    run = replace(results.run, manifest=manifest.model_copy(update={"studies": studies}))
    return replace(results, run=run, rows=rows, interop=interop, abilities=abilities)


def _require_known(results: Results, filter_: Filter) -> None:
    manifest, source = results.run.manifest, str(results.run.folder)
    ids = [*(row.id for row in results.rows), *(row.writer for row in results.interop)]
    runtimes = (benchmark_id.runtime_name for benchmark_id in ids)
    filter_.require_known(manifest.libraries, runtimes, source)
    require_among("dataset", filter_.dataset_names, manifest.datasets, source)
    require_among("study", filter_.studies, manifest.studies, source)
    require_among("API", filter_.apis, (benchmark_id.api for benchmark_id in ids), source)
    require_among("mode", filter_.modes, (benchmark_id.mode for benchmark_id in ids), source)
    require_among("scale", filter_.scales, (benchmark_id.scale for benchmark_id in ids), source)


def _includes(study: Study, benchmark: BenchmarkId) -> bool:
    return any(
        (benchmark.dataset, benchmark.scale) == (scenario.dataset, 1)
        and benchmark.api in scenario.apis
        and benchmark.mode in scenario.modes
        and matches(benchmark.library, scenario.libraries)
        for scenario in study.scenarios
    )
