"""Carry out `evolve`, which times nothing and saves no run."""

from dataclasses import replace
from pathlib import Path

from serdemark.builder.targets import BuildPlan
from serdemark.compat.evolution import try_rollouts
from serdemark.data.evolution import versions
from serdemark.data.evolution.matching import Change
from serdemark.engine.execution import using_cache, with_builds
from serdemark.engine.plan import plan
from serdemark.progress import Say
from serdemark.records import REGISTRY_HEADER_BYTES, Rollout
from serdemark.runner import cores
from serdemark.spec import ImportOptions, RunSpec


def evolve(
    old: Path, new: Path, spec: RunSpec, say: Say, *, has_schema_registry: bool
) -> tuple[list[Change], list[Rollout]]:
    """Return what changed, and what each reader made of each writer of the other version."""
    before, after = versions.read(old, new, spec, say)
    spec = replace(spec, **vars(ImportOptions()), gc="included")  # The files have been read.
    planned = plan(spec, say, [before.dataset, after.dataset])
    with using_cache(), cores.working(say):
        targets = [own.target for own in planned.benchmarks]
        built = BuildPlan(targets, spec.system_toolchains, say).build()
        rollouts = list(try_rollouts(before, after, with_builds(planned, built), say))
    changes = versions.changes(before, after, "protobuf" if before.is_proto else "json")
    return changes, list(map(_with_header, rollouts)) if has_schema_registry else rollouts


def _with_header(own: Rollout) -> Rollout:
    if own.size_bytes is None:
        return own
    size = own.size_bytes + REGISTRY_HEADER_BYTES.get(own.format, 0)
    return own.model_copy(update={"size_bytes": size})
