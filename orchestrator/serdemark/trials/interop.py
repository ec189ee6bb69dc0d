"""Within each format, give every writer's bytes to every reader."""

from collections.abc import Callable, Sequence

from serdemark.datasets.dataset import Payload
from serdemark.measure.channel import Limits, WorkerError
from serdemark.measure.party import Party
from serdemark.measure.plan import Job
from serdemark.model import Cell, Interop, Matrix
from serdemark.trials.runner import Runner, in_parallel
from serdemark.workers.build import NotBuilt
from serdemark.workers.prepare import Built


def cross(
    jobs: Sequence[Job], built: Sequence[Built], limits: Limits, announce: Callable[[str], None]
) -> Interop:
    """Return a matrix for each format and payload that two or more libraries share."""
    groups: dict[tuple[object, ...], list[tuple[Job, Built]]] = {}
    for job, program in zip(jobs, built, strict=True):
        own = job.planned.subject
        key = own.dataset, own.scale, own.mode, own.api, job.library.format
        groups.setdefault(key, []).append((job, program))
    matrices = []
    for members in (members for members in groups.values() if len(members) > 1):
        first = members[0][0]
        announce(f"crossing {len(members)} {first.library.format} libraries, {first.dataset.name}")
        matrices.append(_matrix(members, limits))
    return Interop(matrices=matrices)


def _matrix(members: Sequence[tuple[Job, Built]], limits: Limits) -> Matrix:
    payload = members[0][0].payload
    absent: dict[int, str] = {}
    parties: dict[int, Party] = {}
    for at, (job, program) in enumerate(members):
        if isinstance(program, NotBuilt):
            absent[at] = f"{program.status}: {program.reason}"
        else:
            parties[at] = Party(program, job.library, job.planned.subject.api, limits)
    outputs: dict[int, str] = {}
    written = in_parallel(lambda party: _write(party, payload), parties.values())
    for at, output in zip(parties, written, strict=True):
        if isinstance(output, WorkerError):
            absent[at] = f"it wrote nothing: {output}"
        else:
            outputs[at] = output

    # The other half of a library that only reads or only writes is its partner's work.
    writers = [at for at in outputs if "serialize" in parties[at].library.operations]
    readers = [at for at in parties if "deserialize" in parties[at].library.operations]

    def column(reader: int) -> list[Cell]:
        with Runner(parties[reader], payload) as runner:
            own = outputs.get(reader)
            found = {own: runner.read(own, payload, control=True)} if own else {}
            for data in (outputs[at] for at in writers):
                found[data] = found.get(data) or runner.read(data, payload)
        readings = ((writer, found[outputs[writer]]) for writer in writers)
        return [
            Cell(writer=writer, reader=reader, outcome=reading.outcome, detail=reading.detail)
            for writer, reading in readings
        ]

    return Matrix(
        format=members[0][0].library.format,
        parties=[job.planned.subject for job, _ in members],
        cells=[cell for cells in in_parallel(column, readers) for cell in cells],
        absent=absent,
    )


def _write(party: Party, payload: Payload) -> str | WorkerError:
    try:
        with Runner(party, payload) as runner:
            return runner.write()
    except WorkerError as error:
        return error
