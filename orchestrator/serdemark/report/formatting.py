"""Format times, sizes and benchmark names, the same way in tables and charts."""

import re
from collections.abc import Iterable, Sequence

from serdemark.records.manifest import (
    NOT_DECLARED,
    OTHER_DOCUMENT,
    UNIONS_AS_FIELDS,
    LibraryInfo,
    Manifest,
)
from serdemark.results.metrics import Unit
from serdemark.results.result import Result
from serdemark.spec import BenchmarkId, Gc
from serdemark.text import quantity

CAVEATS = {
    "untyped tree": "it reads into a generic tree, not into typed objects",
    "lazy": "it leaves fields unread until they are used",
    "generated classes": "it works on classes of its own, and the copy to yours takes extra time",
    "borrowed": "its strings are views of the input",
    "reused buffer": "its output is a buffer that it uses again",
    "unchecked": "bad bytes may give no error",
    "integer times": "it writes times as numbers, where the format's users write text",
    "bytes as numbers": "it writes bytes as an array of numbers, where the convention is Base64",
    "shared state": "a message does not stand alone",
    "unsafe": "untrusted input can make it run code",
    OTHER_DOCUMENT: "its JSON has other keys or values than the data, though it reads that back",
    UNIONS_AS_FIELDS: "its adapter has no unions, so each shape is an optional field",
    NOT_DECLARED: "its manifest does not say whether it does the standard job",
}
"""What each label beside a library's name means."""
_MAX_FILE_NAME_LENGTH = 200
_TIME_UNITS = ((1e9, "s"), (1e6, "ms"), (1e3, "µs"), (1.0, "ns"))
OPERATIONS = {
    "serialize": "Serialize",
    "deserialize": "Deserialize",
    "open": "Open the buffer, reading no field",
    "from_plain": "Copy from plain types",
    "to_plain": "Copy to plain types",
    "serialize_plain": "Copy and serialize in one call",
    "deserialize_plain": "Deserialize and copy in one call",
}


def duration(ns: float | None) -> str:
    """Format a time to three significant digits, in a suitable unit."""
    if ns is None:
        return ""
    rounded = float(f"{ns:.3g}")
    size, unit = next((pair for pair in _TIME_UNITS if rounded >= pair[0]), _TIME_UNITS[-1])
    scaled = rounded / size
    return f"{scaled:.{0 if scaled >= 100 else 1 if scaled >= 10 else 2}f} {unit}"


def round_duration(ns: float) -> str:
    """Format a round time, for an axis tick."""
    size, unit = next((pair for pair in _TIME_UNITS if ns >= pair[0]), _TIME_UNITS[-1])
    return f"{ns / size:g} {unit}" if ns else "0"


def round_size(size: float) -> str:
    """Format a round number of bytes, for an axis tick."""
    for factor, unit in ((1e15, "PB"), (1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "kB")):
        if size >= factor:
            return f"{size / factor:g} {unit}"
    return f"{size:g} B" if size else "0"


def size(number: float | None) -> str:
    """Format a number of bytes to three significant digits, in a suitable unit."""
    return "" if number is None else round_size(float(f"{number:.3g}"))


def count(number: float | None) -> str:
    return "" if number is None else f"{number:,.0f}"


def cores(number: float) -> str:
    if number >= 100 or not number:
        return count(number)
    return f"{float(f'{number:.2g}'):g}" if number >= 0.001 else "<0.001"


def amount(value: float | None, unit: Unit) -> str:
    return duration(value) if unit == "ns" else count(value)


def rank(row: Result) -> str:
    """Format a rank, or for a tie the range of possible ranks."""
    return "–".join(str(place) for place in dict.fromkeys([row.rank, row.worst_rank]) if place)


def against(time: float, baseline: float) -> str:
    """Format a time as a multiple of a baseline that is known to differ."""
    factor = max(time, baseline) / min(time, baseline)
    return f"{factor:.{2 if factor < 1.2 else 1}f}× as {'fast' if time < baseline else 'slow'}"


def batch(codec: str, messages: int) -> str:
    return f"{codec} alone" if messages == 1 else f"{codec} in batches of {messages:,}"


def joined(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def name(benchmark: BenchmarkId, manifest: Manifest) -> str:
    """Return a library's id, with its runtime unless that is the only one and the default."""
    default = next(iter(manifest.workers[benchmark.language].runtimes))
    ids = [benchmark, *(planned.id for planned in manifest.plan)]
    runtimes = {other.runtime_name for other in ids if other.library == benchmark.library}
    is_plain = runtimes == {default}
    return benchmark.library if is_plain else f"{benchmark.library} ({benchmark.runtime})"


def caveats(library: LibraryInfo) -> list[str]:
    return [NOT_DECLARED] if library.differs is None else library.differs


def labels_of(library: LibraryInfo) -> list[str]:
    """Return how a library differs from the standard job, and whether it is unsafe."""
    return caveats(library) + ["unsafe"] * bool(library.unsafe)


def label(row: Result, manifest: Manifest) -> str:
    """Return a library's name, followed by its labels."""
    labels = ", ".join(labels_of(row.library))
    return name(row.id, manifest) + (f" [{labels}]" if labels else "")


def caveat_notes(rows: Iterable[Result]) -> list[str]:
    """Explain each label that occurs among these results."""
    labels = sorted({caveat for row in rows for caveat in labels_of(row.library)})
    return [f"[{caveat}]: {CAVEATS[caveat]}." for caveat in labels if caveat in CAVEATS]


def scenario(row: Result) -> str:
    benchmark_id = row.id
    parts = [benchmark_id.dataset + (f" × {benchmark_id.scale}" if benchmark_id.scale > 1 else "")]
    if benchmark_id.mode == "each":
        parts.append(f"{quantity(row.items, 'item')} one by one" if row.items else "mode each")
    return ", ".join(parts)


def payload(row: Result) -> str:
    """Name the scenario, and what one time covers if that is not obvious."""
    if (row.messages or 1) == 1:
        return scenario(row)
    return f"{scenario(row)}, per message ({count(row.messages)} in turn)"


def gc_suffix(benchmark: BenchmarkId, manifest: Manifest) -> str:
    """Return a suffix that names the collector mode, if the run has both, as after a merge."""
    has_both = any(planned.id.gc != benchmark.gc for planned in manifest.plan)
    return f", collections {benchmark.gc}" if has_both else ""


def heading(row: Result, manifest: Manifest) -> str:
    """Name a row's scenario in full, so that no two of a run have the same heading."""
    return f"{payload(row)}, {row.id.api} API{gc_suffix(row.id, manifest)}"


def collections(gc_modes: Iterable[Gc]) -> str:
    """Return a sentence on how the times treat garbage collection."""
    modes = set(gc_modes)
    if len(modes) > 1:
        return "Some times include garbage collection and some exclude it, as each heading says."
    if modes == {"included"}:
        return "Times include garbage collection, and are ranked by their mean."
    return "Times exclude garbage collection, which favours libraries that allocate heavily."


def file_name(*parts: str) -> str:
    return re.sub(r"[^\w.+-]", "_", "-".join(filter(None, parts)))[-_MAX_FILE_NAME_LENGTH:]


def provenance(manifest: Manifest) -> str:
    profile = f"{manifest.profile.name} profile" if manifest.plan else "nothing timed"
    parts = manifest.machine.cpu_model, manifest.started[:10], profile
    return " · ".join([*parts, f"serdemark {manifest.serdemark}"])
