"""How figures and cases are worded, the same in tables and charts."""

import re

from serdemark.analysis.case import Case
from serdemark.model import Gc, Manifest

_TIME_UNITS = ((1e9, "s"), (1e6, "ms"), (1e3, "µs"), (1.0, "ns"))
OPERATIONS = {
    "serialize": "Serialize",
    "deserialize": "Deserialize",
    "open": "Open the buffer, reading no field",
    "from_plain": "Copy from plain types",
    "to_plain": "Copy to plain types",
}


def duration(ns: float | None) -> str:
    """Three significant digits, in the unit that suits."""
    if ns is None:
        return ""
    rounded = float(f"{ns:.3g}")
    size, unit = next((pair for pair in _TIME_UNITS if rounded >= pair[0]), _TIME_UNITS[-1])
    scaled = rounded / size
    return f"{scaled:.{0 if scaled >= 100 else 1 if scaled >= 10 else 2}f} {unit}"


def round_duration(ns: float) -> str:
    """For the ticks of an axis."""
    size, unit = next((pair for pair in _TIME_UNITS if ns >= pair[0]), _TIME_UNITS[-1])
    return f"{ns / size:g} {unit}" if ns else "0"


def round_size(size: float) -> str:
    """For the ticks of an axis."""
    for factor, unit in ((1e9, "GB"), (1e6, "MB"), (1e3, "kB")):
        if size >= factor:
            return f"{size / factor:g} {unit}"
    return f"{size:g} B" if size else "0"


def count(number: float | None) -> str:
    return "" if number is None else f"{number:,.0f}"


def label(case: Case, manifest: Manifest) -> str:
    return name(case.library, case.runtime, manifest)


def name(library: str, runtime: str, manifest: Manifest) -> str:
    """A library's id, and its runtime unless that is the only one and the worker's default."""
    default = next(iter(manifest.workers[library.partition("/")[0]].runtimes.values()))
    subjects = (planned.subject for planned in manifest.plan)
    alone = runtime == default and all(
        s.runtime == default for s in subjects if s.library == library
    )
    return library if alone else f"{library} ({runtime})"


def scenario(case: Case) -> str:
    parts = [case.dataset + (f" × {case.scale}" if case.scale > 1 else "")]
    if case.mode == "each":
        parts.append(f"{count(case.items)} items one by one" if case.items else "mode each")
    return ", ".join(parts)


def job(case: Case) -> str:
    """The scenario, and what one figure covers where that is not plain."""
    if (case.messages or 1) == 1:
        return scenario(case)
    return f"{scenario(case)}, per message ({count(case.messages)} in turn)"


def collections(gc: Gc) -> str:
    if gc == "included":
        return "Garbage collections are included: they are counted, and the mean time ranks."
    return "Garbage collections are excluded: they are not counted, which favours heavy allocators."


def slug(case: Case, *more: str) -> str:
    """A file name for a scenario."""
    scale = f"x{case.scale}" if case.scale > 1 else ""
    return file_name(case.dataset, scale, "each" if case.mode == "each" else "", *more)


def file_name(*parts: str) -> str:
    return re.sub(r"[^\w.+-]", "_", "-".join(part for part in parts if part))


def provenance(manifest: Manifest) -> str:
    profile = f"{manifest.profile.name} profile" if manifest.plan else "nothing timed"
    parts = manifest.machine.cpu_model, manifest.started[:10], profile
    return " · ".join([*parts, f"serdemark {manifest.serdemark}"])


def printable(text: str) -> str:
    """Keep a user's or a library's text from steering the terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
