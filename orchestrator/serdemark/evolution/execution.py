"""Execute `evolve`, which times nothing and saves no run."""

from dataclasses import replace
from pathlib import Path

from serdemark.data.wire_formats import wire_format
from serdemark.engine.builds import build_benchmarks, using_cache
from serdemark.engine.plan import make_plan
from serdemark.evolution import versions
from serdemark.evolution.matching import Change
from serdemark.evolution.rollouts import try_rollouts
from serdemark.evolution.verdicts import Rollout
from serdemark.progress import Log
from serdemark.runner import cores
from serdemark.spec import ImportOptions, RunSpec


def evolve(
    old: Path, new: Path, spec: RunSpec, log: Log, *, has_schema_registry: bool
) -> tuple[list[Change], list[Rollout]]:
    """Return the changes, and a verdict for each reader and each writer of the other version."""
    before, after = versions.read(old, new, spec, log)
    spec = replace(spec, **vars(ImportOptions()), gc="included")  # The files have been read.
    planned = make_plan(spec, log, [before.dataset, after.dataset])
    with using_cache():
        benchmarks = build_benchmarks(planned, log)
        with cores.working(log):
            rollouts = list(try_rollouts(before, after, benchmarks, log))
    changes = versions.changes(before, after, "protobuf" if before.is_proto else "json")
    return changes, list(map(_with_registry_header, rollouts)) if has_schema_registry else rollouts


def _with_registry_header(rollout: Rollout) -> Rollout:
    if rollout.size_bytes is None:
        return rollout
    size = rollout.size_bytes + wire_format(rollout.format).registry_header_bytes
    return rollout.model_copy(update={"size_bytes": size})
