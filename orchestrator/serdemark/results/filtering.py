"""Keep the part of a run's results that a filter asks for."""

from dataclasses import replace
from pathlib import Path

from serdemark.errors import UserError
from serdemark.records.study import Study
from serdemark.results.ranks import ranked
from serdemark.results.reader import open_run
from serdemark.results.summary import Results, summarize
from serdemark.spec import BenchmarkId, Filter, matches, require_among


def open_results(folder: Path | None, wanted: Filter, *, all_samples: bool = False) -> Results:
    return filtered(summarize(open_run(folder), all_samples=all_samples), wanted)


def filtered(results: Results, wanted: Filter) -> Results:
    """Rank again among the rows that stay. The noise floor remains that of the whole run."""
    if wanted == Filter():
        return results
    manifest = results.run.manifest
    names = [*manifest.studies] or ["all"] if "all" in wanted.studies else wanted.studies
    _require_known(results, replace(wanted, studies=tuple(names)))
    studies = {name: manifest.studies[name] for name in names}

    def keeps_library(library_id: str) -> bool:
        return wanted.keeps_library(library_id, manifest.libraries[library_id])

    def keeps(benchmark: BenchmarkId) -> bool:
        runtimes = wanted.runtimes_among(manifest.workers[benchmark.language].runtimes)
        return (
            keeps_library(benchmark.library)
            and wanted.keeps_scenario(benchmark.scenario)
            and benchmark.runtime_name in (runtimes or [benchmark.runtime_name])
        )

    rows = [row for row in results.rows if keeps(row.id)]
    rows = [row for row in rows if wanted.keeps_library(row.id.library, row.library)]
    rows = [r for r in rows if not studies or any(_has(own, r.id) for own in studies.values())]
    interop = [row for row in results.interop if keeps(row.writer) and keeps(row.reader)]
    abilities = [row for row in results.abilities if keeps_library(row.library)]
    if not (rows if manifest.plan else interop or abilities):
        raise UserError(f"nothing in {results.run.folder} passes all the filters. Leave one out.")
    run = replace(results.run, manifest=manifest.model_copy(update={"studies": studies}))
    return replace(results, run=run, rows=ranked(rows), interop=interop, abilities=abilities)


def _require_known(results: Results, wanted: Filter) -> None:
    manifest, where = results.run.manifest, str(results.run.folder)
    ids = [*(row.id for row in results.rows), *(row.writer for row in results.interop)]
    wanted.require_known(manifest.libraries, (own.runtime_name for own in ids), where)
    require_among("dataset", wanted.dataset_names, manifest.datasets, where)
    require_among("study", wanted.studies, manifest.studies, where)
    require_among("API", wanted.apis, (own.api for own in ids), where)
    require_among("mode", wanted.modes, (own.mode for own in ids), where)
    require_among("scale", wanted.scales, (own.scale for own in ids), where)


def _has(study: Study, benchmark: BenchmarkId) -> bool:
    return any(
        (benchmark.dataset, benchmark.scale) == (scenario.dataset, 1)
        and benchmark.api in scenario.apis
        and benchmark.mode in scenario.modes
        and matches(benchmark.library, scenario.libraries)
        for scenario in study.scenarios
    )
