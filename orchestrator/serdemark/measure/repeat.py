"""Select again the cases of a saved run, each with its own settings."""

from collections.abc import Callable, Sequence

from serdemark.datasets import dataset
from serdemark.datasets.dataset import Dataset
from serdemark.errors import UserError
from serdemark.measure.plan import Selection, choose
from serdemark.model import Manifest
from serdemark.workers.manifest import Worker


def selections(
    earlier: Manifest, workers: Sequence[Worker], asked: Selection, warn: Callable[[str], None]
) -> list[Selection]:
    """The user's filters narrow the run, and their datasets stand for those that it lacks."""
    allowed = {worker.id_of(own): (worker, own) for worker, own in choose(workers, asked)}
    subjects = [each.subject for each in earlier.plan if each.subject.library in allowed]
    datasets = _datasets(earlier, [subject.dataset for subject in subjects], asked.datasets)
    subjects = [subject for subject in subjects if subject.dataset in datasets]
    if not subjects:
        raise UserError("no case of that run passes the filters. `serdemark report` shows them.")
    for name in dict.fromkeys(subject.library for subject in subjects):
        then, now = earlier.libraries[name].version, allowed[name][1].version
        if then != now:
            warn(f"That run had {name} {then}, and this has {now}. Add --with {name}={then}.")
    chosen = []
    for subject in subjects:
        titles = earlier.workers[subject.language].runtimes
        chosen.append(
            Selection(
                datasets=[datasets[subject.dataset]],
                libraries=[subject.library],
                runtimes=[name for name, title in titles.items() if title == subject.runtime],
                apis=[subject.api],
                modes=[subject.mode],
                scales=[subject.scale],
                gc=subject.gc,
                others=[
                    (w, own) for w, own in asked.others if w.pinned_id_of(own) == subject.library
                ],
            )
        )
    return chosen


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
