"""Execute a plan on this machine: build, measure, run the untimed tests, and save."""

import math

from serdemark.compat.abilities import check_abilities
from serdemark.compat.interop import check_interop
from serdemark.engine import close_calls, describe, kept_bytes, resume
from serdemark.engine.builds import build_benchmarks, build_keys, using_cache
from serdemark.engine.plan import Plan
from serdemark.progress import OnProgress, log_to, rough_duration
from serdemark.records.events import End, OverBudget, Resume
from serdemark.records.interop import Interop
from serdemark.results import reader
from serdemark.results.reader import Run, open_run
from serdemark.results.writer import RunWriter
from serdemark.runner import cores, host
from serdemark.runner.benchmark import Benchmark, programs_of
from serdemark.runner.calibration import Clock
from serdemark.runner.estimate import TimeEstimate, report_seconds
from serdemark.runner.schedule import Scheduler
from serdemark.runner.task_runner import TaskRunner
from serdemark.text import quantity


class LocalExecutor:
    """Executes a plan on one core of this machine. `--budget` counts from its creation."""

    def __init__(self, on_progress: OnProgress, scheduler: Scheduler | None = None) -> None:
        self._on_progress = on_progress
        self._log = log_to(on_progress)
        self._scheduler = scheduler
        self._interop: Interop | None = None
        self._clock = Clock()
        self._start = self._clock.seconds()

    def execute(self, plan: Plan, writer: RunWriter) -> Run:
        with using_cache():
            is_started = (writer.folder / reader.MANIFEST).exists()
            saved_run = open_run(writer.folder) if is_started else None
            self._interop = saved_run.interop if saved_run else None
            benchmarks = self._measure(plan, saved_run, writer)
            with cores.working(self._log):
                if plan.spec.keep_bytes:
                    kept_bytes.save(benchmarks, plan.spec.keep_bytes, self._log)
                if plan.spec.interop and not self._interop:
                    writer.save(check_interop(benchmarks, self._log))
                if plan.ability_benchmarks and not (saved_run and saved_run.abilities):
                    self._check_abilities(plan, writer)
            writer.append(End(seconds=round(self._clock.seconds() - self._start, 1)))
            writer.finish()
        return open_run(writer.folder)

    def _measure(self, plan: Plan, saved_run: Run | None, writer: RunWriter) -> list[Benchmark]:
        """Build and time what is left, and return the benchmarks with their launchers."""
        cpu, keys = plan.spec.cpu, build_keys(plan)
        if saved_run:  # Fail before the builds, where that is possible.
            controls = saved_run.manifest.controls
            cpu = controls.cpu
            resume.require_cpu(saved_run.manifest)
            resume.require_same(saved_run.manifest, describe.manifest(plan, [], controls, keys))
        is_announced = not saved_run and self._scheduler is None
        deadline = self._estimate_duration(plan, announce=is_announced)
        benchmarks = build_benchmarks(plan, self._log)
        if plan.profile.is_adaptive and plan.spec.interop and not self._interop:
            with cores.working(self._log):  # Which calls are close depends on who reads whom.
                self._interop = check_interop(benchmarks, self._log)
        with cores.measuring(cpu, self._log) as core:
            if not core.controls.priority_raised:
                self._log("Measuring at normal priority: raising it needs root or CAP_SYS_NICE.")
            manifest = describe.manifest(plan, programs_of(benchmarks), core.controls, keys)
            events = saved_run.events if saved_run else []
            if saved_run:
                resume.require_same(saved_run.manifest, manifest)
                resume.require_built(events, benchmarks)
                manifest = saved_run.manifest
                writer.truncate_events(len(events))
                writer.append(Resume(time=describe.now()))
            else:
                writer.begin(manifest, describe.sources(benchmarks))
            if self._interop:
                writer.save(self._interop)
            by_index = dict(enumerate(benchmarks))
            runner = TaskRunner(
                by_index, manifest, core, self._clock, self._on_progress, events, deadline
            )
            for event in runner.run(
                self._scheduler or close_calls.scheduler_for(manifest, self._interop)
            ):
                writer.append(event)
        return benchmarks

    def _estimate_duration(self, plan: Plan, *, announce: bool) -> float:
        """Estimate the run's duration, and return the time by which measuring must end."""
        spec, profile = plan.spec, plan.profile
        supported = [benchmark for benchmark in plan.benchmarks if not benchmark.unsupported_reason]
        cpus = cores.nearby_cpus(host.cpus_by_preference(spec.cpu)[0])
        estimate = TimeEstimate(profile, len(cpus), self._clock.calibrate())
        interop_seconds = estimate.interop_seconds(supported) if spec.interop else 0
        untimed_seconds = interop_seconds + report_seconds(supported)
        seconds = estimate.schedule_seconds(supported, plan.thread_counts) + untimed_seconds
        if announce:
            library_ids = {benchmark.id.library for benchmark in plan.benchmarks}
            libraries = quantity(len(library_ids), "library", "libraries")
            excluded = "any builds and the abilities" if plan.ability_benchmarks else "any builds"
            warning = ", which is over the budget" if spec.budget and seconds > spec.budget else ""
            self._log(
                f"{libraries}, {profile.name} profile. Apart from {excluded}, that takes about "
                f"{rough_duration(seconds)}{warning}."
            )
        return self._start + spec.budget - untimed_seconds if spec.budget else math.inf

    def _check_abilities(self, plan: Plan, writer: RunWriter) -> None:
        if plan.spec.budget:
            writer.append(OverBudget(left_out=["the abilities, whose build time is unknown"]))
            return
        abilities, _ = check_abilities(
            plan.ability_benchmarks, plan.spec.system_toolchains, plan.limits, self._log
        )
        writer.save(abilities)
