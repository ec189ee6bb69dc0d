"""Build each library of a worker, and run all the tests of `serdemark check` on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from serdemark.builder.build import BuildFailure
from serdemark.builder.manifest import Library, Worker
from serdemark.builder.targets import BuildResult, Target, build_targets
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
    """One library's result. It passed unless it has a `fault`. `note` names its limitations."""

    library: str
    fault: BrokenRuleError | BuildFailure | None = None
    note: str | None = None
    warnings: Sequence[str] = ()


def check(
    worker: Worker, libraries: Sequence[Library], limits: Limits, log: Log
) -> Iterator[CheckResult]:
    table, _ = values.tables()
    table_builds = _build(worker, [(library, table) for library in libraries], log)
    passed, warnings = [], {}
    for library, program in zip(libraries, table_builds, strict=True):
        if isinstance(program, BuildFailure):
            yield CheckResult(worker.id_of(library), program)
            continue
        launchers = [Launcher(program, library, api, limits) for api in library.apis]
        try:
            warnings[library.name] = _check_on_tables(launchers, log)
            passed.append((library, all_types.all_types_for(library)))
        except BrokenRuleError as error:
            yield CheckResult(worker.id_of(library), error)
    for (library, payload), program in zip(passed, _build(worker, passed, log), strict=True):
        name = worker.id_of(library)
        if isinstance(program, BuildFailure):
            yield CheckResult(name, program)
            continue
        try:
            note = all_types.check(Launcher(program, library, library.apis[0], limits), payload)
            yield CheckResult(name, note=note, warnings=warnings[library.name])
        except BrokenRuleError as error:
            yield CheckResult(name, error)


def _check_on_tables(launchers: Sequence[Launcher], log: Log) -> list[str]:
    """Test on flat tables and return warnings. Without `differs`, a caveat is only a warning."""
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


def _build(worker: Worker, pairs: Sequence[tuple[Library, Payload]], log: Log) -> list[BuildResult]:
    targets = []
    for library, payload in pairs:
        runtime, reason = worker.runtimes_of(library)[0], library.unsupported_reason(payload.schema)
        targets.append(Target(worker, library, runtime, payload.schema, reason))
    with cores.working(log):
        return build_targets(targets, False, log)
