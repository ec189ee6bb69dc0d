"""Estimate the time and the memory that measuring will take."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from serdemark import noise
from serdemark.records.events import Process
from serdemark.records.manifest import Profile
from serdemark.runner import load, policy, schedule
from serdemark.runner.benchmark import Benchmark

# Rough costs on a machine whose calibration loop takes `_REFERENCE_CALIBRATION_NS`. During a
# run, they are scaled by the ratio of the measured time to the estimate.
_REFERENCE_CALIBRATION_NS = 22_000
_START_SECONDS = 0.06
_START_SECONDS_PER_WARMUP_SECOND = 0.3
_TRANSFER_SECONDS_PER_TOKEN_BYTE = 1.5e-7
_CALL_SECONDS_PER_TOKEN_BYTE = 3e-9
_COMPILING_FACTOR = 2.2
_STEADY_BLOCKS = 8
_SINGLE_CALL_SECONDS = 1.0
_RECOMMENDED_PER_LANGUAGE = 3
_SAMPLING_OVERHEAD = 2.0
"""Covers waiting for a quiet core, compression and counting, until a group has shown its own."""

_MIN_REPORT_SECONDS = 4
_REPORT_SECONDS_PER_BENCHMARK = 0.1

_UNKNOWN_PROCESS_BYTES = 700 << 20
_BYTES_PER_TOKEN_BYTE = 30
_GROWTH = 1.15


class TimeEstimate:
    """Estimates durations from payloads and warm-up settings, and corrects itself during a run."""

    def __init__(self, profile: Profile, cpus: int, calibration_ns: int) -> None:
        self._profile = profile
        self._cpus = cpus
        self._slowdown = calibration_ns / _REFERENCE_CALIBRATION_NS
        self._estimated_seconds = self._measured_seconds = 0.0
        self._warmups: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        """By language, and under "" for all: the estimated and the measured seconds so far."""

    def round_seconds(self, benchmarks: Sequence[Benchmark]) -> float:
        """Estimate one process of each benchmark."""
        sampling = sum(map(self._sampling_seconds, benchmarks))
        return self._parallel_warmup_seconds(benchmarks) + self._correction * sampling

    def cold_round_seconds(self, benchmarks: Iterable[Benchmark]) -> float:
        return sum(2 * self._start_seconds(benchmark) for benchmark in benchmarks)

    def interop_seconds(self, benchmarks: Iterable[Benchmark]) -> float:
        return 1.5 * self.cold_round_seconds(benchmarks) / self._cpus

    def load_round_seconds(self, benchmarks: Iterable[Benchmark]) -> float:
        """Estimate one round under load, with one number of threads."""
        return sum(
            self._warmup_seconds(benchmark)
            + load.SECONDS_PER_OPERATION * len(load.operations_of(benchmark))
            for benchmark in benchmarks
        )

    def load_seconds(self, benchmarks: Sequence[Benchmark], thread_counts: Sequence[int]) -> float:
        """Estimate the whole stage under load, before its benchmarks are selected."""
        share = 1.0
        if self._profile.is_adaptive and benchmarks:
            groups = {(benchmark.id.scenario, benchmark.id.language) for benchmark in benchmarks}
            share = min(1, _RECOMMENDED_PER_LANGUAGE * len(groups) / len(benchmarks))
        return share * policy.LOAD_ROUNDS * len(thread_counts) * self.load_round_seconds(benchmarks)

    def schedule_seconds(
        self, benchmarks: Sequence[Benchmark], thread_counts: Sequence[int] = ()
    ) -> float:
        """Estimate all the stages of a run, before any of it has been measured."""
        profile, ids = self._profile, [benchmark.id for benchmark in benchmarks]
        rounds = profile.rounds + policy.further_rounds(profile, ids)
        cold = schedule.benchmarks_with_cold_calls(ids)
        cold_seconds = self.cold_round_seconds(benchmarks[index] for index in cold)
        timing_seconds = (
            rounds * self.round_seconds(benchmarks) + profile.cold_rounds * cold_seconds
        )
        return timing_seconds + self.load_seconds(benchmarks, thread_counts)

    def learn_warmup(self, benchmark: Benchmark, seconds: float) -> None:
        for key in ("", benchmark.id.language):
            self._warmups[key][0] += self._warmup_seconds(benchmark)
            self._warmups[key][1] += seconds

    def learn(self, benchmarks: Sequence[Benchmark], seconds: float) -> None:
        """Learn from a whole group what all but its warm-up takes."""
        self._estimated_seconds += sum(map(self._sampling_seconds, benchmarks))
        self._measured_seconds += max(0, seconds - self._parallel_warmup_seconds(benchmarks))

    @property
    def _correction(self) -> float:
        return (
            self._measured_seconds / self._estimated_seconds
            if self._estimated_seconds
            else _SAMPLING_OVERHEAD
        )

    def _parallel_warmup_seconds(self, benchmarks: Sequence[Benchmark]) -> float:
        def corrected(benchmark: Benchmark) -> float:
            estimated, measured = (
                self._warmups.get(benchmark.id.language) or self._warmups.get("") or (1, 1)
            )
            return self._warmup_seconds(benchmark) * measured / estimated

        warmups = list(map(corrected, benchmarks))
        return max([sum(warmups) / self._cpus, *warmups])

    def _start_seconds(self, benchmark: Benchmark) -> float:
        """Estimate a process's startup. A runtime with a long warm-up is also slow to start."""
        runtime = _START_SECONDS_PER_WARMUP_SECOND * benchmark.worker.warmup_seconds
        transfer = _TRANSFER_SECONDS_PER_TOKEN_BYTE * len(benchmark.payload.tokens)
        return self._slowdown * (_START_SECONDS + runtime + transfer)

    def _pass_seconds(self, benchmark: Benchmark) -> float:
        return self._slowdown * _CALL_SECONDS_PER_TOKEN_BYTE * len(benchmark.payload.tokens)

    def _warmup_seconds(self, benchmark: Benchmark) -> float:
        worker, pass_seconds = benchmark.worker, self._pass_seconds(benchmark)
        min_seconds = worker.min_warmup_seconds(benchmark.id.gc)
        compiling = self._slowdown * (_COMPILING_FACTOR - 1) * worker.warmup_seconds
        calling = max(
            min_seconds,
            worker.warmup_calls * pass_seconds / len(benchmark.payload.values),
            _STEADY_BLOCKS * max(pass_seconds, policy.BLOCK_NS / 1e9),
        )
        seconds = min(calling + compiling, max(policy.WARMUP_CAP_SECONDS, 4 * min_seconds))
        return 2 * self._start_seconds(benchmark) + len(benchmark.operations) * seconds

    def _sampling_seconds(self, benchmark: Benchmark) -> float:
        pass_seconds, profile = self._pass_seconds(benchmark), self._profile
        seconds = min(profile.samples_per_process * pass_seconds, profile.seconds_per_process)
        seconds = max(seconds, noise.MIN_BLOCKS * max(pass_seconds, policy.BLOCK_NS / 1e9))
        if benchmark.id.gc == "included":
            seconds = max(seconds, policy.COLLECTION_SPAN_NS / 3e9)
        has_single_calls = benchmark.planned.has_tails and benchmark.id.gc == "included"
        tails = _SINGLE_CALL_SECONDS / profile.rounds if has_single_calls else 0
        return len(benchmark.operations) * seconds + tails


