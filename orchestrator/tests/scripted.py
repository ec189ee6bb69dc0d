"""A machine with a scripted clock, on which the fake worker runs inside the test's process."""

import os
import random
import runpy
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from serdemark.runner.calibration import Clock
from serdemark.runner.client import WorkerError

FAKE = Path(__file__).parent / "data" / "fake"
Worker = runpy.run_path(str(FAKE / "fake.py"))["Worker"]


@dataclass
class Script:
    """How a library behaves. `call_ns` may depend on the seconds that its process has worked.

    `faults` returns, for a request and the number of the process, an error to raise or a reply.
    """

    call_ns: float | Callable[[float], float] = 100_000
    compiles_for: float = 0
    spread: float = 0
    megabytes: int = 10
    faults: Callable[[str, int], Exception | dict | None] = lambda request, process: None


class Step(NamedTuple):
    """A request to a process, the CPUs that it was on, and how many processes were not paused."""

    library: str
    process: int
    request: str
    cpus: frozenset
    awake: int


@dataclass
class Machine(Clock):
    """`slowness` gives, for a time in seconds, the factor by which the core is slow."""

    scripts: dict[str, Script] = field(default_factory=dict)
    slowness: Callable[[float], float] = lambda seconds: 1
    ns: int = 0
    log: list[Step] = field(default_factory=list)
    started: list[str] = field(default_factory=list)
    alive: list = field(default_factory=list)
    max_megabytes: int = 0
    rng: random.Random = field(default_factory=lambda: random.Random(0))

    def now_ns(self):
        return self.ns

    def thread_cpu_ns(self):
        return 0

    def sleep(self, seconds):
        self.ns += round(1e9 * seconds)

    def calibrate(self):
        self.ns += 1_000_000
        return round(22_000 * self.slowness(self.seconds()))

    @contextmanager
    def start(self, launcher):
        other = launcher.library.other
        client = Client(self, other.label if other else launcher.library.name)
        self.alive.append(client)
        megabytes = sum(running.script.megabytes for running in self.alive)
        self.max_megabytes = max(self.max_megabytes, megabytes)
        try:
            yield client
        finally:
            self.alive.remove(client)


class Client:
    def __init__(self, machine, name):
        self.machine, self.name = machine, name
        self.script = machine.scripts.get(name, Script())
        self.pid = os.getpid()
        self.number = machine.started.count(name)
        machine.started.append(name)
        self.luck = machine.rng.lognormvariate(0, self.script.spread)
        self.worker = Worker(self.spend)
        self.cpus, self.is_paused, self.worked_ns = frozenset(os.sched_getaffinity(0)), False, 0

    def spend(self, calls):
        call_ns = self.script.call_ns
        call_ns = call_ns(self.worked_ns / 1e9) if callable(call_ns) else call_ns
        ns = round(calls * call_ns * self.luck * self.machine.slowness(self.machine.seconds()))
        self.machine.ns += ns
        self.worked_ns += ns
        return ns

    def ask(self, reply, request, **keys):
        assert not self.is_paused, "a paused worker would never reply"
        awake = sum(not client.is_paused for client in self.machine.alive)
        self.machine.log.append(Step(self.name, self.number, request, self.cpus, awake))
        if isinstance(fault := self.script.faults(request, self.number), Exception):
            raise fault
        answer = self.worker.answer(request, **keys)
        jit_ns = min(self.worked_ns, round(1e9 * self.script.compiles_for))
        return reply.model_validate({**answer, "jit_ns": jit_ns, **(fault or {})})

    def pause(self):
        self.is_paused = True

    def resume(self):
        self.is_paused = False

    def move_here(self):
        self.cpus = frozenset(os.sched_getaffinity(0))

    def cpu_ns(self):
        return self.worked_ns

    def page_faults(self):
        return 0

    def involuntary_switches(self):
        return 0

    def resident_bytes(self):
        return self.script.megabytes << 20

    def fault(self, what):
        return WorkerError(what)
