"""The results under load, as text."""

from collections.abc import Iterator, Sequence

from serdemark.iterables import unique
from serdemark.records.base import ROUND_TRIP_OPERATIONS
from serdemark.records.manifest import Manifest
from serdemark.report import formatting, layout
from serdemark.results.load import FLAGS, LoadResult
from serdemark.results.result import BenchmarkResults
from serdemark.text import printable

_SHARING = {"shared": "one instance", "instance": "an instance each", "process": "a process each"}
_HEADER = [
    "library",
    "operation",
    "threads",
    "use",
    "a second",
    "scaling",
    "CPU a message",
    "memory",
    "flags",
]


def table(benchmarks: Sequence[BenchmarkResults], manifest: Manifest) -> Iterator[str]:
    """Yield the table of one scenario, if it was measured under load."""
    results = [
        (formatting.label(benchmark.first, manifest), operation, result)
        for benchmark in benchmarks
        for operation in ROUND_TRIP_OPERATIONS
        for result in benchmark.load_results(operation, with_copy=True)
    ]
    if not results:
        return
    rows = [[label, operation, *_cells(result)] for label, operation, result in results]
    flags = unique(flag for *_, result in results for flag in result.flags)
    failures = unique(
        printable(f"{label} failed under load: {result.reason}")
        for label, _, result in results
        if result.reason
    )
    yield "\n".join(
        [
            "Under load, with a server's settings and any copy from or to your own classes:",
            layout.plain(_HEADER, rows, left=(0, 1, 3, 8)),
            *(f"{flag}: {FLAGS[flag]}." for flag in flags),
            *failures,
        ]
    )


def _cells(result: LoadResult) -> Iterator[str]:
    yield str(result.threads)
    yield _SHARING[result.sharing] if result.threads > 1 else ""
    yield f"{result.messages_per_second:,.0f}" if result.messages_per_second else ""
    yield f"{result.scaling:.2f}" if result.scaling and result.threads > 1 else ""
    yield formatting.duration(result.cpu.value if result.cpu else None)
    yield formatting.size(result.peak_resident_bytes)
    yield "failed" if result.reason else " ".join(result.flags)
