"""Build each library of a worker, and put it through every test of `serdemark check`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from serdemark.builder.build import NotBuilt
from serdemark.builder.manifest import Library, Worker
from serdemark.builder.targets import BuildPlan, Built, Target
from serdemark.compat.conformance import same_job, spelling, times, values
from serdemark.compat.conformance.rules import BrokenRuleError
from serdemark.data.dataset import Payload
from serdemark.progress import Say
from serdemark.runner import cores
from serdemark.runner.client import Limits
from serdemark.runner.launcher import Launcher

_NOT_DECLARED = (
    "its manifest has no `differs`, so reports show it as not declared. Add `differs = []` if it "
    "does the standard job."
)


@dataclass(frozen=True)
class Verdict:
    """A library passed unless it has a `fault`. `note` is what it could not carry."""

    library: str
    fault: BrokenRuleError | NotBuilt | None = None
    note: str | None = None
    warnings: Sequence[str] = ()


def check(
    worker: Worker, libraries: Sequence[Library], limits: Limits, say: Say
) -> Iterator[Verdict]:
    table, _ = values.tables()
    flat = _build(worker, [(library, table) for library in libraries], say)
    sound, warnings = [], {}
    for library, program in zip(libraries, flat, strict=True):
        if isinstance(program, NotBuilt):
            yield Verdict(worker.id_of(library), program)
            continue
        launchers = [Launcher(program, library, api, limits) for api in library.apis]
        try:
            warnings[library.name] = _check_on_tables(launchers, say)
            sound.append((library, spelling.all_types_for(library)))
        except BrokenRuleError as error:
            yield Verdict(worker.id_of(library), error)
    for (library, payload), program in zip(sound, _build(worker, sound, say), strict=True):
        name = worker.id_of(library)
        if isinstance(program, NotBuilt):
            yield Verdict(name, program)
            continue
        try:
            note = spelling.check(Launcher(program, library, library.apis[0], limits), payload)
            yield Verdict(name, note=note, warnings=warnings[library.name])
        except BrokenRuleError as error:
            yield Verdict(name, error)


def _check_on_tables(launchers: Sequence[Launcher], say: Say) -> list[str]:
    """Return warnings. The rules of the standard job fail only a manifest that has `differs`."""
    warnings = []
    with cores.measuring(None, say) as core:
        for launcher in launchers:
            values.check(launcher)
            times.check(launcher, core.controls.cpu)
            for fault in same_job.faults(launcher):
                if launcher.library.differs is not None:
                    raise fault
                warnings.append(f"{fault.rule}: {fault}")
    return [_NOT_DECLARED, *dict.fromkeys(warnings)] if launchers[0].library.differs is None else []


def _build(worker: Worker, wanted: Sequence[tuple[Library, Payload]], say: Say) -> list[Built]:
    targets = [
        Target(worker, own, worker.runtimes_of(own)[0], schema, own.unsupported_reason(schema))
        for own, schema in ((library, payload.schema) for library, payload in wanted)
    ]
    with cores.working(say):
        return BuildPlan(targets, False, say).build()
