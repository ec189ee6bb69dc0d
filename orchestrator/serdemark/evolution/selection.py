"""Select the libraries that write and that read on the user's route."""

from collections.abc import Collection

from serdemark.builder import catalogue
from serdemark.errors import UserError
from serdemark.evolution.trials import Candidate
from serdemark.spec import RunSpec, matches, require_among


def candidates(
    spec: RunSpec, default_format: str, writers: Collection[str], readers: Collection[str]
) -> list[Candidate]:
    """Return the selected libraries of the files' format, and any other that is asked for by name.

    `writers` and `readers` are languages. Either is all of them if it is empty.
    """
    workers = catalogue.discover(spec.workers)
    require_among("language", [*writers, *readers], (worker.language for worker in workers), "")
    selected = catalogue.select(workers, spec)
    of_format = [
        name for name, (_, library) in selected.items() if library.format == default_format
    ]
    other_globs = [
        glob for glob in spec.libraries if not any(matches(name, [glob]) for name in of_format)
    ]
    everyone = [
        Candidate(
            worker,
            library,
            writes="serialize" in library.operations
            and worker.language in (writers or [worker.language]),
            reads="deserialize" in library.operations
            and worker.language in (readers or [worker.language]),
        )
        for name, (worker, library) in selected.items()
        if spec.formats or name in of_format or matches(name, other_globs)
    ]
    formats = {candidate.library.format for candidate in everyone if candidate.writes}
    formats &= {candidate.library.format for candidate in everyone if candidate.reads}
    if not formats:
        raise UserError(
            "no format has both a writer and a reader among the selected libraries. `serdemark "
            f"list --wire-format {default_format}` shows those for your files."
        )
    return [
        candidate
        for candidate in everyone
        if candidate.library.format in formats and (candidate.writes or candidate.reads)
    ]
