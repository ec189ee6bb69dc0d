"""Merge saved runs. Those that can be ranked together become one run, and the rest stay apart."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from pathlib import Path

from serdemark.errors import UserError
from serdemark.iterables import of_type
from serdemark.records.events import ColdCall, End, Event, LoadProcess, Origin, Problem, Process
from serdemark.records.interop import Abilities, Cell, Interop, Matrix
from serdemark.records.manifest import FORMAT_VERSION, Manifest, WorkerInfo
from serdemark.results import setup_differences
from serdemark.results.comparison import MAX_FLOOR_RATIO, floor_gap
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
        compatible = (group for group in groups if _can_join(results, group))
        if group := next(compatible, None):
            group.append(results)
        else:
            groups.append([results])
    new_folder(out)
    for number, group in enumerate(groups, 1):
        machine = group[0].run.manifest.machine
        folder = part_folder(out, number, machine) if len(groups) > 1 else out
        _write([results.run for results in group], folder)


def incompatibilities(results: Results, other: Results) -> list[str]:
    """Return what prevents the times of two runs from being ranked together."""
    manifest, other_manifest = results.run.manifest, other.run.manifest
    libraries = manifest.libraries.keys() & other_manifest.libraries.keys()
    languages = manifest.workers.keys() & other_manifest.workers.keys()
    differences = setup_differences.of_machines(manifest, other_manifest)
    differences = differences or setup_differences.of_settings(
        results.run, other.run, libraries, languages, compare_cpu=False
    )
    names = [difference.name.replace("_", " ") for difference in differences]
    return names or (["noise floor"] if floor_gap(results, other) > MAX_FLOOR_RATIO else [])


def _can_join(results: Results, group: Sequence[Results]) -> bool:
    return not any(incompatibilities(member, results) for member in group)


def _require_distinct(runs: Sequence[Run]) -> None:
    """Reject a run that is given twice, or that is also part of a merged one."""
    seen: dict[object, Run] = {}
    for run in runs:
        for process in of_type(run.events, Process):
            samples = tuple(tuple(block.ns) for block in process.blocks)
            key = run.manifest.plan[process.benchmark].id, process.seconds, samples
            if (earlier := seen.setdefault(key, run)) is not run:
                raise UserError(f"{earlier.folder} and {run.folder} share samples. Give only one.")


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
            ends = (event.seconds for run in runs for event in run.events if isinstance(event, End))
            writer.append(End(seconds=sum(ends)))
        writer.finish()


def _manifest(manifests: Sequence[Manifest]) -> Manifest:
    workers: dict[str, WorkerInfo] = {}
    for language, worker in (entry for manifest in manifests for entry in manifest.workers.items()):
        workers[language] = worker.with_toolchain_of(workers.get(language, worker))
    update: dict[str, object] = {"workers": workers, "builds": [], "spec": None}
    for key in ("libraries", "datasets", "studies"):
        update[key] = reduce(or_, (getattr(manifest, key) for manifest in manifests))
    plan = {planned.id: planned for manifest in manifests for planned in manifest.plan}
    update |= {"plan": list(plan.values()), "format_version": FORMAT_VERSION}
    update["threads"] = sorted({count for manifest in manifests for count in manifest.threads})
    return manifests[0].model_copy(update=update)


def _sources(run: Run) -> Iterator[tuple[str, str | None]]:
    """Yield a run's adapters and schemas, except paths that would escape the new folder."""
    sources = [(info.adapter, run.adapter(name)) for name, info in run.manifest.libraries.items()]
    sources += [(f"datasets/{name}.avsc", run.schema_text(name)) for name in run.manifest.datasets]
    for name, text in sources:
        parts = Path(name).parts
        if parts[:1] in (("workers",), ("datasets",)) and ".." not in parts:
            yield name, text


