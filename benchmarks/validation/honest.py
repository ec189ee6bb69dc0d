"""Is one adapter under two names a tie, and one with a tenth more work slower?"""

from collections.abc import Iterator
from statistics import median

from benchmarks.validation.sitting import Sitting, table, time_of, widths
from serdemark.results.ranks import is_slower

TRIES = {"go": 30, "node": 10}
"""A try is a default run of its own: one language with a JIT, and one without."""


def report(sitting: Sitting) -> Iterator[str]:
    rows = []
    for language in (own.language for own in sitting.harnesses if own.language in TRIES):
        jobs = sitting.extra_jobs(language, ["one", "twin", "more"])
        tries = [sitting.run(f"honest-{language}-{n}", jobs).cases for n in range(TRIES[language])]
        differ = sum(is_slower(one, twin) or is_slower(twin, one) for one, twin, _ in tries)
        caught = sum(is_slower(more, one) for one, _, more in tries)
        cost = median(time_of(more) / time_of(one) for one, _, more in tries) - 1
        every = [case for cases in tries for case in cases]
        rows.append([f"{language}/json", len(tries), differ, caught, f"{cost:+.1%}", widths(every)])
    yield table(["", "Tries", "Twins told apart", "More work caught", "Its cost", ""], rows)
