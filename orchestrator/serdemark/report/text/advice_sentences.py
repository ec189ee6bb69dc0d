"""The sentences of a recommendation, for the terminal, the memo and the page.

The page fills in the same `SENTENCES`, and a test compares its results with these functions'.
"""

from collections.abc import Iterator, Sequence

from serdemark.advice.choice import Choice, Pick, role_time
from serdemark.advice.eligibility import PREDICATES
from serdemark.advice.recommendation import Recommendation, compare
from serdemark.data.wire_formats import is_portable, wire_format
from serdemark.iterables import group_by, unique
from serdemark.report import formatting
from serdemark.report.formatting import joined
from serdemark.results.summary import Results

SENTENCES = {
    "overview": "Each language's best choice, beside its usual JSON library.",
    "alone": "In {languages}",
    "peers": "Among {languages}",
    "route": "From {writers} to {readers}",
    "unmeasured": "Nothing was measured here in {languages}.",
    "no interop": "This run did not test interop. Add it with `serdemark interop RUN`.",
    "no choice": "{system}, no libraries that were measured and match the filters work together.",
    "no eligible": "{system}, every format that works has a library that is not recommended.",
    "one eligible": "{system}, {format} is the only format to recommend.",
    "fastest": "{system}, {fastest} is the fastest, and {smallest}.",
    "tie": "{system}, {fastest} tie for fastest, and {smallest}.",
    "too noisy": (
        "{system}, the run is too noisy to tell which of {fastest} is the fastest, and {smallest}."
    ),
    "passed over": "Passed over: {format} would be {factor} as the best choice, but {objections}.",
    "passed over alone": (
        "Passed over: {format} would be {factor} as the best choice in {language}, but "
        "{objections}."
    ),
    "not recommended": "{format} is not recommended: {objections}.",
    "rounds times": (
        "{libraries} would hold timestamps to the millisecond, and this data has microseconds."
    ),
    "lazy": (
        "{library} opens a message in {open}, and reads every field in {read}. Reading fewer "
        "fields takes less time."
    ),
    "columns": "An analytics job stops at the columns, and makes no rows. That takes {times}.",
    "column time": "{open} in {library} ({read} with rows)",
    "scales badly": (
        "{library} scales badly: on {threads} threads, {operation} is {scaling} times as fast as "
        "on one."
    ),
    "doubted": (
        "The machine was busy, or warm-up had not finished, when {libraries} ran, so those times "
        "may be too high."
    ),
    "noisy load": (
        "The CPUs were not quiet when {libraries} ran under load, so those cores are uncertain."
    ),
    "writer schema": "An Avro reader must be given the writer's schema, as a schema registry does.",
    "baseline": "The baseline is {libraries}, at {time} and {size}.",
    "baseline unmeasured": "There is no baseline, since this was not measured: {libraries}.",
    "baseline fails": (
        "There is no baseline, since these were not shown to work together: {libraries}."
    ),
    "failure": "No {format} libraries work together. {reader}, reading {writer}: {detail}",
    "peers basis": (
        "Each language writes an equal share of the messages, and all the others read them."
    ),
    "route basis": "Each message is written once, and read once in each language that reads.",
    "rivals tie": "tied with {libraries}",
    "rivals too noisy": "too noisy to tell from {libraries}",
}
OUTCOMES = {"tie": "tied", "too noisy": "too noisy to tell"}
MIN_LAZY_FACTOR = 3
"""How many times as fast as reading every field `open` must be to be worth a note."""
MAX_DETAIL_LENGTH = 200


def _sentence(key: str, **values: str) -> str:
    return SENTENCES[key].format(**values)


def _titles(advice: Recommendation, languages: Sequence[str]) -> str:
    return joined([advice.chooser.candidates.manifest.workers[name].title for name in languages])


def system_phrase(advice: Recommendation) -> str:
    system = advice.system
    if system.is_peers or len(system.roles) == 1:
        return _sentence(
            "peers" if system.is_peers else "alone", languages=_titles(advice, system.languages)
        )
    return _sentence(
        "route", writers=_titles(advice, system.writers), readers=_titles(advice, system.readers)
    )


