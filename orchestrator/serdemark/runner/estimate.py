"""Estimate the time and the memory that measuring will take."""

from collections.abc import Iterable, Sequence

from serdemark import noise
from serdemark.records.events import Process
from serdemark.records.manifest import Profile
from serdemark.runner import policy
from serdemark.runner.benchmark import Benchmark

# These are rough costs on a machine whose calibration loop takes `_REFERENCE_CALIBRATION_NS`.
# Once a group has run, all of them are scaled by how well they held.
_REFERENCE_CALIBRATION_NS = 22_000
_START_SECONDS = 0.06
_START_SECONDS_PER_WARMUP_SECOND = 0.3
_TRANSFER_SECONDS_PER_TOKEN_BYTE = 1.5e-7
_CALL_SECONDS_PER_TOKEN_BYTE = 3e-9
_COMPILING_FACTOR = 2.2
_STEADY_BLOCKS = 8
_SINGLE_CALL_SECONDS = 1.0

_MIN_REPORT_SECONDS = 4
_REPORT_SECONDS_PER_BENCHMARK = 0.1

_UNKNOWN_PROCESS_BYTES = 700 << 20
_BYTES_PER_TOKEN_BYTE = 30
_GROWTH = 1.15


class TimeEstimate:
    """Starts from the payload, the warm-up and this machine's cores, and learns as a run goes."""

    def __init__(self, profile: Profile, cpus: int, calibration_ns: int) -> None:
        self._profile = profile
        self._cpus = cpus
        self._slowness = calibration_ns / _REFERENCE_CALIBRATION_NS
        self._guessed = self._spent = 0.0

    def round_seconds(self, benchmarks: Sequence[Benchmark]) -> float:
        """Estimate one process of each benchmark."""
        return self._correction * self._guess_round(benchmarks)

    def cold_round_seconds(self, benchmarks: Iterable[Benchmark]) -> float:
        return sum(2 * self._start_seconds(benchmark) for benchmark in benchmarks)

    def interop_seconds(self, benchmarks: Iterable[Benchmark]) -> float:
        return 1.5 * self.cold_round_seconds(benchmarks) / self._cpus

    def learn(self, benchmarks: Sequence[Benchmark], seconds: float) -> None:
        self._guessed += self._guess_round(benchmarks)
        self._spent += seconds

    @property
    def _correction(self) -> float:
        return self._spent / self._guessed if self._guessed else 1.0

    def _guess_round(self, benchmarks: Sequence[Benchmark]) -> float:
        warmups = list(map(self._warmup_seconds, benchmarks))
        in_parallel = max([sum(warmups) / self._cpus, *warmups])
        return in_parallel + sum(map(self._sampling_seconds, benchmarks))

    def _start_seconds(self, benchmark: Benchmark) -> float:
        """A runtime that needs a long warm-up is also slow to start."""
        runtime = _START_SECONDS_PER_WARMUP_SECOND * benchmark.worker.warmup_seconds
        transfer = _TRANSFER_SECONDS_PER_TOKEN_BYTE * len(benchmark.payload.tokens)
        return self._slowness * (_START_SECONDS + runtime + transfer)

    def _pass_seconds(self, benchmark: Benchmark) -> float:
        return self._slowness * _CALL_SECONDS_PER_TOKEN_BYTE * len(benchmark.payload.tokens)

    def _warmup_seconds(self, benchmark: Benchmark) -> float:
        worker, one_pass = benchmark.worker, self._pass_seconds(benchmark)
        least = worker.min_warmup_seconds(benchmark.id.gc)
        compiling = self._slowness * (_COMPILING_FACTOR - 1) * worker.warmup_seconds
        calling = max(
            least,
            worker.warmup_calls * one_pass / len(benchmark.payload.values),
            _STEADY_BLOCKS * max(one_pass, policy.BLOCK_NS / 1e9),
        )
        each = min(calling + compiling, max(policy.WARMUP_CAP_SECONDS, 4 * least))
        return 2 * self._start_seconds(benchmark) + len(benchmark.operations) * each

    def _sampling_seconds(self, benchmark: Benchmark) -> float:
        one_pass, profile = self._pass_seconds(benchmark), self._profile
        each = min(profile.samples_per_process * one_pass, profile.seconds_per_process)
        each = max(each, noise.MIN_BLOCKS * max(one_pass, policy.BLOCK_NS / 1e9))
        if benchmark.id.gc == "included":
            each = max(each, policy.COLLECTION_SPAN_NS / 3e9)
        has_single_calls = benchmark.planned.has_tails and benchmark.id.gc == "included"
        tails = _SINGLE_CALL_SECONDS / profile.rounds if has_single_calls else 0
        return len(benchmark.operations) * each + tails


def report_seconds(benchmarks: Sequence[Benchmark]) -> float:
    """Estimate the writing of the page and the charts, which have a row for each benchmark."""
    return max(_MIN_REPORT_SECONDS, _REPORT_SECONDS_PER_BENCHMARK * len(benchmarks))


class MemoryEstimate:
    """Expects of a process what its benchmark's last one held, or the most that its runtime did."""

    def __init__(self) -> None:
        self._by_benchmark: dict[object, int] = {}
        self._by_runtime: dict[object, int] = {}

    def learn(self, benchmark: Benchmark, process: Process) -> None:
        self._by_benchmark[benchmark.id] = process.resident_bytes
        key = _runtime_key(benchmark)
        self._by_runtime[key] = max(process.resident_bytes, self._by_runtime.get(key, 0))

    def bytes_of(self, benchmark: Benchmark) -> int:
        seen = self._by_benchmark.get(benchmark.id) or self._by_runtime.get(_runtime_key(benchmark))
        unseen = _UNKNOWN_PROCESS_BYTES + _BYTES_PER_TOKEN_BYTE * len(benchmark.payload.tokens)
        return round(_GROWTH * seen) if seen else unseen


def _runtime_key(benchmark: Benchmark) -> object:
    return benchmark.id.language, benchmark.id.runtime_name, benchmark.id.scenario
