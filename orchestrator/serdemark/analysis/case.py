"""One row of results. docs/runs.md describes each key."""

from dataclasses import dataclass, field

from serdemark.model import Api, Gc, Mode, Operation, Status

FLAGS = {
    "noisy": "the core was rarely quiet, so it may read slow; try again on an idle machine",
    "unsettled": "it was still getting faster, or compiling, when warm-up reached its cap",
    "collection": "a call allocates too much to keep the collector out of the timer",
    "time-budget": "it is slow, and stopped at its time budget with fewer samples",
    "long-call": "a call takes over a second, so the gate cannot vouch for it",
    "partial": "the run was cut short before it had all its processes",
}
"""The doubts that a figure can carry."""


@dataclass(frozen=True)
class Case:
    language: str
    library: str
    version: str | None
    runtime: str
    format: str
    dataset: str
    scale: int
    operation: Operation
    api: Api
    mode: Mode
    gc: Gc
    status: Status
    timestamps: str
    reason: str | None = None
    flags: list[str] = field(default_factory=list)
    processes: int | None = None
    samples: int | None = None
    batch: int | None = None
    low_ns: float | None = None
    open_ns: float | None = None
    median_ns: float | None = None
    close_ns: float | None = None
    high_ns: float | None = None
    mean_ns: float | None = None
    size_bytes: float | None = None
    interval_low_ns: float | None = None
    interval_high_ns: float | None = None
    rank: int | None = None
    process_ns: list[float] = field(default_factory=list)
    process_spreads: list[float] = field(default_factory=list)
    quiet_share: float | None = None
    collections: int | None = None
    messages: int | None = None
    items: int | None = None
    per_item_ns: float | None = None
    round_trip_ns: float | None = None
    megabytes_per_second: float | None = None
    allocated_bytes: float | None = None
    allocations: float | None = None
    cold_ns: float | None = None
    cold_calls_ns: list[int] = field(default_factory=list)
    characters: float | None = None
    zlib_bytes: float | None = None
    zlib_compress_ns: float | None = None
    zlib_decompress_ns: float | None = None
    zstd_bytes: float | None = None
    zstd_compress_ns: float | None = None
    zstd_decompress_ns: float | None = None

    @property
    def ranked_ns(self) -> float | None:
        """The time that ranks. A median would hide collections that are meant to count."""
        return self.mean_ns if self.gc == "included" else self.median_ns

    @property
    def margin(self) -> float | None:
        """Half the width of the interval, as a share of the time."""
        if not (self.interval_low_ns and self.interval_high_ns and self.ranked_ns):
            return None
        return (self.interval_high_ns - self.interval_low_ns) / 2 / self.ranked_ns

    @property
    def scenario(self) -> tuple[str, int, Mode, Gc]:
        """Cases that share this, an API and an operation do the same job."""
        return self.dataset, self.scale, self.mode, self.gc

    @property
    def contestant(self) -> tuple[str, str]:
        return self.library, self.runtime
