"""`serdemark check`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from serdemark.cli import options
from serdemark.cli.output import say, show
from serdemark.errors import require_linux
from serdemark.spec import Filter

if TYPE_CHECKING:
    from serdemark.compat.conformance.suite import Verdict


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=options.PATH)
@click.option("--library", "globs", multiple=True, metavar="GLOB", help="Only these libraries.")
@options.timeout
@options.verbose
def check(folder: Path | None, globs: tuple[str, ...], timeout: float | None) -> None:
    """Test the worker in DIR against the protocol, and for false times and results.

    Without DIR, it tests the workers that ship with serdemark.
    """
    require_linux()
    from serdemark.builder import cache, manifest
    from serdemark.compat.conformance import suite
    from serdemark.runner.client import Limits

    workers = [manifest.load(folder)] if folder else manifest.discover()
    chosen = manifest.select(workers, Filter(libraries=globs)).values()
    verdicts = []
    with cache.in_use():
        for worker in workers:
            libraries = [library for owner, library in chosen if owner is worker]
            for outcome in suite.check(worker, libraries, Limits.of(timeout, None), say):
                verdict, details = _describe(outcome)
                show("\n    ".join([f"{verdict:7} {outcome.library}", *details]))
                verdicts.append(verdict)
    counts = (f"{verdicts.count(word)} {word.lower()}" for word in ("passed", "FAILED", "skipped"))
    show(", ".join(counts))
    sys.exit(1 if "FAILED" in verdicts or "passed" not in verdicts else 0)


def _describe(outcome: "Verdict") -> tuple[str, list[str]]:
    from serdemark.builder.build import NotBuilt
    from serdemark.compat.conformance.rules import RULES

    fault = outcome.fault
    if fault is None:
        notes = [f"note: {outcome.note}"] if outcome.note else []
        return "passed", [*notes, *(f"warning: {warning}" for warning in outcome.warnings)]
    if isinstance(fault, NotBuilt):
        return "FAILED" if fault.status == "failed" else "skipped", [fault.reason]
    details = [f"rule: {fault.rule}. {RULES[fault.rule]}", f"seen: {fault}"]
    if fault.exchange:
        details += [f"sent: {fault.exchange.sent}", f"back: {fault.exchange.back or 'nothing'}"]
    return "FAILED", details
