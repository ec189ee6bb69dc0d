"""Build all that a command needs before anything is measured, several languages at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

from serdemark import parallel, paths
from serdemark.builder import cache
from serdemark.builder.build import Builder, NotBuilt
from serdemark.builder.manifest import Library, Worker
from serdemark.builder.program import Program
from serdemark.data.schema import Schema
from serdemark.progress import Detail, Say

Built = Program | NotBuilt


@dataclass(frozen=True, eq=False)
class Target:
    """One library to build for one schema. `unsupported_reason` is set when it cannot be built."""

    worker: Worker
    library: Library
    runtime: str
    schema: Schema
    unsupported_reason: str | None = None


class BuildPlan:
    """Groups targets into one build for each worker, runtime and schema."""

    def __init__(self, targets: Sequence[Target], system_toolchains: bool, say: Say) -> None:
        self._targets = targets
        self._say = say
        builders: dict[tuple[int, str], Builder] = {}
        self._builds: dict[tuple[Builder, str], list[Target]] = {}
        for target in (target for target in targets if target.unsupported_reason is None):
            builder = builders.setdefault(
                (id(target.worker), target.runtime),
                Builder(
                    target.worker, target.runtime, system_toolchains=system_toolchains, say=say
                ),
            )
            self._builds.setdefault((builder, repr(target.schema)), []).append(target)

    def keys(self) -> list[str]:
        """Return, for each target, a digest of all that its build depends on."""
        found: dict[Target, str] = {}
        for (builder, _), targets in self._builds.items():
            found |= dict.fromkeys(targets, builder.key(targets[0].schema))
        return [found.get(target, "") for target in self._targets]

    def build(self) -> list[Built]:
        """Return, for each target, its program or the reason why it has none."""
        self._announce_downloads()
        built: dict[Target, Built] = {
            target: NotBuilt("unsupported", target.unsupported_reason)
            for target in self._targets
            if target.unsupported_reason
        }
        languages = dict.fromkeys(targets[0].worker.language for targets in self._builds.values())
        for outcomes in parallel.map_in_threads(self._build_language, languages):
            built |= outcomes
        return [built[target] for target in self._targets]

    def _build_language(self, language: str) -> dict[Target, Built]:
        """The builds of one language share a package folder, so they run one after another."""
        built: dict[Target, Built] = {}
        for (builder, _), targets in self._builds.items():
            if targets[0].worker.language == language:
                outcomes = builder.build(targets[0].schema, _libraries(targets))
                built |= {target: outcomes[target.library.name] for target in targets}
        return built

    def _announce_downloads(self) -> None:
        """Name what the cache lacks, and stop if there is no room for it."""
        downloads: list[str] = []
        megabytes: dict[str, int] = {}
        for (builder, _), targets in self._builds.items():
            downloads += builder.downloads(_libraries(targets))
            if builder.lacks_toolchain():
                megabytes[targets[0].worker.language] = targets[0].worker.disk_megabytes
        cache.require_room(1_000_000 * sum(megabytes.values()))
        if downloads:
            names = list(dict.fromkeys(downloads))
            room = f", which take about {sum(megabytes.values()):,} MB" if megabytes else ""
            self._say(f"Packages to download into {paths.cache()}: {len(names)}{room}.")
            self._say(Detail(f"They are {', '.join(names)}."))


def _libraries(targets: Sequence[Target]) -> list[Library]:
    return list({target.library.name: target.library for target in targets}.values())
