"""The results in Go's benchmark format, which benchstat reads."""

from collections.abc import Iterator
from urllib.parse import quote

from serdemark.results.metrics import METRICS
from serdemark.results.result import Result
from serdemark.results.summary import Results
from serdemark.text import printable


def lines(results: Results) -> Iterator[str]:
    """Yield a line for each process, since benchstat takes its lines to be independent."""
    yield f"cpu: {printable(' '.join(results.run.manifest.machine.cpu_model.split()))}\n"
    yield "Unit wire-B assume=exact\n"
    for row in results.measured:
        metric_columns = "".join(
            f"\t{row.metrics[key]} {metric.benchstat_unit}"
            for key, metric in METRICS.items()
            if metric.benchstat_unit and row.metrics[key] is not None
        )
        calls = max(1, (row.samples or 0) * (row.batch or 0) // len(row.process_ns))
        yield from (f"{_name(row)}\t{calls}\t{ns} ns/op{metric_columns}\n" for ns in row.process_ns)


def _name(row: Result) -> str:
    """Return a benchmark's name. It must not end in `-8`, which would mean a thread count."""
    parts = {
        "language": row.id.language,
        "library": row.id.library.partition("/")[2],
        "runtime": row.id.runtime_name,
        **{key: getattr(row.id, key) for key in ("dataset", "scale", "api", "mode", "gc")},
    }
    keys = "".join(f"/{key}={quote(str(value), safe='+')}" for key, value in parts.items())
    return f"Benchmark{row.operation.title().replace('_', '')}{keys}"
