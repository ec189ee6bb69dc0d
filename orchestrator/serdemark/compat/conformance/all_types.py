"""Test that a worker can round-trip every type."""

from collections.abc import Iterable
from functools import cache

from serdemark import paths
from serdemark.builder.manifest import Library
from serdemark.compat.conformance.rules import load_worker
from serdemark.data import dataset
from serdemark.data.dataset import Payload
from serdemark.data.trimming import without_features
from serdemark.runner import verification
from serdemark.runner.benchmark import Launcher
from serdemark.runner.client import LibraryError

ALL_TYPES = paths.SCHEMA / "check" / "alltypes"
ALL_COLUMNS = paths.SCHEMA / "check" / "allcolumns"


def all_types_for(library: Library) -> Payload:
    """Return values of every type, without the features that a library declares unsupported."""
    if library.tables_only:
        table = dataset.load(ALL_COLUMNS).payload(format_name=library.format)
        return without_features(table, library.cannot)
    return without_features(_all_types(), library.cannot)


def common_table(libraries: Iterable[Library]) -> Payload:
    """Return the columns that all these libraries support, so that one build can hold them."""
    unsupported = {feature for library in libraries for feature in library.cannot}
    return without_features(dataset.load(ALL_COLUMNS).payload(format_name="arrow"), unsupported)


@cache
def _all_types() -> Payload:
    return dataset.load(ALL_TYPES).payload()


def check(launcher: Launcher, payload: Payload) -> str | None:
    """Return a note on what the library changed or rejected, if anything, as a run would."""
    with load_worker(launcher, payload) as client:
        try:
            verification.round_trip(client, payload)
        except verification.LossyError as error:
            return f"lossy on extreme values, {error}"
        except LibraryError as error:
            if reason := launcher.library.refusal(str(error)):
                return f"refuses some extreme values: {reason}"
            raise
    return None
