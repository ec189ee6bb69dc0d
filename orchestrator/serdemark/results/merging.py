"""Join saved runs. Those that can be ranked together become one run, and the rest stay apart."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from serdemark.errors import UserError
from serdemark.records.events import ColdCall, End, Event, Origin, Problem, Process
from serdemark.records.interop import Abilities, Cell, Interop, Matrix
from serdemark.records.manifest import FORMAT_VERSION, Manifest, WorkerInfo
from serdemark.results import setup_differences
from serdemark.results.comparison import FLOORS_AGREE, floor_gap
from serdemark.results.reader import Run, open_run, parts_of
from serdemark.results.summary import Results, summarize
from serdemark.results.writer import RunWriter, new_folder, part_folder, require_unused
from serdemark.spec import BenchmarkId


def merge(folders: Sequence[Path], out: Path) -> None:
    """Write one run in `out`; or, if not all can be ranked together, several within it."""
    require_unused(out)
    runs = [open_run(part) for folder in folders for part in parts_of(folder) or [folder]]
    _require_distinct(runs)
    groups: list[list[Results]] = []
    for results in map(summarize, runs):
        fitting = (
            own for own in groups if not any(incompatibilities(other, results) for other in own)
        )
        if group := next(fitting, None):
            group.append(results)
        else:
            groups.append([results])
    new_folder(out)
    for number, group in enumerate(groups, 1):
        machine = group[0].run.manifest.machine
        folder = part_folder(out, number, machine) if len(groups) > 1 else out
        _write([results.run for results in group], folder)


def incompatibilities(one: Results, other: Results) -> list[str]:
    """Name what keeps the times of two runs from being ranked together."""
    first, second = one.run.manifest, other.run.manifest
    libraries = first.libraries.keys() & second.libraries.keys()
    languages = first.workers.keys() & second.workers.keys()
    found = setup_differences.of_machines(first, second) or setup_differences.of_settings(
        one.run, other.run, libraries, languages, compare_cpu=False
    )
    differences = [own.name.replace("_", " ") for own in found]
    return differences or (["noise floor"] if floor_gap(one, other) > FLOORS_AGREE else [])


def _require_distinct(runs: Sequence[Run]) -> None:
    """A run that was given twice, or also within a merged one, would count twice."""
    seen: dict[object, Run] = {}
    for run in runs:
        processes = (event for event in run.events if isinstance(event, Process))
        for process in processes:
            samples = tuple(tuple(b.ns) for own in process.series.values() for b in own.blocks)
            key = run.manifest.plan[process.benchmark].id, process.seconds, samples
            if (earlier := seen.setdefault(key, run)) is not run:
                raise UserError(
                    f"{earlier.folder} and {run.folder} hold the same samples. Give one of them."
                )


def _write(runs: Sequence[Run], folder: Path) -> None:
    manifest = _manifest([run.manifest for run in runs])
    sources = {name: text for run in reversed(runs) for name, text in _sources(run) if text}
    answers = {
        (answer.library, answer.ability): answer
        for run in reversed(runs)
        for answer in (run.abilities.answers if run.abilities else ())
    }
    with RunWriter(folder) as writer:
        writer.begin(manifest, {name: text.encode() for name, text in sources.items()})
        writer.append(*_events(runs, manifest))
        if any(run.interop for run in runs):
            writer.save(_interop(runs))
        if answers:
            writer.save(Abilities(answers=list(answers.values())))
        if all(run.is_complete for run in runs):
            ends = (own.seconds for run in runs for own in run.events if isinstance(own, End))
            writer.append(End(seconds=sum(ends)))
        writer.finish()


def _manifest(every: Sequence[Manifest]) -> Manifest:
    workers: dict[str, WorkerInfo] = {}
    for language, own in (entry for manifest in every for entry in manifest.workers.items()):
        workers[language] = own.with_toolchain_of(workers.get(language, own))
    joined = {
        key: {name: own for manifest in every for name, own in getattr(manifest, key).items()}
        for key in ("libraries", "datasets", "studies")
    }
    plan = list({planned.id: planned for manifest in every for planned in manifest.plan}.values())
    update = {
        "workers": workers,
        "plan": plan,
        "builds": [],
        "spec": None,
        "format_version": FORMAT_VERSION,
    }
    return every[0].model_copy(update=joined | update)


def _sources(run: Run) -> Iterator[tuple[str, str | None]]:
    """A run may be a stranger's, so a path that it names must not lead out of the new folder."""
    named = [(own.adapter, run.adapter(name)) for name, own in run.manifest.libraries.items()]
    named += [(f"datasets/{name}.avsc", run.schema_text(name)) for name in run.manifest.datasets]
    for name, text in named:
        parts = Path(name).parts
        if parts[:1] in (("workers",), ("datasets",)) and ".." not in parts:
            yield name, text


