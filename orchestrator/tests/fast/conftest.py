"""These tests need no toolchain and no network, and leave the user's cache alone."""

import itertools
import os
import random
import shutil
import sys
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass

import pytest

import scripted
from commands import NOTE
from serdemark.engine import execution, local
from serdemark.records.manifest import Controls
from serdemark.results.summary import summarize
from serdemark.runner import cores, host
from serdemark.runner.benchmark import Launcher
from serdemark.spec import RunSpec


@pytest.fixture(autouse=True)
def isolated_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SERDEMARK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("FAKE_PYTHON", sys.executable)
    monkeypatch.setattr(cores, "working", lambda log: nullcontext())


@dataclass
class Bench(scripted.Machine):
    """The scripted machine, with what a test needs to make runs on it."""

    memory_megabytes: int = 100_000
    cpu_count: int = 1

    def prepare(self, folder, libraries=0):
        """Copy the fake worker, with the further libraries n0, n1 and so on."""
        self.folder, self.progress, self.numbers = folder, [], itertools.count()
        self.worker = shutil.copytree(scripted.FAKE, folder / "worker", dirs_exist_ok=True)
        with (self.worker / "worker.toml").open("a") as manifest:
            manifest.writelines(f'[libraries.n{n}]\nextends = "a"\n' for n in range(libraries))
        return self

    def options(self, **changes):
        defaults = {"workers": self.worker, "languages": "fake", "datasets": NOTE, "cold": 0}
        return defaults | {"interop": False} | changes

    def run(self, **options):
        self.out = self.folder / f"run{next(self.numbers)}"
        spec = RunSpec.parse(self.options(**options))
        return summarize(execution.Execution(self.report).run(spec, self.out, None, False))

    def resume(self, trust=False, **options):
        spec = RunSpec.parse(options)
        return summarize(execution.Execution(self.report).run(spec, None, self.out, trust))

    def report(self, progress):
        self.progress.append((self.seconds(), progress))


@pytest.fixture
def bench(tmp_path, monkeypatch):
    machine = Bench().prepare(tmp_path)
    random.seed(0)  # A run draws its own seed from here.

    class Core(cores.MeasuringCore):
        def with_idle_cpus(self):
            return nullcontext(self.nearby_cpus)

        def with_cpus(self, count, _log):
            return nullcontext(self.load_cpus[:count])

    def cpus(*_):
        return sorted(os.sched_getaffinity(0), reverse=True)[: machine.cpu_count]

    @contextmanager
    def measuring(_cpu, _log):
        allowed, cpus_in_use = os.sched_getaffinity(0), cpus()
        controls = Controls(cpu=cpus_in_use[0], nice=-10, priority_raised=True)
        os.sched_setaffinity(0, cpus_in_use[:1])
        try:
            yield Core(
                controls, cpus_in_use, machine.memory_megabytes << 20, cpus_in_use, ExitStack()
            )
        finally:
            os.sched_setaffinity(0, allowed)

    monkeypatch.setattr(cores, "measuring", measuring)
    monkeypatch.setattr(host, "busy_seconds", lambda _: 0)
    monkeypatch.setattr(cores, "nearby_cpus", cpus)
    monkeypatch.setattr(local, "Clock", lambda: machine)
    monkeypatch.setattr(Launcher, "start", lambda launcher, *_: machine.start(launcher))
    return machine
