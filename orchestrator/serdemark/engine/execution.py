"""Carry out a run, from its start or from where it stopped: build, measure, and save."""

import contextlib
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from serdemark.builder.build import NotBuilt
from serdemark.compat.abilities import try_abilities
from serdemark.compat.interop import try_interop
from serdemark.engine import describe, kept_bytes, resume
from serdemark.engine.builds import build_benchmarks, build_keys, using_cache
from serdemark.engine.plan import Plan, plan
from serdemark.errors import UserError, require_utf8
from serdemark.progress import OnProgress, log_to, rough_duration
from serdemark.records.events import End, Event, OverBudget, Problem, Resume
from serdemark.records.manifest import Unfinished
from serdemark.results import reader
from serdemark.results.reader import Run, open_run
from serdemark.results.writer import RunWriter, check_free, new_folder
from serdemark.runner import cores, host
from serdemark.runner.benchmark import Benchmark, programs_of
from serdemark.runner.calibration import Clock
from serdemark.runner.estimate import TimeEstimate, report_seconds
from serdemark.runner.schedule import Schedule, total_seconds
from serdemark.spec import RunSpec
from serdemark.text import quantity

Stages = Callable[[Schedule], Iterator[Event]]
"""Takes from a schedule the events that a run is to have."""


@dataclass
class Execution:
    """One sitting at a run. `folder` is known as soon as there is something to resume."""

    on_progress: OnProgress
    folder: Path | None = None
    is_on_cluster: ClassVar[bool] = False

    def __post_init__(self) -> None:
        self._log = log_to(self.on_progress)
        self._clock = Clock()
        self._start = self._clock.seconds()

    def run(self, spec: RunSpec, out: Path | None, resume: Path | None, trust: bool) -> Run:
        """Start a run in `out`, or go on with the one in `resume`."""
        if resume is None:
            return self._start_run(spec, out)
        if out or spec != RunSpec(data=spec.data):
            raise UserError(
                "--resume takes all its options from the run. Leave the others out, but for "
                "--trust, and --data if a file has moved."
            )
        return self._resume(resume, trust, spec.data)

    def _start_run(self, spec: RunSpec, out: Path | None) -> Run:
        check_free(out)
        self._check(spec)
        if spec.keep_bytes:
            kept_bytes.check_folder(spec.keep_bytes, out)
        for path in (Path.cwd(), *spec.paths):
            require_utf8(path)
        planned = plan(spec, self._log)
        with RunWriter(new_folder(out)) as writer:
            unfinished = Unfinished(
                folder=str(Path.cwd()), spec=planned.spec, is_on_cluster=self.is_on_cluster
            )
            resume.claim(unfinished)
            writer.remember(unfinished)
            self.folder = writer.folder
            return self.record(planned, writer)

    def _check(self, spec: RunSpec) -> None:
        """Refuse an option that has no meaning where the run is measured."""
        if spec.each_machine:
            raise UserError("--each-machine needs a cluster. Add --cluster ADDRESS.")

    def _resume(self, folder: Path, trust: bool, data: Sequence[Path]) -> Run:
        """`data` gives the new places of the run's data files, if they have moved."""
        if (folder / reader.MANIFEST).exists() or not (folder / reader.UNFINISHED).exists():
            saved = open_run(folder)
            if saved.is_complete:
                self._log("That run has nothing left to do.")
                if (folder / reader.UNFINISHED).exists():
                    with RunWriter(folder) as writer:
                        writer.finish()
                return saved
        unfinished = reader.unfinished(folder)
        if unfinished is None:
            raise UserError(f"{folder} has lost its {reader.UNFINISHED}. Start a new run.")
        if unfinished.is_on_cluster != self.is_on_cluster:
            raise UserError(
                f"{folder} was measured on a cluster. Add --cluster ADDRESS."
                if unfinished.is_on_cluster
                else f"{folder} was measured on this machine. Leave out --cluster."
            )
        if not trust:
            resume.require_own(unfinished, folder)
        self._log(f"Going on with {folder}.")
        spec = resume.with_data(unfinished, data)
        with contextlib.chdir(unfinished.folder if Path(unfinished.folder).is_dir() else "."):
            planned = plan(spec, self._log)
        with RunWriter(folder) as writer:
            self.folder = folder
            return self.record(planned, writer)

    def record(self, planned: Plan, writer: RunWriter, stages: Stages = Schedule.events) -> Run:
        """Do what the writer's folder lacks of a whole run."""
        with using_cache():
            earlier = (
                open_run(writer.folder) if (writer.folder / reader.MANIFEST).exists() else None
            )
            benchmarks = self._measure(planned, earlier, writer, stages)
            with cores.working(self._log):
                if planned.spec.keep_bytes:
                    kept_bytes.save(benchmarks, planned.spec.keep_bytes, self._log)
                if planned.spec.interop and not (earlier and earlier.interop):
                    writer.save(try_interop(benchmarks, self._log))
                if not (earlier and earlier.abilities):
                    self._try_abilities(planned, writer)
            writer.append(End(seconds=round(self._clock.seconds() - self._start, 1)))
            writer.finish()
        return open_run(writer.folder)

    def _measure(
        self, planned: Plan, earlier: Run | None, writer: RunWriter, stages: Stages
    ) -> list[Benchmark]:
        """Build and time what is left, and return the benchmarks with their builds."""
        spec, log = planned.spec, self._log
        cpu, keys = earlier.manifest.controls.cpu if earlier else spec.cpu, build_keys(planned)
        if earlier:
            controls = earlier.manifest.controls
            resume.require_cpu(earlier.manifest)
            resume.require_same(earlier.manifest, describe.manifest(planned, [], controls, keys))
        deadline = self._foresee(planned, announce=not earlier and stages is Schedule.events)
        benchmarks = build_benchmarks(planned, log)
        built = programs_of(benchmarks)
        with cores.measuring(cpu, log) as core:
            if not core.controls.priority_raised:
                log("No right to raise the priority (that takes root or CAP_SYS_NICE). Going on.")
            manifest = describe.manifest(planned, built, core.controls, keys)
            events = earlier.events if earlier else []
            if earlier:
                resume.require_same(earlier.manifest, manifest)
                resume.require_built(events, benchmarks)
                manifest = earlier.manifest
                writer.reopen(len(events))
                writer.append(Resume(at=describe.now()))
            else:
                writer.begin(manifest, describe.sources(benchmarks))
            settled = {event.benchmark for event in events if isinstance(event, Problem)}
            runnable, problems = split_by_build(dict(enumerate(benchmarks)))
            for problem in (own for own in problems if own.benchmark not in settled):
                writer.append(problem)
            schedule = Schedule(
                runnable,
                manifest.profile,
                manifest.seed,
                core,
                self._clock,
                self.on_progress,
                events,
                deadline,
            )
            for event in stages(schedule):
                writer.append(event)
        return benchmarks

    def _foresee(self, planned: Plan, *, announce: bool) -> float:
        """Say how long measuring will take, and return the time by which it must end."""
        spec, profile = planned.spec, planned.profile
        able = [own for own in planned.benchmarks if own.unsupported_reason is None]
        cpus = cores.nearby_cpus(host.cpus_by_merit(spec.cpu)[0])
        estimate = TimeEstimate(profile, len(cpus), self._clock.calibrate())
        interop = estimate.interop_seconds(able) if spec.interop else 0
        afterwards = interop + report_seconds(able)
        seconds = total_seconds(able, profile, estimate) + afterwards
        if announce:
            names = {own.id.library for own in planned.benchmarks}
            libraries = quantity(len(names), "library", "libraries")
            is_over = spec.budget and seconds > spec.budget
            unforeseen = "any builds and the abilities" if planned.for_abilities else "any builds"
            self._log(
                f"{libraries}, {profile.name} profile. Apart from {unforeseen}, that takes about "
                f"{rough_duration(seconds)}{', which is over the budget' if is_over else ''}."
            )
        return self._start + spec.budget - afterwards if spec.budget else math.inf

    def _try_abilities(self, planned: Plan, writer: RunWriter) -> None:
        spec, wanted = planned.spec, planned.for_abilities
        if wanted and spec.budget:
            writer.append(OverBudget(left_out=["the abilities, whose builds cannot be foreseen"]))
        elif wanted:
            writer.save(try_abilities(wanted, spec.system_toolchains, planned.limits, self._log)[0])


def split_by_build(
    benchmarks: Mapping[int, Benchmark],
) -> tuple[dict[int, Benchmark], list[Problem]]:
    """Return the benchmarks that were built, by their index, and a problem for each of the rest."""
    runnable, problems = {}, []
    for at, benchmark in benchmarks.items():
        if isinstance(fault := benchmark.launcher, NotBuilt):
            problems.append(Problem(benchmark=at, status=fault.status, reason=fault.reason))
        else:
            runnable[at] = benchmark
    return runnable, problems
