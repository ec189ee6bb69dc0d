"""A recommendation as one page of Markdown, for a design review."""

import shlex
from collections.abc import Iterable, Iterator, Sequence

from serdemark.advice import decision as rules
from serdemark.advice.choice import Choice
from serdemark.advice.decision import Decision, decide, estimate
from serdemark.advice.eligibility import PREDICATES
from serdemark.advice.options import AdviceOptions
from serdemark.advice.recommendation import Recommendation
from serdemark.errors import UserError
from serdemark.iterables import group_by, unique
from serdemark.report import findings, formatting, layout
from serdemark.report.formatting import joined
from serdemark.report.layout import escape
from serdemark.report.text import advice_sentences, cost
from serdemark.results.quality import quality_of
from serdemark.results.summary import Results
from serdemark.text import printable

_FLAGS = {
    "languages": "-l",
    "libraries": "--library",
    "formats": "--wire-format",
    "datasets": "-d",
    "studies": "--study",
    "apis": "--api",
    "modes": "--mode",
    "scales": "--scale",
    "runtimes": "--runtime",
    "writers": "--from",
    "readers": "--to",
    "abilities": "--can",
}
"""The options whose flag is not their name."""


def text(recommendations: Sequence[Recommendation], results: Results) -> str:
    advice = _only(recommendations, results)
    decision = decide(advice)
    title = (
        f"Serialization of {advice.scenario.dataset}, "
        f"{_lowered(advice_sentences.system_phrase(advice))}"
    )
    sections = [f"# {escape(title)}"]
    if decision is None:
        reasons = [
            *advice_sentences.warnings(advice, advice.choices),
            *advice_sentences.failures(advice),
        ]
        sections += [
            "## Decision",
            f"**None.** {escape(advice_sentences.headline(advice, results))}",
            _bullets(reasons),
        ]
    else:
        sections += [
            "## Decision",
            f"**{escape(action_text(advice, decision))}** {escape(_reason(advice, decision))}",
        ]
        if (quality := quality_of(results)) and quality.is_provisional:
            sections.append(f"**This is provisional.** Quality: {quality.grade}. {quality.advice}")
        sections += ["## Libraries", _libraries(decision.choice)]
        if advice.options.rate:
            decided = None if decision.action == "measure again" else decision.choice
            sections += [
                f"## Cost at {cost.rate_text(advice)}",
                _table(*cost.table(advice, decided)),
            ]
        sections += ["## Alternatives", _bullets(_alternatives(advice, decision))]
        sections += ["## Risks", _bullets(_risks(advice, decision, results))]
        sections += ["## Assumptions", _bullets(_assumptions(advice, results))]
    commands = "\n".join(
        f"    {printable(shlex.join(command))}" for command in _commands(advice, results)
    )
    return "\n\n".join(filter(None, [*sections, "## To reproduce", commands])) + "\n"


def _only(recommendations: Sequence[Recommendation], results: Results) -> Recommendation:
    """Return the one recommendation that a memo is about. Of several APIs, that is `bytes`."""
    preferred = [
        advice for advice in recommendations if advice.scenario.api == "bytes"
    ] or recommendations
    if len(unique(advice.scenario for advice in preferred)) > 1:
        rows = (advice.chooser.candidates.benchmarks[0].first for advice in preferred)
        headings = "; ".join(unique(formatting.heading(row, results.run.manifest) for row in rows))
        raise UserError(
            "a memo is about one scenario. Choose it with -d, --mode, --scale or --api: "
            f"{headings}."
        )
    if len(preferred) > 1:
        raise UserError(
            "a memo is about one system. Give its languages with --from and --to, or with -l."
        )
    return preferred[0]


def action_text(advice: Recommendation, decision: Decision) -> str:
    choice, current = decision.choice, advice.baseline
    libraries = joined([benchmark.id.library for benchmark in choice.benchmarks])
    current_benchmarks = current.benchmarks if current else []
    changed = [
        benchmark.id.library
        for benchmark in choice.benchmarks
        if benchmark not in current_benchmarks
    ]
    return {
        "adopt": f"Use {choice.format}, with {libraries}.",
        "stay": f"Stay on {choice.format}, with {libraries}.",
        "change libraries": f"Stay on {choice.format}, and change to {joined(changed)}.",
        "change format": (
            f"Move from {current.format if current else ''} to {choice.format}, with {libraries}."
        ),
        "measure again": "Measure again before deciding.",
    }[decision.action]


