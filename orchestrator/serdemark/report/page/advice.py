"""The data from which the page makes a recommendation under any filters."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from scipy import stats

from serdemark.advice import options
from serdemark.advice.candidates import Candidates
from serdemark.advice.cost import message_in_transit, transport_of
from serdemark.advice.eligibility import PREDICATES
from serdemark.advice.options import AdviceOptions
from serdemark.data.wire_formats import is_portable, wire_format
from serdemark.iterables import unique
from serdemark.records.base import ROUND_TRIP_OPERATIONS
from serdemark.records.manifest import Manifest
from serdemark.report.text import advice_sentences, cost
from serdemark.results import statistics
from serdemark.results.result import BenchmarkResults

Json = dict[str, Any]
_QUANTILE_STEPS = 240


def of_run(manifest: Manifest) -> Json:
    freedoms = [float("inf"), *(_QUANTILE_STEPS / step for step in range(1, _QUANTILE_STEPS + 1))]
    return {
        "advice": {
            "sentences": advice_sentences.SENTENCES,
            "outcomes": advice_sentences.OUTCOMES,
            "predicates": PREDICATES,
            "minLazyFactor": advice_sentences.MIN_LAZY_FACTOR,
            "maxDetailLength": advice_sentences.MAX_DETAIL_LENGTH,
            "costBases": cost.BASES,
            "costNote": cost.ASSUMPTIONS,
            "rate": {
                "pattern": options.RATE.pattern,
                "factors": options.RATE_FACTORS,
                "periods": options.RATE_PERIODS,
            },
        },
        "statistics": {
            "tie": statistics.TIE,
            "uncertainTie": statistics.UNCERTAIN_TIE,
            "crossRunTie": statistics.CROSS_RUN_TIE,
            "maxTie": statistics.MAX_TIE,
            "minPairs": statistics.MIN_PAIRS,
            "tQuantiles": np.round(
                stats.t.ppf((1 + statistics.CONFIDENCE) / 2, freedoms), 6
            ).tolist(),
        },
        "formats": {
            name: {
                "isPortable": is_portable(name, manifest.languages_of(name)),
                "needsWriterSchema": wire_format(name).needs_writer_schema,
                "isTabular": wire_format(name).is_tabular,
            }
            for name in unique(library.format for library in manifest.libraries.values())
        },
    }


def of_scenario(candidates: Candidates, api: str) -> Json:
    """Return what a recommendation chooses among. A benchmark is named by its index."""
    benchmarks = candidates.benchmarks
    indices = {benchmark: index for index, benchmark in enumerate(benchmarks)}
    formats = [benchmark.format for benchmark in benchmarks]
    cells = (
        (writer, reader, candidates.cell(writer, reader))
        for writer, reader in product(benchmarks, repeat=2)
    )
    return {
        "compatibleSets": [
            {
                "format": compatible.format,
                "writers": [indices[writer] for writer in compatible.writers],
                "readers": [indices[reader] for reader in compatible.readers],
            }
            for compatible in candidates.compatible_sets
        ],
        "roundedPairs": [
            f"{indices[writer]} {indices[reader]}"
            for writer, reader, cell in cells
            if cell and cell.rounds_times
        ],
        "transports": {
            key: cost.transport_text(transport_of(benchmarks[0].first, selected), formats)
            for key, selected in transports(benchmarks).items()
        },
        "copyNotes": [
            advice_sentences.copy_note(api, with_copy=with_copy, switch="the “Classes” menu")
            for with_copy in (False, True)
        ],
    }


def of_benchmark(
    benchmark: BenchmarkResults, candidates: Candidates, selections: dict[str, AdviceOptions]
) -> Json:
    def sums(*, with_copy: bool) -> Json:
        times = {name: benchmark.time(name, with_copy=with_copy) for name in ROUND_TRIP_OPERATIONS}
        return {name: _quantity(time) for name, time in times.items() if time}

    def loads(*, with_copy: bool) -> Json:
        results = {
            name: benchmark.under_load(name, with_copy=with_copy) for name in ROUND_TRIP_OPERATIONS
        }
        return {
            name: {
                "cpu": _quantity(result.cpu),
                "threads": result.threads,
                "peakBytes": result.peak_resident_bytes,
                "poorScaling": f"{result.scaling:.1f}" if result.scales_badly else "",
            }
            for name, result in results.items()
            if result and result.cpu
        }

    messages = {
        key: message_in_transit(benchmark.first, selected) for key, selected in selections.items()
    }
    return {
        "sums": sums(with_copy=False),
        "sumsWithCopy": sums(with_copy=True),
        "loads": {"sums": loads(with_copy=False), "sumsWithCopy": loads(with_copy=True)},
        "objections": candidates.objections(benchmark),
        "roundsTimes": benchmark.first.rounds_times,
        "items": benchmark.first.items or 1,
        "transports": {
            key: [message.sent_bytes, message.compress_ns, message.decompress_ns]
            for key, message in messages.items()
        },
    }


def transports(benchmarks: Sequence[BenchmarkResults]) -> dict[str, AdviceOptions]:
    """Return the options of each codec and batch size that all were measured with, by its key.

    The first is the default of `recommend`.
    """
    measured = [[entry[:2] for entry in benchmark.first.compressed] for benchmark in benchmarks]
    shared = [
        key for key in (measured[0] if measured else []) if all(key in keys for keys in measured)
    ]
    shared.sort(key=lambda key: (key[0] != AdviceOptions().codec, key[0], -key[1]))
    selections = {
        codec + f":{batch}" * (batch > 1): AdviceOptions(codec=codec, batch=batch)
        for codec, batch in shared
    }
    return selections | ({"none": AdviceOptions(codec="none", batch=1)} if benchmarks else {})


def _quantity(time: statistics.Quantity) -> Json:
    return {
        "value": time.value,
        "byRound": {round_: float(f"{ns:.7g}") for round_, ns in (time.by_round or {}).items()},
        "isPaired": time.is_paired,
        "isDoubted": time.is_doubted,
        "runs": sum(1 << run % 31 for run in time.runs),
    }