def report_seconds(benchmarks: Sequence[Benchmark]) -> float:
    """Estimate the writing of the page and the charts, which have a row for each benchmark."""
    return max(_MIN_REPORT_SECONDS, _REPORT_SECONDS_PER_BENCHMARK * len(benchmarks))


class MemoryEstimate:
    """Estimates a process's memory from its benchmark's last process, or its runtime's largest."""

    def __init__(self) -> None:
        self._by_benchmark: dict[object, int] = {}
        self._by_runtime: dict[object, int] = {}

    def learn(self, benchmark: Benchmark, process: Process) -> None:
        self._by_benchmark[benchmark.id] = process.resident_bytes
        key = _runtime_key(benchmark)
        self._by_runtime[key] = max(process.resident_bytes, self._by_runtime.get(key, 0))

    def bytes_of(self, benchmark: Benchmark) -> int:
        runtime_maximum = self._by_runtime.get(_runtime_key(benchmark))
        measured = self._by_benchmark.get(benchmark.id) or runtime_maximum
        default = _UNKNOWN_PROCESS_BYTES + _BYTES_PER_TOKEN_BYTE * len(benchmark.payload.tokens)
        return round(_GROWTH * measured) if measured else default


def _runtime_key(benchmark: Benchmark) -> object:
    return benchmark.id.language, benchmark.id.runtime_name, benchmark.id.scenario