def _events(runs: Sequence[Run], manifest: Manifest) -> Iterator[Event]:
    """Renumber each run's rounds and groups, so that no two runs' processes are paired."""
    plan_indices = {planned.id: index for index, planned in enumerate(manifest.plan)}
    measured = set()
    for run in runs:
        dropped = {problem.benchmark for problem in of_type(run.events, Problem)}
        indices = {process.benchmark for process in of_type(run.events, Process)} - dropped
        measured |= {run.manifest.plan[index].id for index in indices}
    first_run = first_round = first_group = 0
    for run in runs:
        conditions = run.manifest.model_dump(include={"started", "machine", "controls"})
        default_origin = Origin(name="", **conditions)
        origins = run.origins or [default_origin]
        origins = [origin.model_copy(update={"run": first_run + origin.run}) for origin in origins]
        names = _origin_names(origins)
        yield from (origin.model_copy(update={"name": names[origin.name]}) for origin in origins)
        for event in (event for event in run.events if not isinstance(event, Origin | End)):
            update: dict[str, object] = {}
            if isinstance(event, Process | ColdCall | LoadProcess | Problem):
                benchmark = run.manifest.plan[event.benchmark].id
                update["benchmark"] = plan_indices[benchmark]
                if _is_superseded(event, benchmark in measured):
                    continue
            if isinstance(event, Process | ColdCall | LoadProcess):
                update["origin"] = names.get(event.origin, "")
            if isinstance(event, Process | LoadProcess):
                update["round"] = first_round + event.round
            if isinstance(event, Process):
                update["group"] = None if event.group is None else first_group + event.group
            yield event.model_copy(update=update)
        processes = of_type(run.events, Process)
        first_run = 1 + max(origin.run for origin in origins)
        loads = of_type(run.events, LoadProcess)
        rounds = [*(process.round for process in processes), *(load.round for load in loads)]
        first_round += 1 + max(rounds, default=0)
        first_group += 1 + max((process.group or 0 for process in processes), default=0)


def _origin_names(origins: Sequence[Origin]) -> dict[str, str]:
    """Map each origin's name to `run N`, with `machine M` added if that run had several."""
    names = {}
    for origin in origins:
        machines = [other.name for other in origins if other.run == origin.run]
        suffix = f" machine {machines.index(origin.name) + 1}" if len(machines) > 1 else ""
        names[origin.name] = f"run {origin.run + 1}{suffix}"
    return names


def _is_superseded(event: Event, is_measured: bool) -> bool:
    """Return whether another run measured what this one could not install, run or fit in.

    A library that changed the data stays `lossy`, since no environment causes that.
    """
    is_environmental = isinstance(event, Problem) and event.status in (
        "unavailable",
        "failed",
        "skipped",
    )
    return is_measured and is_environmental


def _interop(runs: Sequence[Run]) -> Interop:
    """Merge the matrices. Libraries that were never in one run have no cell, so are not tried."""
    by_format_and_scenario: dict[object, list[Matrix]] = {}
    for matrix in (matrix for run in runs if run.interop for matrix in run.interop.matrices):
        scenario = matrix.benchmarks[0].scenario if matrix.benchmarks else None
        by_format_and_scenario.setdefault((matrix.format, scenario), []).append(matrix)
    return Interop(matrices=[_matrix(matrices) for matrices in by_format_and_scenario.values()])


def _matrix(matrices: Sequence[Matrix]) -> Matrix:
    indices: dict[BenchmarkId, int] = {}
    cells: dict[tuple[int, int], Cell] = {}
    absent: dict[int, str] = {}
    for matrix in matrices:
        renumbered = [indices.setdefault(member, len(indices)) for member in matrix.benchmarks]
        absent |= {renumbered[index]: reason for index, reason in matrix.absent.items()}
        for cell in matrix.cells:
            update = {"writer": renumbered[cell.writer], "reader": renumbered[cell.reader]}
            cells[renumbered[cell.writer], renumbered[cell.reader]] = cell.model_copy(update=update)
    absent = {index: reason for index, reason in absent.items() if (index, index) not in cells}
    name = matrices[0].format
    return Matrix(format=name, benchmarks=[*indices], cells=[*cells.values()], absent=absent)
