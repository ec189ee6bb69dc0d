"""The interop test: within each format, every reader decodes every writer's bytes."""

from collections.abc import Sequence

from serdemark import parallel
from serdemark.builder.build import BuildFailure
from serdemark.compat.restarting_worker import ReadResult, RestartingWorker
from serdemark.progress import Detail, Log
from serdemark.records.interop import Cell, Interop, Matrix
from serdemark.runner.benchmark import Benchmark, Launcher
from serdemark.runner.redaction import redacted


def check_interop(benchmarks: Sequence[Benchmark], log: Log) -> Interop:
    """Return a matrix for each format and scenario that two or more built benchmarks share."""
    groups: dict[object, list[Benchmark]] = {}
    for benchmark in benchmarks:
        groups.setdefault((benchmark.id.scenario, benchmark.library.format), []).append(benchmark)
    matrices = []
    for members in (members for members in groups.values() if len(members) > 1):
        first = members[0]
        scenario = f"{first.id.dataset}, {first.id.api} API"
        log(f"trying {len(members)} {first.library.format} libraries together, {scenario}")
        matrices.append(_matrix(members, log))
    return Interop(matrices=matrices)


def _matrix(members: Sequence[Benchmark], log: Log) -> Matrix:
    payload, dataset = members[0].payload, members[0].dataset

    def saved_detail(result: ReadResult, subject: str) -> str:
        if result.error is None or dataset.is_public:
            return result.detail
        log(Detail(f"{subject}: {result.detail}"))
        return str(redacted(result.error, dataset))

    absent: dict[int, str] = {}
    launchers: dict[int, Launcher] = {}
    for index, member in enumerate(members):
        if isinstance(member.launcher, Launcher):
            launchers[index] = member.launcher
        elif isinstance(member.launcher, BuildFailure):
            absent[index] = f"{member.launcher.status}: {member.launcher.reason}"

    def write(writer: int) -> str | ReadResult:
        with RestartingWorker(launchers[writer], payload) as worker:
            return worker.write()

    outputs: dict[int, str] = {}
    for index, output in zip(launchers, parallel.map_in_threads(write, launchers), strict=True):
        if isinstance(output, ReadResult):
            absent[index] = f"it wrote nothing: {saved_detail(output, members[index].id.library)}"
        else:
            outputs[index] = output

    # A read-only or write-only library uses its partner for the other operation.
    writers = [index for index in outputs if "serialize" in members[index].operations]
    readers = [index for index in launchers if "deserialize" in members[index].operations]

    def column(reader: int) -> list[Cell]:
        with RestartingWorker(launchers[reader], payload) as worker:
            control = outputs.get(reader)
            results = {control: worker.read(control, payload, is_control=True)} if control else {}
            for data in (outputs[index] for index in writers):
                results[data] = results.get(data) or worker.read(data, payload)
        by_writer = ((writer, results[outputs[writer]]) for writer in writers)
        return [
            Cell(
                writer=writer,
                reader=reader,
                outcome=result.outcome,
                detail=saved_detail(
                    result, f"{members[reader].id.library}, reading {members[writer].id.library}"
                ),
                rounds_times=result.rounds_times,
            )
            for writer, result in by_writer
        ]

    return Matrix(
        format=members[0].library.format,
        benchmarks=[member.id for member in members],
        cells=[cell for cells in parallel.map_in_threads(column, readers) for cell in cells],
        absent=absent,
    )