def headline(advice: Recommendation, results: Results) -> str:
    system = system_phrase(advice)
    if advice.unmeasured_languages:
        return _sentence("unmeasured", languages=_titles(advice, advice.unmeasured_languages))
    if len(advice.system.roles) > 1 and results.run.interop is None:
        return _sentence("no interop")
    if not advice.eligible:
        return _sentence("no eligible" if advice.choices else "no choice", system=system)
    if len(advice.eligible) == 1:
        return _sentence("one eligible", system=system, format=advice.eligible[0].format)
    fastest, smallest = (
        [choice.format for choice in group] for group in (advice.fastest, advice.smallest)
    )
    key = (
        "too noisy"
        if "too noisy" in advice.fastest.values()
        else "tie"
        if fastest[1:]
        else "fastest"
    )
    subject = (
        ""
        if key == "fastest" and fastest == smallest
        else f"{joined(smallest)} {'are' if smallest[1:] else 'is'} "
    )
    return _sentence(key, system=system, fastest=joined(fastest), smallest=f"{subject}the smallest")


def baseline_name(advice: Recommendation) -> str:
    return "the baseline" if advice.chooser.named_baseline() else "the usual JSON"


def speed(choice: Choice, other: Choice) -> str:
    return OUTCOMES.get(compare(choice, other)) or formatting.against(
        choice.time.value, other.time.value
    )


def against(choice: Choice, baseline: Choice) -> str:
    if choice.benchmarks == baseline.benchmarks:
        return "the same"
    return (
        f"{speed(choice, baseline)}, {choice.size_bytes / (baseline.size_bytes or 1):.0%} of its "
        "size"
    )


def format_marks(advice: Recommendation, choice: Choice) -> Iterator[str]:
    if not is_portable(
        choice.format, advice.chooser.candidates.manifest.languages_of(choice.format)
    ):
        yield "one language only"
    if not choice.is_eligible:
        yield "not recommended"


def close_rivals(advice: Recommendation, pick: Pick) -> str:
    outcomes, manifest = advice.close_rivals(pick), advice.chooser.candidates.manifest
    return "; ".join(
        _sentence(
            f"rivals {outcome}",
            libraries=joined([formatting.name(rival.id, manifest) for rival in rivals]),
        )
        for outcome, rivals in group_by(
            outcomes, lambda rival: "too noisy" if outcomes[rival] == "too noisy" else "tie"
        ).items()
    )


def objections(choice: Choice) -> str:
    return "; ".join(
        f"{pick.benchmark.id.library} {joined([PREDICATES[name] for name in pick.objections])}"
        for pick in choice.picks
        if pick.objections
    )


def warnings(advice: Recommendation, shown: Sequence[Choice]) -> Iterator[str]:
    """Yield what was passed over, and what a user of the shown choices must know."""
    if faster := advice.passed_over:
        factor = formatting.against(faster.time.value, advice.eligible[0].time.value)
        yield _sentence(
            "passed over" if len(advice.system.roles) > 1 else "passed over alone",
            format=faster.format,
            factor=factor,
            language=_titles(advice, advice.system.languages),
            objections=objections(faster),
        )
    for choice in (choice for choice in shown if not choice.is_eligible):
        yield _sentence("not recommended", format=choice.format, objections=objections(choice))
    yield from caveats(advice, shown)
    yield from column_note(advice)


def column_note(advice: Recommendation) -> Iterator[str]:
    """Yield the time of `open` in each table format, also in one that is not the best for rows."""
    tabular = (choice for choice in advice.choices if wire_format(choice.format).is_tabular)
    if times := [
        _sentence(
            "column time",
            library=reader.id.library,
            open=formatting.duration(opening.value),
            read=formatting.duration(reading.value),
        )
        for reader in (pick.benchmark for choice in tabular for pick in choice.readers)
        if (opening := reader.time("open")) and (reading := reader.time("deserialize"))
    ]:
        yield _sentence("columns", times=joined(times))