def _events(runs: Sequence[Run], manifest: Manifest) -> Iterator[Event]:
    """Give each run rounds and groups of its own, so that no two runs' processes are paired."""
    places = {planned.id: at for at, planned in enumerate(manifest.plan)}
    measured = {
        run.manifest.plan[event.benchmark].id
        for run in runs
        for event in run.events
        if isinstance(event, Process)
    }
    first_run = first_round = first_group = 0
    for run in runs:
        head = run.manifest
        whole = Origin(name="", started=head.started, machine=head.machine, controls=head.controls)
        origins = [
            own.model_copy(update={"run": first_run + own.run}) for own in run.origins or [whole]
        ]
        names = {own.name: f"run {own.run + 1} {_machine_name(own)}".strip() for own in origins}
        yield from (own.model_copy(update={"name": names[own.name]}) for own in origins)
        for event in (own for own in run.events if not isinstance(own, Origin | End)):
            update: dict[str, object] = {}
            if isinstance(event, Process | ColdCall | Problem):
                benchmark = head.plan[event.benchmark].id
                update["benchmark"] = places[benchmark]
                if _is_mended(event, benchmark in measured):
                    continue
            if isinstance(event, Process | ColdCall):
                update["origin"] = names.get(event.origin, "")
            if isinstance(event, Process):
                update["round"] = first_round + event.round
                update["group"] = None if event.group is None else first_group + event.group
            yield event.model_copy(update=update)
        processes = [own for own in run.events if isinstance(own, Process)]
        first_run = 1 + max(own.run for own in origins)
        first_round += 1 + max((own.round for own in processes), default=0)
        first_group += 1 + max((own.group or 0 for own in processes), default=0)


def _machine_name(origin: Origin) -> str:
    """Return an origin's name, without the number that an earlier merge gave its run."""
    return " ".join(origin.name.split()[2:]) if origin.name.startswith("run ") else origin.name


def _is_mended(event: Event, is_measured: bool) -> bool:
    """What one run could not install or had no time for, another may have measured."""
    return is_measured and isinstance(event, Problem) and event.status in ("unavailable", "skipped")


def _interop(runs: Sequence[Run]) -> Interop:
    """Libraries that never met in one run have no cell, and so count as not tried."""
    alike: dict[object, list[Matrix]] = {}
    for matrix in (own for run in runs for own in (run.interop.matrices if run.interop else ())):
        scenario = matrix.benchmarks[0].scenario if matrix.benchmarks else None
        alike.setdefault((matrix.format, scenario), []).append(matrix)
    return Interop(matrices=[_matrix(own) for own in alike.values()])


def _matrix(every: Sequence[Matrix]) -> Matrix:
    places: dict[BenchmarkId, int] = {}
    cells: dict[tuple[int, int], Cell] = {}
    absent: dict[int, str] = {}
    for matrix in every:
        at = [places.setdefault(own, len(places)) for own in matrix.benchmarks]
        absent |= {at[index]: reason for index, reason in matrix.absent.items()}
        for cell in matrix.cells:
            update = {"writer": at[cell.writer], "reader": at[cell.reader]}
            cells[at[cell.writer], at[cell.reader]] = cell.model_copy(update=update)
    absent = {index: reason for index, reason in absent.items() if (index, index) not in cells}
    return Matrix(
        format=every[0].format, benchmarks=[*places], cells=[*cells.values()], absent=absent
    )
