"""What `--like` takes from a saved run. It never takes a path, or anything else to build."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from serdemark.data import dataset
from serdemark.data.dataset import Dataset
from serdemark.errors import UserError
from serdemark.progress import Log
from serdemark.records.manifest import Manifest
from serdemark.spec import BenchmarkId, RunSpec


def inherit(spec: RunSpec, earlier: Manifest) -> RunSpec:
    """Where `spec` is silent, read files and limit workers as the earlier run did."""
    if spec.sets_scenario or spec.gc or spec.studies:
        raise UserError(
            "--like takes its APIs, modes, scales, runtimes and collector mode from the run. "
            "Leave those options and --study out."
        )
    saved = earlier.spec or RunSpec()
    reading = saved.explicit_import_options() if spec.data else {}
    reading = {key: own for key, own in reading.items() if key not in ("schema", "proto_path")}
    return replace(
        spec,
        **reading | spec.explicit_import_options(),
        timeout=spec.timeout or saved.timeout,
        memory_limit=spec.memory_limit or saved.memory_limit,
    )


def benchmarks_of(
    earlier: Manifest, versions: Mapping[str, str | None], given: Sequence[Dataset], log: Log
) -> list[tuple[BenchmarkId, Dataset]]:
    """Return the run's benchmarks of the libraries in `versions`, each with its dataset.

    The datasets that are `given` narrow the run, and stand for those that do not ship.
    """
    ids = [planned.id for planned in earlier.plan if planned.id.library in versions]
    datasets = _datasets(earlier, [own.dataset for own in ids], given)
    ids = [own for own in ids if own.dataset in datasets]
    if not ids:
        raise UserError("nothing in that run passes the filters. `serdemark report` shows it all.")
    for name in dict.fromkeys(own.library for own in ids):
        then, now = earlier.libraries[name].version, versions[name]
        if then != now:
            log(f"That run had {name} {then}, and this has {now}. Add --with {name}={then}.")
    return [(own, datasets[own.dataset]) for own in ids]


def _datasets(
    earlier: Manifest, names: Sequence[str], given: Sequence[Dataset]
) -> dict[str, Dataset]:
    found = {own.name: own for own in given}
    for name in [] if given else dict.fromkeys(names):
        if name not in dataset.built_in():
            raise UserError(f"a run holds no values. Give those of {name} with --data or -d.")
        found[name] = dataset.find(name)
    for name, own in found.items():
        if name in earlier.datasets and own.digest != earlier.datasets[name].digest:
            raise UserError(
                f"{name} has other values or another schema than in that run. Give the same data, "
                "or leave out --like."
            )
    return found
