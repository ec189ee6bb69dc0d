"""Build each library of a worker, and put it through every test of `serdemark check`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from serdemark.builder.build import NotBuilt
from serdemark.builder.manifest import Library, Worker
from serdemark.builder.targets import Built, Target, build_targets
from serdemark.compat.conformance import all_types, same_job, times, values
from serdemark.compat.conformance.rules import BrokenRuleError
from serdemark.data.dataset import Payload
from serdemark.progress import Log
from serdemark.runner import cores
from serdemark.runner.benchmark import Launcher
from serdemark.runner.client import Limits

_NOT_DECLARED = (
    "its manifest has no `differs`, so reports show it as not declared. Add `differs = []` if it "
    "does the standard job."
)


@dataclass(frozen=True)
class CheckResult:
    """A library passed unless it has a `fault`. `note` is what it could not carry."""

    library: str
    fault: BrokenRuleError | NotBuilt | None = None
    note: str | None = None
    warnings: Sequence[str] = ()


def check(
    worker: Worker, libraries: Sequence[Library], limits: Limits, log: Log
) -> Iterator[CheckResult]:
    table, _ = values.tables()
    flat = _build(worker, [(library, table) for library in libraries], log)
    sound, warnings = [], {}
    for library, program in zip(libraries, flat, strict=True):
        if isinstance(program, NotBuilt):
            yield CheckResult(worker.id_of(library), program)
            continue
        launchers = [Launcher(program, library, api, limits) for api in library.apis]
        try:
            warnings[library.name] = _check_on_tables(launchers, log)
            sound.append((library, all_types.all_types_for(library)))
        except BrokenRuleError as error:
            yield CheckResult(worker.id_of(library), error)
    for (library, payload), program in zip(sound, _build(worker, sound, log), strict=True):
        name = worker.id_of(library)
        if isinstance(program, NotBuilt):
            yield CheckResult(name, program)
            continue
        try:
            note = all_types.check(Launcher(program, library, library.apis[0], limits), payload)
            yield CheckResult(name, note=note, warnings=warnings[library.name])
        except BrokenRuleError as error:
            yield CheckResult(name, error)


def _check_on_tables(launchers: Sequence[Launcher], log: Log) -> list[str]:
    """Return warnings. The rules of the standard job fail only a manifest that has `differs`."""
    warnings = []
    with cores.measuring(None, log) as core:
        for launcher in launchers:
            values.check(launcher)
            times.check(launcher, core.controls.cpu)
            for fault in same_job.faults(launcher):
                if launcher.library.differs is not None:
                    raise fault
                warnings.append(f"{fault.rule}: {fault}")
    return [_NOT_DECLARED, *dict.fromkeys(warnings)] if launchers[0].library.differs is None else []


def _build(worker: Worker, wanted: Sequence[tuple[Library, Payload]], log: Log) -> list[Built]:
    targets = [
        Target(worker, own, worker.runtimes_of(own)[0], schema, own.unsupported_reason(schema))
        for own, schema in ((library, payload.schema) for library, payload in wanted)
    ]
    with cores.working(log):
        return build_targets(targets, False, log)
