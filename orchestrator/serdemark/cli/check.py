"""`serdemark check`."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from serdemark.cli import options
from serdemark.cli.output import log, show
from serdemark.errors import require_linux
from serdemark.spec import Filter

if TYPE_CHECKING:
    from serdemark.builder.build import NotBuilt
    from serdemark.compat.conformance.suite import CheckResult

_BUILD_LINES = 20
_PLACE = re.compile(r'\w\.\w+(:|\(|", line )\d')


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=options.PATH)
@click.option("--library", "globs", multiple=True, metavar="GLOB", help="Only these libraries.")
@options.workers
@options.timeout
@options.verbose
def check(
    folder: Path | None, globs: tuple[str, ...], workers: tuple[Path, ...], timeout: float | None
) -> None:
    """Test the worker or library in DIR against the protocol, and for false times and results.

    Without DIR or --worker, it tests the workers that ship with serdemark.
    """
    require_linux()
    from serdemark.builder import cache, catalogue
    from serdemark.compat.conformance import suite
    from serdemark.runner.client import Limits

    folders = [folder, *workers] if folder else workers
    found = [worker for own in folders for worker in catalogue.load(own)] or catalogue.discover()
    chosen = catalogue.select(found, Filter(libraries=globs)).values()
    verdicts = []
    with cache.in_use():
        for worker in found:
            libraries = [library for owner, library in chosen if owner is worker]
            for outcome in suite.check(worker, libraries, Limits.of(timeout, None), log):
                verdict, details = _describe(outcome)
                show("\n    ".join([f"{verdict:7} {outcome.library}", *details]))
                verdicts.append(verdict)
    counts = (f"{verdicts.count(word)} {word.lower()}" for word in ("passed", "FAILED", "skipped"))
    show(", ".join(counts))
    sys.exit(1 if "FAILED" in verdicts or "passed" not in verdicts else 0)


def _describe(outcome: "CheckResult") -> tuple[str, list[str]]:
    from serdemark.builder.build import NotBuilt
    from serdemark.compat.conformance.rules import RULES

    fault = outcome.fault
    if fault is None:
        notes = [f"note: {outcome.note}"] if outcome.note else []
        return "passed", [*notes, *(f"warning: {warning}" for warning in outcome.warnings)]
    if isinstance(fault, NotBuilt):
        return "FAILED" if fault.status == "failed" else "skipped", _why_not_built(fault)
    details = [f"rule: {fault.rule}. {RULES[fault.rule]}", f"seen: {fault}"]
    if fault.place:
        details.append(f"file: {fault.place}")
    if fault.exchange:
        details += [f"sent: {fault.exchange.sent}", f"back: {fault.exchange.back or 'nothing'}"]
    return "FAILED", details


def _why_not_built(fault: "NotBuilt") -> list[str]:
    """Give the compiler's own words, from where they first name a file and a line."""
    lines = [f"  {line[:400]}" for line in fault.output.splitlines() if line.strip()]
    first = next((at for at, line in enumerate(lines) if _PLACE.search(line)), 0)
    lines = lines[max(0, first - 1) :]
    more = ["  …"] if len(lines) > _BUILD_LINES else []
    return ["the build failed:", *lines[:_BUILD_LINES], *more] if lines else [fault.reason]
