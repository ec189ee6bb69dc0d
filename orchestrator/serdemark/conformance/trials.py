"""Build each library of a worker, and put it through every test."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from serdemark.conformance import spelling, times, values
from serdemark.conformance.candidate import BrokenRuleError, Candidate
from serdemark.datasets.dataset import Payload
from serdemark.measure import host
from serdemark.workers.build import Builder, NotBuilt
from serdemark.workers.manifest import Library, Worker
from serdemark.workers.program import Program


@dataclass(frozen=True)
class Outcome:
    """A library passed unless it has a `fault`. `note` is what it could not carry."""

    library: str
    fault: BrokenRuleError | NotBuilt | None = None
    note: str | None = None


def check(
    worker: Worker, libraries: Sequence[Library], timeout: float, announce: Callable[[str], None]
) -> Iterator[Outcome]:
    table, _ = values.tables()
    flat = _build(worker, [(library, table) for library in libraries], announce)
    cpu = host.choose_cpu(None)
    faults: dict[str, BrokenRuleError | NotBuilt] = {}
    for library in libraries:
        program = flat[library.name]
        if isinstance(program, NotBuilt):
            faults[library.name] = program
            continue
        try:
            with host.pinned(cpu):
                for api in library.apis:
                    values.check(Candidate(program, library, api, timeout))
                    times.check(Candidate(program, library, api, timeout), cpu)
        except BrokenRuleError as error:
            faults[library.name] = error
    sound = [(own, spelling.all_types_for(own)) for own in libraries if own.name not in faults]
    yield from (Outcome(worker.id_of(worker.libraries[name]), why) for name, why in faults.items())
    programs = _build(worker, sound, announce)
    for library, payload in sound:
        yield _all_types(worker.id_of(library), programs[library.name], library, payload, timeout)


def _all_types(
    name: str, program: Program | NotBuilt, library: Library, payload: Payload, timeout: float
) -> Outcome:
    if isinstance(program, NotBuilt):
        return Outcome(name, program)
    try:
        candidate = Candidate(program, library, library.apis[0], timeout)
        return Outcome(name, note=spelling.check(candidate, payload))
    except BrokenRuleError as error:
        return Outcome(name, error)


def _build(
    worker: Worker, wanted: Sequence[tuple[Library, Payload]], announce: Callable[[str], None]
) -> dict[str, Program | NotBuilt]:
    """Libraries that share a runtime and a schema share a build."""
    groups: dict[tuple[str, str], list[tuple[Library, Payload]]] = {}
    built: dict[str, Program | NotBuilt] = {}
    for library, payload in wanted:
        if obstacle := library.obstacle(payload.schema):
            built[library.name] = NotBuilt("unsupported", obstacle)
        else:
            key = worker.runtimes_of(library)[0], repr(payload.schema)
            groups.setdefault(key, []).append((library, payload))
    for (runtime, _), members in groups.items():
        builder = Builder(worker, runtime, announce=announce)
        built |= builder.build(members[0][1].schema, [library for library, _ in members])
    return built
