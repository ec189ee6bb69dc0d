"""Compare serdemark's times with those of each language's native benchmark harness."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from benchmarks.validation.natives import DATASETS, Harness, HarnessRun
from benchmarks.validation.tables import doubts, label, table, time_of
from benchmarks.validation.validation import EXTRAS, Validation
from serdemark import noise
from serdemark.results.result import Result
from serdemark.results.summary import Results


def report(validation: Validation) -> Iterator[str]:
    pairs: list[tuple[Result, list[float]]] = []
    for harness in validation.harnesses:
        runs = [_harness_run(validation, harness, 0)]  # serdemark runs between the repeats.
        measured = included_run(validation, harness)
        runs += [_harness_run(validation, harness, n) for n in range(1, harness.repeats)]
        for row in measured.rows:
            pairs.append((row, [ns for run in runs for ns in run.iterations[label(row)]]))
    yield table(
        ["Result", "Fastest iteration, ns", "Quiet iterations", "serdemark", "Off by", "Target"],
        [_row(row, iterations) for row, iterations in pairs],
    )
    met = sum(_agrees(row, iterations) for row, iterations in pairs)
    yield f"{met} of {len(pairs)} meet their target; {doubts([row for row, _ in pairs])}."
    yield table(["Language", "An empty operation, ns"], list(_empty_operations(validation)))


def included_run(validation: Validation, harness: Harness) -> Results:
    name = f"included-{harness.language}"
    return validation.run(name, libraries=harness.library_ids, datasets=DATASETS, gc="included")


def quiet_mean(iterations: Sequence[float]) -> float:
    """Return the mean of the iterations near the noise floor, as the noise filter does."""
    floor = sorted(iterations)[int(noise.FLOOR_QUANTILE * len(iterations))]
    return fmean(ns for ns in iterations if ns <= noise.TOLERANCE * floor)


def _harness_run(validation: Validation, harness: Harness, number: int) -> HarnessRun:
    name = f"native-{harness.language}-{number}"
    return validation.once(name, HarnessRun, lambda _: harness.run(validation.cpu))


def _agrees(row: Result, iterations: Sequence[float]) -> bool:
    native = quiet_mean(iterations)
    tolerance = 0.05 * native if row.id.dataset == "person" else max(0.1 * native, 5)
    return abs(time_of(row) - native) <= tolerance


def _row(row: Result, iterations: Sequence[float]) -> list[str]:
    measured, native = time_of(row), quiet_mean(iterations)
    times = (f"{ns:,.0f}" for ns in (min(iterations), native, measured))
    verdict = "met" if _agrees(row, iterations) else "missed"
    return [label(row), *times, f"{measured / native - 1:+.1%}", verdict]


def _empty_operations(validation: Validation) -> Iterator[list[str]]:
    for language in (harness.language for harness in validation.harnesses):
        if "[libraries.empty]" in (EXTRAS / language / "libraries.toml").read_text():
            worker = validation.worker_with_extras(language)
            name, library = f"empty-{language}", f"{language}/empty"
            [row] = validation.run(name, libraries=library, workers=worker).rows
            yield [language, f"{time_of(row):.2f}"]
