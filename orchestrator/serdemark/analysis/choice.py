"""What choosing a library rests on: round trips, and a baseline."""

from collections.abc import Sequence
from dataclasses import replace

from serdemark.analysis.case import Case
from serdemark.analysis.conversion import Row
from serdemark.model import Manifest

BASELINE_FORMAT = "json"


def round_trip(row: Row) -> Case | None:
    """Return writing plus reading as one case, so that `ranks` can judge it."""
    writing, reading = row.get("serialize"), row.get("deserialize")
    if writing is None or reading is None or writing.round_trip_ns is None:
        return None
    total, pairs = writing.round_trip_ns, zip(writing.process_ns, reading.process_ns, strict=False)
    return replace(writing, median_ns=total, mean_ns=total, process_ns=[a + b for a, b in pairs])


def baselines(trips: Sequence[Case], manifest: Manifest) -> list[Case]:
    """Each language's standard JSON: the first that is built in, or else its fastest."""

    def precedence(case: Case) -> tuple[bool, float]:
        if manifest.libraries[case.library].version is None and "+" not in case.library:
            return False, list(manifest.libraries).index(case.library)
        return True, case.round_trip_ns or 0

    chosen: dict[str, Case] = {}
    for case in sorted((c for c in trips if c.format == BASELINE_FORMAT), key=precedence):
        chosen.setdefault(case.language, case)
    return list(chosen.values())
