"""Do the figures agree with each language's own harness, and in how much of its time?"""

from collections.abc import Iterator, Sequence
from statistics import fmean

from benchmarks.validation.natives import DATASETS, Harness, Result
from benchmarks.validation.sitting import EXTRAS, Sitting, label, table, time_of, widths
from serdemark import noise
from serdemark.results.result import Result
from serdemark.results.summary import Results
from serdemark.runner.policy import PROFILES
from serdemark.records import End


def native_results(sitting: Sitting, harness: Harness, most: int | None = None) -> list[Result]:
    numbers = range(1, (most or harness.repeats) + 1)
    paths = (sitting.out / f"native-{harness.language}-{n}.json" for n in numbers)
    return [harness.result(path, sitting.cpu) for path in paths]


def included_run(sitting: Sitting, harness: Harness) -> Results:
    jobs = sitting.jobs(DATASETS, "included", harness.library_ids)
    return sitting.run(f"included-{harness.language}", jobs, PROFILES["default"])


def fast_state(iterations: Sequence[float]) -> float:
    """Apply the gate's rule to a harness's own iterations: the mean of those near their floor."""
    floor = sorted(iterations)[int(noise.FLOOR_QUANTILE * len(iterations))]
    return fmean(ns for ns in iterations if ns <= noise.TOLERANCE * floor)


def report(sitting: Sitting) -> Iterator[str]:
    pairs: list[tuple[Result, list[float]]] = []
    speeds = []
    for harness in sitting.harnesses:
        native_results(sitting, harness, most=1)  # Ours runs between the harness's repeats.
        ours = included_run(sitting, harness)
        results = native_results(sitting, harness)
        for case in ours.cases:
            iterations = [ns for result in results for ns in result.iterations[label(case)]]
            pairs.append((case, iterations))
        speeds.append(_speed(harness, ours, results))
    yield table(
        ["Result", "Fastest iteration, ns", "Fast state", "serdemark", "Off by", "Target"],
        [_row(case, native) for case, native in pairs],
    )
    met = sum(_agrees(case, native) for case, native in pairs)
    yield f"{met} of {len(pairs)} meet their target; {widths([case for case, _ in pairs])}."
    yield table(["Harness", "Its seconds a case", "serdemark's", "Ratio"], speeds)
    yield table(["Language", "An empty operation, ns"], list(_empty_operations(sitting)))


def _agrees(case: Result, iterations: Sequence[float]) -> bool:
    native = fast_state(iterations)
    allowed = 0.05 * native if case.dataset == "person" else max(0.1 * native, 5)
    return abs(time_of(case) - native) <= allowed


def _row(case: Result, iterations: Sequence[float]) -> list[str]:
    ours, native = time_of(case), fast_state(iterations)
    times = (f"{ns:,.0f}" for ns in (min(iterations), native, ours))
    verdict = "met" if _agrees(case, iterations) else "missed"
    return [label(case), *times, f"{ours / native - 1:+.1%}", verdict]


def _speed(harness: Harness, ours: Results, results: Sequence[Result]) -> list[str]:
    [seconds] = (event.seconds for event in ours.run.events if isinstance(event, End))
    own = seconds / len(ours.cases)
    theirs = harness.default_seconds or fmean(r.seconds for r in results) / len(ours.cases)
    note = " or more, by its default settings" if harness.default_seconds else ""
    return [harness.title, f"{theirs:.1f}{note}", f"{own:.1f}", f"{own / theirs:.2f}"]


def _empty_operations(sitting: Sitting) -> Iterator[list[str]]:
    for language in (harness.language for harness in sitting.harnesses):
        if "[libraries.empty]" in (EXTRAS / language / "libraries.toml").read_text():
            jobs = sitting.extra_jobs(language, ["empty"])
            [case] = sitting.run(f"empty-{language}", jobs).cases
            yield [language, f"{time_of(case):.2f}"]
