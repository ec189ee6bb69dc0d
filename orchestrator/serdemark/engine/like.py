"""The settings that `--like` takes from a saved run, which never include a path or a build."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from serdemark.data import dataset
from serdemark.data.dataset import Dataset
from serdemark.errors import UserError
from serdemark.progress import Log
from serdemark.records.manifest import Manifest
from serdemark.spec import BenchmarkId, RunSpec


def inherit(spec: RunSpec, earlier: Manifest) -> RunSpec:
    """Fill the unset import options, threads and worker limits of `spec` from an earlier run."""
    if spec.sets_scenario or spec.gc or spec.studies:
        raise UserError(
            "--like takes its APIs, modes, scales, runtimes and collector mode from the run. "
            "Leave those options and --study out."
        )
    saved_spec = earlier.spec or RunSpec()
    import_options = saved_spec.explicit_import_options() if spec.data else {}
    for path_option in ("schema", "proto_path"):
        import_options.pop(path_option, None)
    return replace(
        spec,
        **import_options | spec.explicit_import_options(),
        threads=spec.threads or saved_spec.threads,
        timeout=spec.timeout or saved_spec.timeout,
        memory_limit=spec.memory_limit or saved_spec.memory_limit,
    )


def benchmarks_of(
    earlier: Manifest,
    versions: Mapping[str, str | None],
    user_datasets: Sequence[Dataset],
    log: Log,
) -> list[tuple[BenchmarkId, Dataset]]:
    """Return the run's benchmarks of the libraries in `versions`, each with its dataset.

    `user_datasets` narrow the run, and supply the values of the datasets that do not ship.
    """
    ids = [planned.id for planned in earlier.plan if planned.id.library in versions]
    datasets = _datasets(earlier, [benchmark_id.dataset for benchmark_id in ids], user_datasets)
    ids = [benchmark_id for benchmark_id in ids if benchmark_id.dataset in datasets]
    if not ids:
        raise UserError("nothing in that run passes the filters. `serdemark report` shows it all.")
    for name in dict.fromkeys(benchmark_id.library for benchmark_id in ids):
        old, new = earlier.libraries[name].version, versions[name]
        if old != new:
            log(f"That run had {name} {old}, and this has {new}. Add --with {name}={old}.")
    return [(benchmark_id, datasets[benchmark_id.dataset]) for benchmark_id in ids]


def _datasets(
    earlier: Manifest, names: Sequence[str], user_datasets: Sequence[Dataset]
) -> dict[str, Dataset]:
    by_name = {loaded.name: loaded for loaded in user_datasets}
    for name in [] if user_datasets else dict.fromkeys(names):
        if name not in dataset.built_in():
            raise UserError(f"a run holds no values. Give those of {name} with --data or -d.")
        by_name[name] = dataset.find(name)
    for name, loaded in by_name.items():
        if name in earlier.datasets and loaded.digest != earlier.datasets[name].digest:
            raise UserError(
                f"{name} has other values or another schema than in that run. Give the same data, "
                "or leave out --like."
            )
    return by_name
