"""How times, sizes and benchmarks are written, the same in tables and charts."""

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

DEPARTURES = {
    "untyped tree": "it reads into a generic tree, not into typed objects",
    "lazy": "it leaves fields unread until they are used",
    "generated classes": "it works on classes of its own, and the copy to yours is timed apart",
    "borrowed": "its strings are views of the input",
    "reused buffer": "its output is a buffer that it uses again",
    "unchecked": "bad bytes may give no error",
    "integer times": "it writes times as numbers, where the format's users write text",
    "bytes as numbers": "it writes bytes as an array of numbers, where the convention is Base64",
    "shared state": "a message does not stand alone",
    OTHER_DOCUMENT: "its JSON has other keys or values than the data, though it reads that back",
    UNIONS_AS_FIELDS: "its adapter has no unions, so each shape is an optional field",
    NOT_DECLARED: "its manifest does not say whether it does the standard job",
}
"""What each label beside a library's name means."""
_REPLACED_COLOURS = {("csharp", "#0072B2"): "#7E57C2"}
"""Older runs have a blue for C# that is too near that of Go."""
_LONGEST_FILE_NAME = 200
_TIME_UNITS = ((1e9, "s"), (1e6, "ms"), (1e3, "µs"), (1.0, "ns"))
OPERATIONS = {
    "serialize": "Serialize",
    "deserialize": "Deserialize",
    "open": "Open the buffer, reading no field",
    "from_plain": "Copy from plain types",
    "to_plain": "Copy to plain types",
}


def duration(ns: float | None) -> str:
    """Write a time to three significant digits, in the unit that suits."""
    if ns is None:
        return ""
    rounded = float(f"{ns:.3g}")
    size, unit = next((pair for pair in _TIME_UNITS if rounded >= pair[0]), _TIME_UNITS[-1])
    scaled = rounded / size
    return f"{scaled:.{0 if scaled >= 100 else 1 if scaled >= 10 else 2}f} {unit}"


def round_duration(ns: float) -> str:
    """Write a round value, for a tick of an axis."""
    size, unit = next((pair for pair in _TIME_UNITS if ns >= pair[0]), _TIME_UNITS[-1])
    return f"{ns / size:g} {unit}" if ns else "0"


def round_size(size: float) -> str:
    """Write a round value, for a tick of an axis."""
    for factor, unit in ((1e15, "PB"), (1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "kB")):
        if size >= factor:
            return f"{size / factor:g} {unit}"
    return f"{size:g} B" if size else "0"


def size(number: float | None) -> str:
    """Write a number of bytes to three significant digits, in the unit that suits."""
    return "" if number is None else round_size(float(f"{number:.3g}"))


def count(number: float | None) -> str:
    return "" if number is None else f"{number:,.0f}"


def amount(value: float | None, unit: Unit) -> str:
    return duration(value) if unit == "ns" else count(value)


def rank(row: Result) -> str:
    """Write a place, or for a tie the places that it may have."""
    return "–".join(str(place) for place in dict.fromkeys([row.rank, row.worst_rank]) if place)


def colour(language: str, manifest: Manifest) -> str:
    saved = manifest.workers[language].colour
    return _REPLACED_COLOURS.get((language, saved), saved)


def against(time: float, baseline: float) -> str:
    """Write a time as a multiple of another that is known to differ."""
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
    is_plain = all(own.runtime_name == default for own in ids if own.library == benchmark.library)
    return benchmark.library if is_plain else f"{benchmark.library} ({benchmark.runtime})"


def caveats(library: LibraryInfo) -> list[str]:
    return [NOT_DECLARED] if library.differs is None else library.differs


def label(row: Result, manifest: Manifest) -> str:
    """Return a library's name, followed by how it differs from the standard job."""
    labels = ", ".join(caveats(row.library))
    return name(row.id, manifest) + (f" [{labels}]" if labels else "")


def caveat_notes(rows: Iterable[Result]) -> list[str]:
    """Explain each label that occurs among these results."""
    labels = sorted({own for row in rows for own in caveats(row.library)})
    return [f"[{own}]: {DEPARTURES[own]}." for own in labels if own in DEPARTURES]


def scenario(row: Result) -> str:
    own = row.id
    parts = [own.dataset + (f" × {own.scale}" if own.scale > 1 else "")]
    if own.mode == "each":
        parts.append(f"{quantity(row.items, 'item')} one by one" if row.items else "mode each")
    return ", ".join(parts)


def payload(row: Result) -> str:
    """Name the scenario, and what one time covers where that is not plain."""
    if (row.messages or 1) == 1:
        return scenario(row)
    return f"{scenario(row)}, per message ({count(row.messages)} in turn)"


def collections(gc: Gc) -> str:
    if gc == "included":
        return "Garbage collections are included: they are counted, and the mean time ranks."
    return "Garbage collections are excluded: they are not counted, which favours heavy allocators."


def slug(benchmark: BenchmarkId, *more: str) -> str:
    """Return a file name for a benchmark's dataset, scale and mode."""
    scale = f"x{benchmark.scale}" if benchmark.scale > 1 else ""
    return file_name(benchmark.dataset, scale, "each" if benchmark.mode == "each" else "", *more)


def file_name(*parts: str) -> str:
    return re.sub(r"[^\w.+-]", "_", "-".join(part for part in parts if part))[-_LONGEST_FILE_NAME:]


def provenance(manifest: Manifest) -> str:
    profile = f"{manifest.profile.name} profile" if manifest.plan else "nothing timed"
    parts = manifest.machine.cpu_model, manifest.started[:10], profile
    return " · ".join([*parts, f"serdemark {manifest.serdemark}"])
