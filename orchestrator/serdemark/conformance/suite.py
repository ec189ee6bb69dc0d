"""Build each library of a worker, and put it through every test."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from serdemark.conformance import spelling, times, values
from serdemark.conformance.rules import BrokenRuleError
from serdemark.datasets.dataset import Payload
from serdemark.measure import cores
from serdemark.measure.channel import Limits
from serdemark.measure.party import Party
from serdemark.workers.build import NotBuilt
from serdemark.workers.manifest import Library, Worker
from serdemark.workers.prepare import Built, Order, Preparation


@dataclass(frozen=True)
class Result:
    """A library passed unless it has a `fault`. `note` is what it could not carry."""

    library: str
    fault: BrokenRuleError | NotBuilt | None = None
    note: str | None = None


def check(
    worker: Worker, libraries: Sequence[Library], limits: Limits, announce: Callable[[str], None]
) -> Iterator[Result]:
    table, _ = values.tables()
    flat = _build(worker, [(library, table) for library in libraries], announce)
    sound = []
    for library, program in zip(libraries, flat, strict=True):
        if isinstance(program, NotBuilt):
            yield Result(worker.id_of(library), program)
            continue
        try:
            with cores.measuring(None, announce) as controls:
                for api in library.apis:
                    values.check(Party(program, library, api, limits))
                    times.check(Party(program, library, api, limits), controls.cpu)
            sound.append((library, spelling.all_types_for(library)))
        except BrokenRuleError as error:
            yield Result(worker.id_of(library), error)
    for (library, payload), program in zip(sound, _build(worker, sound, announce), strict=True):
        yield _all_types(worker.id_of(library), program, library, payload, limits)


def _all_types(
    name: str, program: Built, library: Library, payload: Payload, limits: Limits
) -> Result:
    if isinstance(program, NotBuilt):
        return Result(name, program)
    try:
        party = Party(program, library, library.apis[0], limits)
        return Result(name, note=spelling.check(party, payload))
    except BrokenRuleError as error:
        return Result(name, error)


def _build(
    worker: Worker, wanted: Sequence[tuple[Library, Payload]], announce: Callable[[str], None]
) -> list[Built]:
    orders = [
        Order(worker, own, worker.runtimes_of(own)[0], payload.schema, own.obstacle(payload.schema))
        for own, payload in wanted
    ]
    with cores.working(announce):
        return Preparation(orders, False, announce).build()
