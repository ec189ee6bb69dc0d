"""Build all that a command needs, before anything is measured."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from serdemark import paths
from serdemark.datasets.schema import Schema
from serdemark.workers import cache
from serdemark.workers.build import Builder, NotBuilt
from serdemark.workers.manifest import Library, Worker
from serdemark.workers.program import Program

Built = Program | NotBuilt


@dataclass(frozen=True)
class Order:
    """A library that is wanted for a schema; or the obstacle that rules it out."""

    worker: Worker
    library: Library
    runtime: str
    schema: Schema
    obstacle: str | None = None


class Preparation:
    """Groups the orders into one build for each worker, runtime and schema."""

    def __init__(
        self, orders: Sequence[Order], system_toolchains: bool, announce: Callable[[str], None]
    ) -> None:
        self._orders = orders
        self._announce = announce
        builders: dict[tuple[int, str], Builder] = {}
        self._groups: dict[tuple[Builder, str], list[Order]] = {}
        for order in (order for order in orders if order.obstacle is None):
            builder = builders.setdefault(
                (id(order.worker), order.runtime),
                Builder(
                    order.worker,
                    order.runtime,
                    system_toolchains=system_toolchains,
                    announce=announce,
                ),
            )
            self._groups.setdefault((builder, repr(order.schema)), []).append(order)

    def keys(self) -> list[str]:
        """Return, for each order, a digest of all that its build depends on."""
        found: dict[int, str] = {}
        for (builder, _), orders in self._groups.items():
            found |= dict.fromkeys(map(id, orders), builder.key(orders[0].schema))
        return [found.get(id(order), "") for order in self._orders]

    def build(self) -> list[Built]:
        """Return, for each order, its program or the reason why it has none."""
        self._foresee()
        built: dict[int, Built] = {}
        for (builder, _), orders in self._groups.items():
            outcomes = builder.build(orders[0].schema, _libraries(orders))
            built |= {id(order): outcomes[order.library.name] for order in orders}
        return [
            NotBuilt("unsupported", order.obstacle) if order.obstacle else built[id(order)]
            for order in self._orders
        ]

    def _foresee(self) -> None:
        """Name what the cache lacks, and stop if there is no room for it."""
        downloads: list[str] = []
        megabytes: dict[str, int] = {}
        for (builder, _), orders in self._groups.items():
            downloads += builder.downloads(_libraries(orders))
            if builder.lacks_toolchain():
                megabytes[orders[0].worker.language] = orders[0].worker.disk_megabytes
        cache.require_room(1_000_000 * sum(megabytes.values()))
        if downloads:
            names = ", ".join(dict.fromkeys(downloads))
            self._announce(f"To download into {paths.cache()}: {names}")


def _libraries(orders: Sequence[Order]) -> list[Library]:
    return list({order.library.name: order.library for order in orders}.values())
