"""From what the user asked for to the subjects to measure."""

import platform
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import product

from serdemark.datasets.dataset import Dataset, Payload
from serdemark.errors import UserError, unknown
from serdemark.model import Api, Gc, Mode, Planned, Subject
from serdemark.workers.manifest import Library, Worker
from serdemark.workers.prepare import Order


@dataclass(frozen=True)
class Selection:
    """Every combination of these. An empty filter lets everything through, in its usual mode.

    `others` are libraries at another version, which are measured whatever the filters.
    """

    datasets: Sequence[Dataset]
    languages: Sequence[str] = ()
    libraries: Sequence[str] = ()
    formats: Sequence[str] = ()
    runtimes: Sequence[str] = ()
    apis: Sequence[Api] = ("bytes",)
    modes: Sequence[Mode] = ()
    scales: Sequence[int] = (1,)
    gc: Gc = "excluded"
    others: Sequence[tuple[Worker, Library]] = ()


@dataclass(frozen=True)
class Job:
    """A subject, and all that it takes to measure it; or the obstacle that rules it out."""

    planned: Planned
    worker: Worker
    library: Library
    runtime: str
    dataset: Dataset
    payload: Payload
    obstacle: str | None

    @property
    def order(self) -> Order:
        return Order(self.worker, self.library, self.runtime, self.payload.schema, self.obstacle)


def matches(worker: Worker, library: Library, glob: str) -> bool:
    """A glob matches a library's id, or its name in any language."""
    return any(fnmatchcase(name, glob.lower()) for name in (worker.id_of(library), library.name))


def choose(workers: Sequence[Worker], selection: Selection) -> list[tuple[Worker, Library]]:
    """Return the libraries that pass the filters. A name that matches nothing is an error."""
    every = [(worker, library) for worker in workers for library in worker.libraries.values()]
    for kind, names, valid in (
        ("language", selection.languages, {worker.language for worker in workers}),
        ("wire format", selection.formats, {library.format for _, library in every}),
        ("runtime", selection.runtimes, {"all", *(name for w in workers for name in w.runtimes)}),
    ):
        for name in names:
            if name not in valid:
                raise unknown(kind, name, valid)
    for glob in selection.libraries:
        if not any(matches(worker, library, glob) for worker, library in every):
            raise unknown("library", glob, (worker.id_of(library) for worker, library in every))
    return [
        (worker, library)
        for worker, library in every
        if worker.language in (selection.languages or [worker.language])
        and library.format in (selection.formats or [library.format])
        and any(matches(worker, library, glob) for glob in selection.libraries or ["*"])
    ]


def plan(workers: Sequence[Worker], selections: Sequence[Selection]) -> list[Job]:
    """Return one job for each distinct subject of these selections."""
    digests: dict[str, str] = {}
    for dataset in (dataset for selection in selections for dataset in selection.datasets):
        if digests.setdefault(dataset.name, dataset.digest) != dataset.digest:
            raise UserError(f"two datasets are named {dataset.name}. Rename one.")
    jobs = {job.planned.subject: job for each in selections for job in _jobs(workers, each)}
    if not jobs:
        raise UserError("no library passes all the filters. `serdemark list` shows what there is.")
    return list(jobs.values())


def _jobs(workers: Sequence[Worker], selection: Selection) -> Iterator[Job]:
    chosen = [*choose(workers, selection), *selection.others]
    scenarios = (
        (dataset, scale, mode)
        for dataset, scale in product(selection.datasets, selection.scales)
        for mode in selection.modes or [dataset.usual_mode]
    )
    for dataset, scale, mode in scenarios:
        payload = dataset.payload(scale, mode)
        for worker, library in chosen:
            # A library without one of the APIs has no such row, unless that would leave it none.
            apis = [api for api in selection.apis if api in library.apis] or selection.apis[:1]
            for runtime, api in product(_runtimes(worker, library, selection.runtimes), apis):
                subject = Subject(
                    dataset=dataset.name,
                    scale=scale,
                    library=worker.id_of(library),
                    runtime=worker.runtimes[runtime].title,
                    api=api,
                    mode=mode,
                    gc=selection.gc,
                )
                operations = library.operations_through(api)
                obstacle = (
                    dataset.obstacle(scale, mode)
                    or _obstacle(worker, library, runtime, api)
                    or library.obstacle(payload.schema)
                )
                planned = Planned(
                    subject=subject,
                    operations=operations,
                    values=len(payload.values),
                    messages=dataset.messages and mode == "each",
                )
                yield Job(planned, worker, library, runtime, dataset, payload, obstacle)


def _runtimes(worker: Worker, library: Library, wanted: Sequence[str]) -> list[str]:
    own = worker.runtimes_of(library)
    if "all" in wanted:
        return own
    return [name for name in worker.runtimes if name in wanted] or own[:1]


def _obstacle(worker: Worker, library: Library, runtime: str, api: Api) -> str | None:
    platforms = worker.runtimes[runtime].platforms
    if platforms is not None and platform.machine() not in platforms:
        return f"{worker.runtimes[runtime].title} runs only on {', '.join(platforms)}"
    if runtime not in worker.runtimes_of(library):
        titles = (worker.runtimes[name].title for name in worker.runtimes_of(library))
        return f"it runs only on {', '.join(titles)}"
    if api not in library.apis:
        return f"it has no {api} API, only {' and '.join(library.apis)}"
    return None
