"""The results in Go's benchmark format, which benchstat reads."""

from collections.abc import Iterator
from urllib.parse import quote

from serdemark.analysis.case import Case
from serdemark.analysis.narrowing import runtime_name
from serdemark.analysis.summary import Summary
from serdemark.model import Manifest


def lines(summary: Summary) -> Iterator[str]:
    """A line for each process, since benchstat takes its lines to be independent."""
    manifest = summary.run.manifest
    yield f"cpu: {' '.join(manifest.machine.cpu_model.split())}\n"
    yield "Unit wire-B assume=exact\n"
    for case in summary.cases:
        amounts = {"B/op": case.allocated_bytes, "allocs/op": case.allocations}
        amounts["wire-B"] = case.size_bytes
        more = "".join(f"\t{n} {unit}" for unit, n in amounts.items() if n is not None)
        for ns in case.process_ns:
            calls = max(1, (case.samples or 0) * (case.batch or 0) // len(case.process_ns))
            yield f"{_name(case, manifest)}\t{calls}\t{ns} ns/op{more}\n"


def _name(case: Case, manifest: Manifest) -> str:
    """It ends in a word, because a final `-8` would be read as a number of threads."""
    parts = {
        "language": case.language,
        "library": case.library.partition("/")[2],
        "runtime": runtime_name(case, manifest),
        **{key: getattr(case, key) for key in ("dataset", "scale", "api", "mode", "gc")},
    }
    keys = "".join(f"/{key}={quote(str(value), safe='+')}" for key, value in parts.items())
    return f"Benchmark{case.operation.title().replace('_', '')}{keys}"
