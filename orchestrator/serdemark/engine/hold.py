"""Run one benchmark in a loop, for a profiler to attach to."""

import shlex
from collections.abc import Callable

from serdemark.builder.build import BuildFailure
from serdemark.engine.builds import build_benchmarks, using_cache
from serdemark.engine.plan import make_plan
from serdemark.errors import UserError
from serdemark.progress import Log
from serdemark.records.base import Operation
from serdemark.runner import cores, verification
from serdemark.runner.benchmark import programs_of
from serdemark.runner.calibration import Clock
from serdemark.runner.client import WorkerError
from serdemark.runner.sampler import Sampler
from serdemark.spec import RunSpec


def hold(spec: RunSpec, operation: Operation, log: Log, on_ready: Callable[[str], None]) -> str:
    """Loop until interrupted, or return why that is not possible. `--with` selects the version."""
    plan = make_plan(spec, log)
    overridden = [benchmark for benchmark in plan.benchmarks if "@" in benchmark.id.library]
    candidates = overridden or plan.benchmarks
    if len(candidates) != 1:
        raise UserError(
            f"--hold takes one benchmark, and this selects {len(candidates)}. Give one --library, "
            "with one dataset, API, mode and runtime."
        )
    [benchmark] = candidates
    name, gc, worker = benchmark.id.library, benchmark.id.gc, benchmark.worker
    if operation not in benchmark.operations:
        raise UserError(f"{name} has no {operation}. Give {' or '.join(benchmark.operations)}.")
    with using_cache():
        [benchmark] = build_benchmarks(plan, log, [plan.benchmarks.index(benchmark)])
        if isinstance(benchmark.launcher, BuildFailure):
            return f"{name} is {benchmark.launcher.status}: {benchmark.launcher.reason}"
        [program] = programs_of([benchmark])
        try:
            with (
                cores.measuring(spec.cpu, log) as core,
                benchmark.start(gc, "hold") as (client, hello),
            ):
                verification.round_trip(client, benchmark.payload)
                values = len(benchmark.payload.values)
                sampler = Sampler(client, hello, [operation], values, gc, Clock())
                sampler.warm_up(worker.min_warmup_seconds(gc), worker.warmup_calls)
                command, _ = program.launch(benchmark.library, gc, "hold")
                log(f"In {program.folder}: {shlex.join(command)}")
                cpu = core.controls.cpu
                on_ready(f"Process {client.pid} holds {name} in {operation} on CPU {cpu}.")
                sampler.loop()
        except (WorkerError, verification.LossyError) as error:
            return f"{name} cannot be held: {error}"