def caveats(advice: Recommendation, shown: Sequence[Choice]) -> Iterator[str]:
    if rounders := unique(
        reader.id.library for choice in shown for reader in advice.time_rounders(choice)
    ):
        yield _sentence("rounds times", libraries=joined(rounders))
    of_messages = (choice for choice in shown if not wire_format(choice.format).is_tabular)
    for reader in (pick.benchmark for choice in of_messages for pick in choice.readers):
        opening, reading = reader.time("open"), reader.time("deserialize")
        if opening and reading and MIN_LAZY_FACTOR * opening.value <= reading.value:
            times = {
                "open": formatting.duration(opening.value),
                "read": formatting.duration(reading.value),
            }
            yield _sentence("lazy", library=reader.id.library, **times)
    yield from noisy_times(shown)
    for library, operation, _, result in (load for choice in shown for load in choice.loads):
        if result.scales_badly:
            values = {"threads": str(result.threads), "scaling": f"{result.scaling:.1f}"}
            yield _sentence("scales badly", library=library, operation=operation, **values)
    loads = (load for choice in shown for load in choice.loads)
    if noisy := unique(load.library for load in loads if load.result.is_noisy):
        yield _sentence("noisy load", libraries=joined(noisy))
    if any(wire_format(choice.format).needs_writer_schema for choice in shown):
        yield _sentence("writer schema")


def noisy_times(shown: Sequence[Choice]) -> Iterator[str]:
    """Yield a sentence that names the libraries whose times may be too high, if there are any."""
    if doubted := unique(
        pick.benchmark.id.library
        for choice in shown
        for pick in choice.picks
        if role_time(pick.role, pick.benchmark, choice.with_copy).is_doubted
    ):
        yield _sentence("doubted", libraries=joined(doubted))


def baseline_note(advice: Recommendation) -> str:
    manifest = advice.chooser.candidates.manifest
    if baseline := advice.baseline:
        libraries = joined(
            [formatting.name(benchmark.id, manifest) for benchmark in baseline.benchmarks]
        )
        return _sentence(
            "baseline",
            libraries=libraries,
            time=formatting.duration(baseline.time.value),
            size=formatting.size(baseline.size_bytes),
        )
    expected = list(advice.chooser.named_baseline().values()) or [
        manifest.usual_json(name) or f"the usual JSON library of {manifest.workers[name].title}"
        for name in advice.system.languages
    ]
    measured = {benchmark.id.library for benchmark in advice.baseline_pool}
    missing = [library for library in expected if library not in measured]
    return _sentence(
        "baseline unmeasured" if missing else "baseline fails",
        libraries=joined(missing or expected),
    )


def failures(advice: Recommendation) -> Iterator[str]:
    for row in advice.failures():
        yield _sentence(
            "failure",
            format=row.format,
            reader=row.reader.library,
            writer=row.writer.library,
            detail=row.detail[:MAX_DETAIL_LENGTH],
        )


def method_notes(advice: Recommendation) -> Iterator[str]:
    """Yield what the times and the sizes include."""
    if len(advice.system.roles) > 1:
        yield _sentence("peers basis" if advice.system.is_peers else "route basis")
    yield copy_note(
        advice.scenario.api, with_copy=not advice.options.without_copy, switch="--without-copy"
    )
    if headers := [
        f"{choice.header_bytes} bytes in {choice.format}"
        for choice in advice.choices
        if choice.header_bytes
    ]:
        yield f"Sizes include a schema registry's header: {joined(headers)}."


def copy_note(api: str, *, with_copy: bool, switch: str) -> str:
    """Return a note on whether the times include the copy. `switch` is how to change that."""
    copy = "the copy from and to your own classes"
    if api != "bytes":
        return f"Times leave out {copy}, which is timed only through the bytes API."
    if with_copy:
        return f"Times count {copy}. If you use generated classes directly, see {switch}."
    return f"Times leave out {copy}, as for a team that uses the generated classes directly."
