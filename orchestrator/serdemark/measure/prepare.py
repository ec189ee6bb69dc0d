"""Build what a plan needs, before anything is measured."""

from collections.abc import Callable, Sequence

from serdemark.measure.plan import Job
from serdemark.workers.build import Builder, NotBuilt
from serdemark.workers.program import Program

Built = Program | NotBuilt


class Preparation:
    """Groups the jobs into one build for each worker, runtime and schema."""

    def __init__(
        self, jobs: Sequence[Job], system_toolchains: bool, announce: Callable[[str], None]
    ) -> None:
        self._jobs = jobs
        self._builders: dict[tuple[int, str], Builder] = {}
        self._groups: dict[tuple[Builder, str], list[Job]] = {}
        for job in jobs:
            if job.obstacle is None:
                builder = self._builders.setdefault(
                    (id(job.worker), job.runtime),
                    Builder(
                        job.worker,
                        job.runtime,
                        system_toolchains=system_toolchains,
                        announce=announce,
                    ),
                )
                self._groups.setdefault((builder, repr(job.payload.schema)), []).append(job)

    def downloads(self) -> list[str]:
        """Name the toolchains and packages that the cache lacks."""
        names = (
            name
            for (builder, _), jobs in self._groups.items()
            for name in builder.downloads([job.library for job in jobs])
        )
        return list(dict.fromkeys(names))

    def build(self) -> list[Built]:
        """Return, for each job, its program or the reason why it has none."""
        built: dict[int, Built] = {}
        for (builder, _), jobs in self._groups.items():
            libraries = list({job.library.name: job.library for job in jobs}.values())
            outcomes = builder.build(jobs[0].payload.schema, libraries)
            built |= {id(job): outcomes[job.library.name] for job in jobs}
        return [
            NotBuilt("unsupported", job.obstacle) if job.obstacle else built[id(job)]
            for job in self._jobs
        ]
