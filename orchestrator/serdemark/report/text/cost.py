"""The cost of each choice of a recommendation at the user's message rate, as text."""

from collections.abc import Iterable, Iterator

from serdemark.advice.choice import Choice
from serdemark.advice.cost import Estimate, Saving, Transport
from serdemark.advice.decision import estimate
from serdemark.advice.options import AdviceOptions
from serdemark.advice.recommendation import Recommendation
from serdemark.data.wire_formats import wire_format
from serdemark.iterables import unique
from serdemark.report import formatting, layout
from serdemark.report.text import advice_sentences
from serdemark.text import quantity

BASES = {
    "single": (
        "Cores are one thread's measured speed, scaled: fully busy, and as fast as the one that "
        "was measured."
    ),
    "load": (
        "Cores are the whole process's CPU time under load, scaled. Memory is the peak of the "
        "largest service in that test."
    ),
    "mixed": (
        "Rows that show their memory use the whole process's CPU time under load, and the others "
        "one thread's speed. Two rows of different kinds are both compared on one thread."
    ),
}
ASSUMPTIONS = (
    "Compression was timed once for all languages, with native codecs. The network's cost is "
    "left out."
)


def text(advice: Recommendation) -> str:
    header, rows = table(advice)
    lines = [f"At {rate_text(advice)}:", layout.plain(header, rows, left=(0, len(header) - 1))]
    return "\n".join([*lines, " ".join(assumptions(advice))])


def rate_text(advice: Recommendation) -> str:
    rate = advice.options.rate or 0
    return f"{rate:,.{0 if rate >= 100 else 2}f} messages a second"


def table(
    advice: Recommendation, decided: Choice | None = None
) -> tuple[list[str], list[list[str]]]:
    """Return the header, and rows for the baseline, the choices and any other decision."""

    def marked(label: str, choice: Choice) -> str:
        is_decided = decided and choice.benchmarks == decided.benchmarks
        return f"{label} (the decision)" if is_decided else label

    name = advice_sentences.baseline_name(advice)
    baseline = estimate(advice, advice.baseline) if advice.baseline else None
    rows = [[marked(name, baseline.choice), *cells(baseline), ""]] if baseline else []
    labelled = [
        (marked(choice.format + " (not recommended)" * (not choice.is_eligible), choice), choice)
        for choice in advice.choices
    ]
    listed = [choice.benchmarks for choice in (advice.baseline, *advice.choices) if choice]
    if decided and decided.benchmarks not in listed:
        labelled.insert(0, ("the decision", decided))
    for label, choice in labelled:
        option = estimate(advice, choice)
        rows.append([label, *cells(option), saving_cell(option, baseline) if baseline else ""])
    header = ["format", "cores to write", "to read", "for the codec", "in all"]
    return [
        *header,
        "bytes a day",
        "sent a day",
        "memory",
        "stored",
        "a month",
        f"against {name}",
    ], rows


def cells(option: Estimate) -> Iterator[str]:
    cost = option.cost
    yield from map(
        formatting.cores,
        (
            cost.writer_cores,
            cost.reader_cores,
            cost.compress_cores + cost.decompress_cores,
            cost.cores,
        ),
    )
    yield from map(formatting.size, (cost.bytes_per_day, cost.sent_bytes_per_day))
    memory = formatting.size(cost.peak_resident_bytes)
    yield f"{memory} on {quantity(cost.cost_threads, 'CPU')}" if cost.cost_threads else ""
    yield formatting.size(cost.stored_bytes) if cost.stored_bytes != cost.sent_bytes_per_day else ""
    yield "" if cost.monthly_cost is None else f"{cost.monthly_cost:,.2f}"


def saving_cell(option: Estimate, baseline: Estimate) -> str:
    """Describe a saving, with the cores that it is from if the two rows show other ones."""
    text = saving_text(option.saving_over(baseline), option.options)
    if bool(option.loads) == bool(baseline.loads):
        return text
    option_cores, baseline_cores = (
        formatting.cores(side.on_basis_of(option, baseline).cost.cores)
        for side in (option, baseline)
    )
    return f"{text} (on one thread, {option_cores} against {baseline_cores} cores)"


def saving_text(saving: Saving, options: AdviceOptions) -> str:
    def direction(saved: float) -> str:
        return "less" if saved > 0 else "more"

    outcome = advice_sentences.OUTCOMES.get(saving.outcome)
    cores = formatting.cores(abs(saving.cores or 0))
    parts = [
        f"{cores} {'core' if cores == '1' else 'cores'} {direction(saving.cores)}"
        if saving.cores
        else f"{outcome} in cores"
    ]
    if sent := saving.sent_bytes_per_day:
        parts.append(f"{formatting.size(abs(sent))} {direction(sent)} a day")
    if options.has_both_prices and (money := saving.monthly_cost):
        parts.append(f"{abs(money):,.2f} {direction(money)} a month")
    return ", ".join(parts)


def transport_text(transport: Transport, formats: Iterable[str]) -> str:
    codec = "uncompressed" if transport.codec == "none" else f"compressed with {transport.codec}"
    if exempt := unique(name for name in formats if wire_format(name).has_own_compression):
        codec += (
            f" (except in {formatting.joined(exempt)}, where the library sets the compression, so "
            "measure its +zstd too)"
        )
    if transport.batch == 1:
        return f"Each message is sent alone, {codec}."
    framing = (
        "with Kafka's record framing and no keys" if transport.is_framed else "with no framing"
    )
    return f"Messages are sent in batches of {transport.batch:,}, {codec}, {framing}."


def assumptions(advice: Recommendation) -> Iterator[str]:
    options, first = advice.options, advice.choices[0]
    if first.items > 1:
        yield f"A message is one of the {first.items:,} items."
    elif advice.scenario.mode == "whole":
        yield (
            f"A message is the whole payload, of {formatting.size(first.size_bytes)} in "
            f"{first.format}."
        )
    yield transport_text(
        estimate(advice, first).transport, (choice.format for choice in advice.choices)
    )
    if (options.replicas, options.retention) != (1, 1) or options.gb_price:
        yield f"Storage is {options.replicas} × {options.retention:g} days of what is sent."
    if options.has_prices and not options.has_both_prices:
        priced, flag = (
            ("cores", "--gb-price") if options.gb_price is None else ("storage", "--core-price")
        )
        yield (
            f"The monthly figures are for {priced} alone, and do not affect the decision. Add "
            f"{flag} for the whole cost."
        )
    if options.has_both_prices:
        yield (
            f"A month costs {options.core_price or 0:g} for a core, and {options.gb_price or 0:g} "
            "for a stored gigabyte."
        )
    has_load = {bool(choice.loads) for choice in (*advice.choices, advice.baseline) if choice}
    yield BASES["mixed" if len(has_load) > 1 else "load" if True in has_load else "single"]
    yield ASSUMPTIONS