def _reason(advice: Recommendation, decision: Decision) -> str:
    if advice.baseline is None:
        return f"It has the lowest cost. {advice_sentences.baseline_note(advice)}"
    if decision.action == "adopt":
        return f"It has the lowest cost, and {advice_sentences.objections(advice.baseline)}."
    if decision.action == "stay":
        return "No alternative is worth a change, for the reasons under Alternatives."
    if decision.action == "measure again":
        return (
            f"The {decision.choice.format} libraries below may be worth a change, but this run is "
            "too noisy to tell."
        )
    current = joined([benchmark.id.library for benchmark in advice.baseline.benchmarks])
    return f"Against {current}: {_difference(advice, decision.choice, advice.baseline)}."


def _difference(advice: Recommendation, choice: Choice, other: Choice) -> str:
    """Describe a choice's whole cost against another's, in ratios if the rate is not known."""
    option, reference = estimate(advice, choice), estimate(advice, other)
    option, reference = option.on_basis_of(reference), reference.on_basis_of(option)
    saving = option.saving_over(reference)
    if advice.options.rate:
        return cost.saving_text(saving, advice.options)
    speed = advice_sentences.OUTCOMES.get(saving.outcome) or formatting.against(
        option.cost.cores, reference.cost.cores
    )
    share = option.cost.sent_bytes_per_day / (reference.cost.sent_bytes_per_day or 1)
    return f"{speed} including compression, with {share:.0%} of the bytes sent"


def _libraries(choice: Choice) -> str:
    rows = []
    for role, benchmark, *_ in choice.picks:
        library, version = benchmark.first.library, benchmark.first.version
        packages = ", ".join(f"{name} {pinned}" for name, pinned in library.packages.items())
        install = packages or (
            f"{library.title} {version}" if library.version else "Nothing: it is built in"
        )
        verbs = joined(["writes"] * role.writes + ["reads"] * role.reads)
        rows.append([benchmark.id.runtime, verbs, benchmark.id.library, install, library.note])
    return _table(["Runtime", "Role", "Library", "Install", "Notes"], rows, left=range(5))


def _alternatives(advice: Recommendation, decision: Decision) -> Iterator[str]:
    selected = decision.choice
    alternatives = [choice for choice in advice.choices if choice.benchmarks != selected.benchmarks]
    for choice in alternatives:
        libraries = joined([benchmark.id.library for benchmark in choice.benchmarks])
        yield (
            f"{choice.format}, with {libraries}: {_difference(advice, choice, selected)}, against "
            f"the decision. {_verdict_text(advice, choice, selected)}"
        )
    yield from advice_sentences.noisy_times(alternatives)
    if advice.passed_over:
        yield next(advice_sentences.warnings(advice, []))
    yield from advice_sentences.column_note(advice)
    yield from advice_sentences.failures(advice)


def _verdict_text(advice: Recommendation, choice: Choice, selected: Choice) -> str:
    """Say which rule keeps an alternative from replacing the selected choice."""
    if not choice.is_eligible:
        return f"Not recommended: {advice_sentences.objections(choice)}."
    baseline = advice.baseline
    if baseline and choice.format == baseline.format != selected.format:
        if rules.verdict_on(estimate(advice, selected), estimate(advice, choice)) == "worthwhile":
            return "The decision saves enough over it to justify a change of format."
        if choice.benchmarks == baseline.benchmarks:
            return "It is the baseline."
        return f"Against the baseline, {_lowered(_rule_text(advice, choice, baseline))}"
    return _rule_text(advice, choice, selected)


def _rule_text(advice: Recommendation, choice: Choice, selected: Choice) -> str:
    """Return the verdict on a change from the selected choice to another, as a sentence."""
    min_cores = rules.min_cores_for(choice, selected)
    change = "libraries" if choice.format == selected.format else "format"
    sentences: dict[rules.Verdict, str] = {
        "worthwhile": "That saving is large enough to consider it too.",
        "too noisy": "This run is too noisy to tell whether it saves enough.",
        "costs more": "It costs more at these prices.",
        "more cores": "It saves enough bytes, but takes too many more cores.",
        "more bytes": "It saves enough cores, but sends too many more bytes.",
        "few cores": (
            f"A change of {change} must save at least {min_cores:g} "
            f"{'core' if min_cores == 1 else 'cores'}."
        ),
        "few bytes": (
            f"A change must save at least {formatting.size(rules.MIN_BYTES_PER_DAY)} a day."
        ),
        "small share": (
            f"A change must save {rules.MIN_CPU_SHARE:.0%} of the CPU time or "
            f"{rules.MIN_BYTES_SHARE:.0%} of the bytes sent."
        ),
        "no gain": "It shows no gain.",
    }
    return sentences[rules.verdict_on(estimate(advice, choice), estimate(advice, selected))]


