"""`serdemark check`."""

import re
import sys
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from serdemark.cli import options
from serdemark.cli.output import log, show
from serdemark.errors import require_linux
from serdemark.spec import Filter

if TYPE_CHECKING:
    from serdemark.builder.build import BuildFailure
    from serdemark.compat.conformance.suite import CheckResult

_MAX_BUILD_LINES = 20
_SOURCE_LOCATION = re.compile(r'\w\.\w+(:|\(|", line )\d')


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
    checked_workers = [*chain(*map(catalogue.load, folders))] or catalogue.discover()
    selected = catalogue.select(checked_workers, Filter(libraries=globs)).values()
    verdicts = []
    with cache.in_use():
        for worker in checked_workers:
            libraries = [library for owner, library in selected if owner is worker]
            for outcome in suite.check(worker, libraries, Limits.of(timeout, None), log):
                verdict, details = _describe(outcome)
                show("\n    ".join([f"{verdict:7} {outcome.library}", *details]))
                verdicts.append(verdict)
    counts = (f"{verdicts.count(name)} {name.lower()}" for name in ("passed", "FAILED", "skipped"))
    show(", ".join(counts))
    sys.exit(1 if "FAILED" in verdicts or "passed" not in verdicts else 0)


def _describe(outcome: "CheckResult") -> tuple[str, list[str]]:
    from serdemark.builder.build import BuildFailure
    from serdemark.compat.conformance.rules import RULES

    fault = outcome.fault
    if fault is None:
        notes = [f"note: {outcome.note}"] if outcome.note else []
        return "passed", [*notes, *(f"warning: {warning}" for warning in outcome.warnings)]
    if isinstance(fault, BuildFailure):
        return "FAILED" if fault.status == "failed" else "skipped", _why_not_built(fault)
    details = [f"rule: {fault.rule}. {RULES[fault.rule]}", f"seen: {fault}"]
    if fault.place:
        details.append(f"file: {fault.place}")
    if fault.exchange:
        details += [f"sent: {fault.exchange.sent}", f"back: {fault.exchange.back or 'nothing'}"]
    return "FAILED", details


def _why_not_built(fault: "BuildFailure") -> list[str]:
    """Return the compiler's output, from the first line that names a source location."""
    lines = [f"  {line[:400]}" for line in fault.output.splitlines() if line.strip()]
    first = next((index for index, line in enumerate(lines) if _SOURCE_LOCATION.search(line)), 0)
    lines = lines[max(0, first - 1) :]
    ellipsis = ["  …"] if len(lines) > _MAX_BUILD_LINES else []
    return ["the build failed:", *lines[:_MAX_BUILD_LINES], *ellipsis] if lines else [fault.reason]
