"""Build the programs of a plan's benchmarks."""

import contextlib
import errno
from collections.abc import Iterator, Sequence

from serdemark.builder import cache, targets
from serdemark.engine.plan import Plan
from serdemark.errors import DiskFullError
from serdemark.progress import Log
from serdemark.runner import cores
from serdemark.runner.benchmark import Benchmark


def build_benchmarks(plan: Plan, log: Log, only: Sequence[int] | None = None) -> list[Benchmark]:
    """Return the plan's benchmarks with their launchers. `only` selects some by their index."""
    benchmarks = plan.benchmarks if only is None else [plan.benchmarks[index] for index in only]
    with cores.working(log):
        builds = targets.build_targets(_targets(benchmarks), plan.spec.system_toolchains, log)
    pairs = zip(benchmarks, builds, strict=True)
    return [benchmark.with_build(build, plan.limits) for benchmark, build in pairs]


def build_keys(plan: Plan) -> list[str]:
    """Return, for each benchmark, a digest of everything that its build depends on."""
    return targets.build_keys(_targets(plan.benchmarks), plan.spec.system_toolchains)


def _targets(benchmarks: Sequence[Benchmark]) -> list[targets.Target]:
    return [benchmark.target for benchmark in benchmarks]


@contextlib.contextmanager
def using_cache() -> Iterator[None]:
    """Prevent the cache from being cleaned, and report a full disk as `DiskFullError`."""
    try:
        with cache.in_use():
            yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        prefix = f"{error.filename}: " if error.filename else ""
        raise DiskFullError(f"{prefix}{error.strerror}. Free some disk space.") from error