def _risks(advice: Recommendation, decision: Decision, results: Results) -> Iterator[str]:
    choice, manifest = decision.choice, results.run.manifest
    if advice.baseline and choice.format != advice.baseline.format:
        yield "Readers must accept both formats until no old message is left, so deploy them first."
    if any(benchmark.first.library.needs_schema for benchmark in choice.benchmarks):
        yield (
            "The services must share a schema. The command serdemark evolve tests each change to "
            "it."
        )
    if "one language only" in advice_sentences.format_marks(advice, choice):
        yield f"Only one language can read {choice.format}."
    for benchmark in choice.benchmarks:
        name, library = benchmark.id.library, benchmark.first.library
        if objections := advice.chooser.candidates.objections(benchmark):
            remedy = f" To ignore unknown fields, {library.unknown_fields}." * bool(
                library.unknown_fields
            )
            yield f"{name} {joined([PREDICATES[objection] for objection in objections])}.{remedy}"
        labels = [label for label in formatting.caveats(library) if label != "unchecked"]
        yield from (
            f"{name}: {formatting.CAVEATS[label]}."
            for label in labels
            if label in formatting.CAVEATS
        )
    yield from advice_sentences.caveats(advice, unique(filter(None, [choice, advice.baseline])))
    yield from findings.interruptions(results)
    missing = [
        row
        for row in results.rows
        if row.status != "ok"
        and row.id.scenario == advice.scenario
        and row.id.language in advice.system.languages
    ]
    for is_lossy, rows in group_by(missing, lambda row: row.status == "lossy").items():
        cause = "Changed the data" if is_lossy else "Not measured"
        yield f"{cause}, and so not considered: {joined(unique(row.id.library for row in rows))}."
    if quality := quality_of(results):
        yield (
            f"Measurement quality: {quality.grade}. {quality.facts} The run: "
            f"{formatting.provenance(manifest)}."
        )


def _assumptions(advice: Recommendation, results: Results) -> Iterator[str]:
    first = advice.chooser.candidates.benchmarks[0].first
    yield (
        "The data is representative: "
        f"{results.run.manifest.datasets[first.id.dataset].description.rstrip('.')}."
    )
    if advice.baseline:
        yield advice_sentences.baseline_note(advice)
    yield " ".join([*advice_sentences.method_notes(advice), formatting.collections([first.id.gc])])
    yield " ".join(cost.assumptions(advice))
    rule = (
        f"A change is worth making if it saves {rules.MIN_CPU_SHARE:.0%} of the CPU time or "
        f"{rules.MIN_BYTES_SHARE:.0%} of the bytes sent, without losing as much of the other. "
        f"A language keeps its library unless another saves {rules.MIN_LANGUAGE_SHARE:.0%} of "
        "the whole."
    )
    if advice.options.rate:
        yield (
            f"{rule} A change must also save {formatting.size(rules.MIN_BYTES_PER_DAY)} a day, "
            f"{rules.MIN_CORES_FOR_LIBRARIES:g} cores with other libraries, or "
            f"{rules.MIN_CORES_FOR_FORMAT:g} more core with another format."
        )
    else:
        yield f"{rule} No rate was given, so the saving may still be too small to matter."


def _commands(advice: Recommendation, results: Results) -> Iterator[list[str]]:
    folder, spec = str(results.run.folder), results.run.manifest.spec
    yield ["serdemark", "recommend", folder, *_arguments(advice.options), "--format", "memo"]
    data = [argument for path in (spec.data if spec else ()) for argument in ("--data", str(path))]
    schema = ["--schema", str(spec.schema)] if spec and spec.schema else []
    yield ["serdemark", "run", "--like", folder, *data, *schema]


def _arguments(options: AdviceOptions) -> Iterator[str]:
    defaults = vars(AdviceOptions())
    for name, value in vars(options).items():
        flag = _FLAGS.get(name, f"--{name.replace('_', '-')}")
        if value == defaults[name]:
            continue
        if value is True:
            yield flag
        elif isinstance(value, float):
            number = f"{value:.12f}".rstrip("0").rstrip(".")
            yield from (flag, number + {"rate": "/s", "retention": "d"}.get(name, ""))
        else:
            for item in value if isinstance(value, tuple) else [value]:
                yield from (flag, str(item))


def _lowered(phrase: str) -> str:
    return phrase[0].lower() + phrase[1:]


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {escape(line)}" for line in lines) or "None."


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], left: Sequence[int] = ()) -> str:
    columns = [index for index in range(len(header)) if any(row[index] for row in rows)]
    header, *rows = ([escape(row[index]) for index in columns] for row in (header, *rows))
    return layout.markdown(header, rows, left or (0, len(columns) - 1))
