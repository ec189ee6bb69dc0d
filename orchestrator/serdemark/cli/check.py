"""`serdemark check`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from serdemark.cli import options

if TYPE_CHECKING:
    from serdemark.conformance.suite import Result


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@click.option("--library", "globs", multiple=True, metavar="GLOB", help="Only these libraries.")
@options.timeout
def check(folder: Path | None, globs: tuple[str, ...], timeout: float) -> None:
    """Test the worker in DIR against the protocol, and for false times and results.

    Without DIR, it tests the workers that ship with serdemark.
    """
    options.require_linux()
    from serdemark.cli.progress import say
    from serdemark.conformance import suite
    from serdemark.measure.channel import Limits
    from serdemark.measure.plan import Selection, choose
    from serdemark.workers import cache, manifest

    workers = [manifest.load(folder)] if folder else manifest.discover()
    chosen = choose(workers, Selection([], libraries=globs))
    verdicts = []
    with cache.in_use():
        for worker in workers:
            libraries = [library for owner, library in chosen if owner is worker]
            for outcome in suite.check(worker, libraries, Limits(timeout), say):
                verdict, details = _describe(outcome)
                click.echo("\n    ".join([f"{verdict:7} {outcome.library}", *details]))
                verdicts.append(verdict)
    counts = (f"{verdicts.count(word)} {word.lower()}" for word in ("passed", "FAILED", "skipped"))
    click.echo(", ".join(counts))
    sys.exit(1 if "FAILED" in verdicts or "passed" not in verdicts else 0)


def _describe(outcome: "Result") -> tuple[str, list[str]]:
    from serdemark.conformance.rules import RULES
    from serdemark.workers.build import NotBuilt

    fault = outcome.fault
    if fault is None:
        return "passed", [f"note: {outcome.note}"] if outcome.note else []
    if isinstance(fault, NotBuilt):
        return "FAILED" if fault.status == "failed" else "skipped", [fault.reason]
    details = [f"rule: {fault.rule}. {RULES[fault.rule]}", f"seen: {fault}"]
    if fault.exchange:
        details += [f"sent: {fault.exchange.sent}", f"back: {fault.exchange.back or 'nothing'}"]
    return "FAILED", details
