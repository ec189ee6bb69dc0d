"""Write runs whose figures are known, with the reference run's libraries and made-up events."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from serdemark import model
from serdemark.store.writer import RunWriter, new_folder

REFERENCE = Path(__file__).parents[2] / "results" / "reference"
HEAD = model.Manifest.model_validate_json((REFERENCE / "run.json").read_bytes())
STEADY = (1, 1.002, 0.998, 1.001, 0.999)


@dataclass(frozen=True)
class Library:
    """`factors` scales the times in each process. `like` lends its traits to a new name.

    Libraries of one format and `layout` read each other. `lacks` names abilities.
    """

    name: str
    write: float = 1000
    read: float = 1000
    size: int = 1000
    factors: Sequence[float] = STEADY
    problem: tuple[str, str] | None = None
    like: str | None = None
    traits: dict = field(default_factory=dict)
    noisy: bool = False
    out_of_time: bool = False
    layout: str = ""
    lacks: Sequence[str] = ()


def write(folder, libraries, *, dataset="person", floor=100, values=1, samples=10, **changes):
    """Each process has two warm-up blocks, five quiet blocks, and one that is slow and noisy."""
    traits = {
        each.name: HEAD.libraries[each.like or each.name].model_copy(update=each.traits)
        for each in libraries
    }
    head = HEAD.model_copy(
        update={
            "libraries": traits,
            "datasets": {dataset: HEAD.datasets["person"]},
            "plan": [_planned(each.name, dataset, values) for each in libraries],
            "profile": HEAD.profile.model_copy(update={"rounds": len(libraries[0].factors)}),
            **changes,
        }
    )
    sources = {
        info.adapter: f"// </script><b>{name}</b>".encode()
        for name, info in traits.items()
        if ".." not in info.adapter
    }
    with RunWriter(new_folder(folder)) as writer:
        writer.begin(head, sources)
        for at, library in enumerate(libraries):
            for number in range(len(library.factors)):
                writer.append(_process(at, number, library, floor, values, samples))
            if library.problem:
                status, reason = library.problem
                writer.append(model.Problem(subject=at, status=status, reason=reason))
        writer.save(_interop(libraries, head))
        writer.save(_abilities(libraries))
        writer.append(model.End(seconds=1))
        writer.finish()
    return folder


def _interop(libraries, head):
    formats = {}
    for library, planned in zip(libraries, head.plan, strict=True):
        formats.setdefault(head.libraries[library.name].format, []).append((library, planned))
    matrices = [
        model.Matrix(
            format=name,
            parties=[planned.subject for _, planned in members],
            cells=[
                model.Cell(writer=w, reader=r, outcome="same")
                if writer.layout == reader.layout
                else model.Cell(writer=w, reader=r, outcome="refused", detail="<b>other</b> layout")
                for w, (writer, _) in enumerate(members)
                for r, (reader, _) in enumerate(members)
            ],
        )
        for name, members in formats.items()
    ]
    return model.Interop(matrices=matrices)


def _abilities(libraries):
    trials = [
        model.Trial(library=own.name, ability=name, answer="no" if name in own.lacks else "yes")
        for own in libraries
        for name in get_args(model.Ability)
    ]
    return model.Abilities(trials=trials)


def _planned(library, dataset, values):
    runtime = next(iter(HEAD.workers[library.partition("/")[0]].runtimes.values()))
    names = {"dataset": dataset, "library": library, "runtime": runtime}
    subject = model.Subject(**names, scale=1, api="bytes", mode="whole", gc="excluded")
    return model.Planned(subject=subject, operations=list(model.BOTH_WAYS), values=values)


def _process(at, number, library, floor, values, samples):
    quiet, slow = (floor, floor), (floor, 2 * floor)

    def blocks(ns, probes=quiet, count=5):
        return [model.Block(ns=[round(ns)] * samples, batch=1, probes=probes)] * count

    def series(ns):
        warmup = model.WarmupBlock(calls=1, total_ns=1, call_ns=9 * ns, jit_ns=0, probes=quiet)
        return model.Series(
            warmup=[warmup] * 2,
            settled=True,
            blocks=blocks(ns, slow) if library.noisy else blocks(ns) + blocks(3 * ns, slow, 1),
            out_of_time=library.out_of_time,
        )

    size, factor = library.size * values, library.factors[number]
    return model.Process(
        **{"subject": at, "round": number, "runtime_version": "1", "seconds": 1, "size": size},
        **{"clock_cost_ns": 1, "clock_resolution_ns": 1, "characters": None},
        **{"steal_seconds": 0, "involuntary_switches": 0},
        compression={
            "zstd": model.Compression(size=size // 2, compress=blocks(700), decompress=blocks(300))
        },
        series={
            "serialize": series(library.write * factor),
            "deserialize": series(library.read * factor),
        },
    )
