"""Build everything that a command needs before it measures, several languages at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from serdemark import parallel, paths
from serdemark.builder import cache
from serdemark.builder.build import Builder, BuildFailure
from serdemark.builder.manifest import Library, Worker
from serdemark.builder.program import Program
from serdemark.data.schema import Schema
from serdemark.progress import Detail, Log

BuildResult = Program | BuildFailure


@dataclass(frozen=True, eq=False)
class Target:
    """One library to build for one schema. `unsupported_reason` is set when it cannot be built."""

    worker: Worker
    library: Library
    runtime: str
    schema: Schema
    unsupported_reason: str | None = None


_Batches = Mapping[tuple[Builder, str], Sequence[Target]]
"""The targets that are built together, by their builder and schema."""


def build_targets(
    targets: Sequence[Target], system_toolchains: bool, log: Log
) -> list[BuildResult]:
    """Return each target's program, or the reason why it has none."""
    batches = _batches(targets, system_toolchains, log)
    _announce_downloads(batches, log)

    def build_language(language: str) -> dict[Target, BuildResult]:
        """Build one language's batches in sequence, since they share a package folder."""
        language_builds: dict[Target, BuildResult] = {}
        for (builder, _), batch in batches.items():
            if batch[0].worker.language == language:
                outcomes = builder.build(batch[0].schema, _libraries(batch))
                language_builds |= {target: outcomes[target.library.name] for target in batch}
        return language_builds

    builds: dict[Target, BuildResult] = {
        target: BuildFailure("unsupported", target.unsupported_reason)
        for target in targets
        if target.unsupported_reason
    }
    languages = dict.fromkeys(batch[0].worker.language for batch in batches.values())
    for language_builds in parallel.map_in_threads(build_language, languages):
        builds |= language_builds
    return [builds[target] for target in targets]


def build_keys(targets: Sequence[Target], system_toolchains: bool) -> list[str]:
    """Return, for each target, a digest of everything that its build depends on."""
    keys: dict[Target, str] = {}
    for (builder, _), batch in _batches(targets, system_toolchains, lambda _: None).items():
        keys |= dict.fromkeys(batch, builder.key(batch[0].schema))
    return [keys.get(target, "") for target in targets]


def _batches(targets: Sequence[Target], system_toolchains: bool, log: Log) -> _Batches:
    """Group the supported targets into one build for each worker, runtime and schema."""
    builders: dict[tuple[int, str], Builder] = {}
    batches: dict[tuple[Builder, str], list[Target]] = {}
    for target in (target for target in targets if target.unsupported_reason is None):
        builder = builders.setdefault(
            (id(target.worker), target.runtime),
            Builder(target.worker, target.runtime, system_toolchains=system_toolchains, log=log),
        )
        batches.setdefault((builder, repr(target.schema)), []).append(target)
    return batches


def _announce_downloads(batches: _Batches, log: Log) -> None:
    """List the packages that the cache lacks, and stop if the disk has no room for them."""
    downloads: list[str] = []
    megabytes: dict[str, int] = {}
    for (builder, _), batch in batches.items():
        downloads += builder.downloads(_libraries(batch))
        if builder.lacks_toolchain():
            megabytes[batch[0].worker.language] = batch[0].worker.disk_megabytes
    cache.require_room(1_000_000 * sum(megabytes.values()))
    if downloads:
        names = list(dict.fromkeys(downloads))
        size_note = f", which take about {sum(megabytes.values()):,} MB" if megabytes else ""
        log(f"Packages to download into {paths.cache()}: {len(names)}{size_note}.")
        log(Detail(f"They are {', '.join(names)}."))


def _libraries(targets: Sequence[Target]) -> list[Library]:
    return list({target.library.name: target.library for target in targets}.values())
