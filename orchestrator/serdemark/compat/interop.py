"""Within each format, give every writer's bytes to every reader."""

from collections.abc import Sequence

from serdemark import parallel
from serdemark.builder.build import NotBuilt
from serdemark.compat.restarting_worker import Reading, RestartingWorker
from serdemark.progress import Log
from serdemark.records.interop import Cell, Interop, Matrix
from serdemark.runner.benchmark import Benchmark, Launcher


def try_interop(benchmarks: Sequence[Benchmark], log: Log) -> Interop:
    """Return a matrix for each format and scenario that two or more built benchmarks share."""
    groups: dict[object, list[Benchmark]] = {}
    for benchmark in benchmarks:
        groups.setdefault((benchmark.id.scenario, benchmark.library.format), []).append(benchmark)
    matrices = []
    for members in (members for members in groups.values() if len(members) > 1):
        first = members[0]
        where = f"{first.id.dataset}, {first.id.api} API"
        log(f"trying {len(members)} {first.library.format} libraries together, {where}")
        matrices.append(_matrix(members))
    return Interop(matrices=matrices)


def _matrix(members: Sequence[Benchmark]) -> Matrix:
    payload = members[0].payload
    absent: dict[int, str] = {}
    launchers: dict[int, Launcher] = {}
    for at, member in enumerate(members):
        if isinstance(member.launcher, Launcher):
            launchers[at] = member.launcher
        elif isinstance(member.launcher, NotBuilt):
            absent[at] = f"{member.launcher.status}: {member.launcher.reason}"

    def write(writer: int) -> str | Reading:
        with RestartingWorker(launchers[writer], payload) as worker:
            return worker.write()

    outputs: dict[int, str] = {}
    for at, output in zip(launchers, parallel.map_in_threads(write, launchers), strict=True):
        if isinstance(output, Reading):
            absent[at] = f"it wrote nothing: {output.detail}"
        else:
            outputs[at] = output

    # The other half of a library that only reads or only writes is its partner's work.
    writers = [at for at in outputs if "serialize" in members[at].operations]
    readers = [at for at in launchers if "deserialize" in members[at].operations]

    def column(reader: int) -> list[Cell]:
        with RestartingWorker(launchers[reader], payload) as worker:
            own = outputs.get(reader)
            found = {own: worker.read(own, payload, is_own=True)} if own else {}
            for data in (outputs[at] for at in writers):
                found[data] = found.get(data) or worker.read(data, payload)
        readings = ((writer, found[outputs[writer]]) for writer in writers)
        return [
            Cell(writer=writer, reader=reader, outcome=reading.outcome, detail=reading.detail)
            for writer, reading in readings
        ]

    return Matrix(
        format=members[0].library.format,
        benchmarks=[member.id for member in members],
        cells=[cell for cells in parallel.map_in_threads(column, readers) for cell in cells],
        absent=absent,
    )
