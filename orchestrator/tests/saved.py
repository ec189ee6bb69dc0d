"""Write runs with known times, using the reference run's libraries and synthetic events."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from serdemark.records.events import (
    Block,
    Compression,
    End,
    LoadProcess,
    LoadSeries,
    Problem,
    Process,
    Series,
    WarmupBlock,
)
from serdemark.records.interop import Abilities, Ability, AbilityAnswer, Cell, Interop, Matrix
from serdemark.records.manifest import Manifest, PlannedBenchmark
from serdemark.results.migration import with_changes, with_fetch_failure
from serdemark.results.writer import RunWriter, new_folder
from serdemark.spec import BenchmarkId

REFERENCE = Path(__file__).parents[2] / "results" / "reference"
HEAD = Manifest.model_validate_json((REFERENCE / "run.json").read_bytes())
PLAIN = {"differs": [], "unmaintained": "", "unsafe": "", "fixed_schema": False}
_USUAL = {"scale": 1, "api": "bytes", "mode": "whole", "gc": "excluded"}
STEADY = (1, 1.002, 0.998, 1.001, 0.999)


@dataclass(frozen=True)
class Library:
    """`factors` scales the times in each process, and `copy` is the time of each copy.
    `combined` has the times of operations that include it. `like` lends its traits to a new name.

    `loads` gives, by the number of threads, the scaling and the factor on the CPU time.
    `compress` is zstd's time for one message.

    Libraries of one format and `layout` read each other. `lacks` names abilities, and `scenario`
    changes the keys of its benchmark's id.
    """

    name: str
    write: float = 1000
    read: float = 1000
    size: int = 1000
    copy: float | None = None
    open: float | None = None
    compress: int = 700
    combined: dict = field(default_factory=dict)
    loads: dict = field(default_factory=dict)
    factors: Sequence[float] = STEADY
    problem: tuple[str, str] | None = None
    like: str | None = None
    traits: dict = field(default_factory=dict)
    noisy: bool = False
    out_of_time: bool = False
    layout: str = ""
    lacks: Sequence[str] = ()
    only_reads: bool = False
    scenario: dict = field(default_factory=dict)


TABLE_LIBRARIES = [
    Library("go/json", write=400, read=600, size=2000),
    Library("go/ipc", open=500, like="go/json", traits={"format": "arrow"}),
    Library("go/parquet", read=2000, open=100, like="go/json", traits={"format": "parquet"}),
]
_SCALES, _CONTENDS = {1: (1, 1), 4: (3.8, 1.5)}, {1: (1, 1), 4: (1.5, 3)}
UNDER_LOAD = [
    Library("go/json", write=4000, read=6000, loads=_SCALES),
    Library("go/protobuf", write=500, read=500, loads=_CONTENDS),
    Library("go/msgp", write=1000, read=1000),
    Library("node/json", write=3000, read=8000, loads=_SCALES),
    Library("node/protobufjs", write=3000, read=7000, loads=_SCALES),
    Library("node/msgpackr", write=3000, read=9000, loads=_SCALES),
]


def write(folder, libraries, *, dataset="person", floor=100, values=1, samples=10, **changes):
    """Each process has two warm-up blocks, five quiet blocks, and one that is slow and noisy."""
    traits = {
        library.name: HEAD.libraries[library.like or library.name].model_copy(
            update=PLAIN | library.traits
        )
        for library in libraries
    }
    plan = [_planned(library, dataset, values) for library in libraries]
    manifest = HEAD.model_copy(
        update={
            "libraries": traits,
            "datasets": {planned.id.dataset: HEAD.datasets["person"] for planned in plan},
            "plan": plan,
            "profile": HEAD.profile.model_copy(update={"rounds": len(libraries[0].factors)}),
            "threads": sorted({threads for library in libraries for threads in library.loads}),
            **changes,
        }
    )
    sources = {
        info.adapter: f"// </script><b>{name}</b>".encode()
        for name, info in traits.items()
        if ".." not in info.adapter
    }
    with RunWriter(new_folder(folder)) as writer:
        writer.begin(manifest, sources)
        for index, library in enumerate(libraries):
            for number in range(len(library.factors)):
                writer.append(_process(index, number, library, floor, values, samples))
                for threads in library.loads:
                    writer.append(_load_process(index, number, threads, library))
            if library.problem:
                status, reason = library.problem
                problem = Problem(benchmark=index, status=status, reason=reason)
                writer.append(with_fetch_failure(with_changes(problem)))
        writer.save(_interop(libraries, manifest))
        writer.save(_abilities(libraries))
        writer.append(End(seconds=1))
        writer.finish()
    return folder


def _interop(libraries, manifest):
    formats = {}
    for library, planned in zip(libraries, manifest.plan, strict=True):
        key = manifest.libraries[library.name].format, planned.id.scenario
        formats.setdefault(key, []).append((library, planned))
    matrices = [
        Matrix(
            format=name,
            benchmarks=[planned.id for _, planned in members],
            cells=[
                Cell(writer=writer_index, reader=reader_index, outcome="same")
                if writer.layout == reader.layout
                else Cell(
                    writer=writer_index,
                    reader=reader_index,
                    outcome="refused",
                    detail="<b>other</b> layout",
                )
                for writer_index, (writer, _) in enumerate(members)
                if not writer.only_reads
                for reader_index, (reader, _) in enumerate(members)
            ],
        )
        for (name, _), members in formats.items()
    ]
    return Interop(matrices=matrices)


def _abilities(libraries):
    answers = [
        AbilityAnswer(
            library=library.name, ability=name, answer="no" if name in library.lacks else "yes"
        )
        for library in {entry.name: entry for entry in libraries}.values()
        for name in get_args(Ability)
    ]
    return Abilities(answers=answers)


def _times(library):
    copies = dict.fromkeys(("from_plain", "to_plain"), library.copy) if library.copy else {}
    writing = {} if library.only_reads else {"serialize": library.write}
    opening = {"open": library.open} if library.open else {}
    return {**writing, "deserialize": library.read, **opening, **copies, **library.combined}


def _planned(library, dataset, values):
    name, title = next(iter(HEAD.workers[library.name.partition("/")[0]].runtimes.items()))
    names = {"dataset": dataset, "library": library.name, "runtime": title, "runtime_name": name}
    subject = BenchmarkId(**names | _USUAL | library.scenario)
    return PlannedBenchmark(subject=subject, operations=[*_times(library)], values=values)


def _load_process(index, number, threads, library):
    scaling, cpu_factor = library.loads[threads]
    series = {
        name: LoadSeries(
            calls=1000,
            calls_per_second=scaling * 1e9 / ns,
            cpu_ns=round(1000 * ns * cpu_factor * library.factors[number]),
            is_quiet=not library.noisy,
        )
        for name, ns in _times(library).items()
    }
    keys = {"round": number, "threads": threads, "peak_resident_bytes": threads * 50_000_000}
    return LoadProcess(benchmark=index, sharing="shared", series=series, **keys)


def _process(index, number, library, floor, values, samples):
    quiet, slow = (floor, floor), (floor, 2 * floor)

    def blocks(ns, calibration=quiet, count=5):
        return [Block(ns=[round(ns)] * samples, batch=1, calibration=calibration)] * count

    def series(ns):
        warmup = WarmupBlock(calls=1, total_ns=1, call_ns=9 * ns, jit_ns=0, calibration=quiet)
        return Series(
            warmup=[warmup] * 2,
            settled=True,
            blocks=blocks(ns, slow) if library.noisy else blocks(ns) + blocks(3 * ns, slow, 1),
            out_of_time=library.out_of_time,
        )

    def passes(ns):
        return [Block(ns=[ns * values] * samples, batch=values, calibration=quiet)] * 5

    size, factor = library.size * values, library.factors[number]
    return Process(
        **{"subject": index, "round": number, "runtime_version": "1", "seconds": 1, "size": size},
        **{"clock_cost_ns": 1, "clock_resolution_ns": 1, "characters": None},
        **{"steal_seconds": 0, "involuntary_switches": 0},
        compression={
            "zstd": Compression(
                size=size // 2, compress=passes(library.compress), decompress=passes(300)
            )
        },
        series={name: series(ns * factor) for name, ns in _times(library).items()},
    )
