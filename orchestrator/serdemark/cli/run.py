"""`serdemark run`: its options, and what they set going."""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from serdemark.cli import choosing, options, reading
from serdemark.errors import UserError
from serdemark.model import Gc, Invocation, Operation, Profile

if TYPE_CHECKING:
    from serdemark.cli.session import Conduct
    from serdemark.measure.plan import Job


class _Remembered(click.Command):
    """Keeps its arguments as they were typed, for `--resume`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.obj = list(args)
        return super().parse_args(ctx, args)


@click.command(cls=_Remembered)
@choosing.libraries
@choosing.data
@click.option(
    "--study",
    "studies",
    multiple=True,
    metavar="NAME",
    help="Repeat a published study, or all of them.",
)
@click.option(
    "--scale",
    "scales",
    multiple=True,
    type=click.IntRange(1),
    metavar="N",
    help="Repeat the main list N times.  [default: 1]",
)
@click.option(
    "--like",
    metavar="RUN",
    type=click.Path(path_type=Path),
    help="Repeat a saved run's cases, with their settings and profile.",
)
@click.option(
    "--resume",
    metavar="RUN",
    type=click.Path(path_type=Path),
    help="Go on with a run that was stopped. It takes no other option.",
)
@click.option(
    "--hold",
    type=click.Choice(get_args(Operation)),
    help="Measure nothing, but hold one case in a loop for a profiler.",
)
@click.option(
    "--profile",
    type=click.Choice(["quick", "default", "thorough"]),
    help="1, 5 or 15 fresh processes a case.  [default: default]",
)
@click.option(
    "--cold",
    type=click.IntRange(0),
    metavar="N",
    help="Time the cold first call in N fresh processes.  [default: 0, 3 or 9 by profile]",
)
@click.option(
    "--gc",
    type=click.Choice(get_args(Gc)),
    help="Keep garbage collection out of the times, or count it and rank by the mean.  "
    "[default: excluded; included with --data]",
)
@click.option("--abilities", is_flag=True, help="Also try what each library can do.")
@click.option("--no-interop", is_flag=True, help="Do not give the libraries each other's bytes.")
@click.option("--strict", is_flag=True, help="Also fail on an unavailable or lossy library.")
@options.cpu
@choosing.conduct
@reading.options
def run(
    resume: Path | None, hold: Operation | None, out: Path | None, strict: bool, **chosen: Any
) -> None:
    """Build the workers, measure, save the run and draw its charts.

    Options that choose what to measure can be given several times.
    """
    options.require_linux()
    from serdemark.cli import holding, session
    from serdemark.store.writer import RunWriter, check_free, new_folder

    arguments = click.get_current_context().obj
    if resume:
        sys.exit(_resume(resume, arguments))
    check_free(out)
    jobs, profile, conduct = _planned(**chosen)
    if hold:
        sys.exit(holding.hold(jobs, hold, conduct))
    with RunWriter(new_folder(out)) as writer:
        writer.remember(Invocation(folder=str(Path.cwd()), arguments=arguments))
        with session.stoppable(session.advice_for(writer.folder)):
            whole = session.record(jobs, profile, conduct, writer)
    sys.exit(session.conclude(whole, strict=strict))


def _planned(
    *,
    cpu: int | None,
    system_toolchains: bool,
    timeout: float,
    memory_limit: int | None,
    abilities: bool,
    no_interop: bool,
    **chosen: Any,
) -> tuple[list["Job"], Profile, "Conduct"]:
    from serdemark.cli import selecting, session
    from serdemark.datasets import studies
    from serdemark.measure import host
    from serdemark.measure.channel import Limits

    host.cpus_by_merit(cpu)
    choice = selecting.Choice(**chosen)
    found = studies.find(choice.studies)
    conduct = session.Conduct(
        cpu=cpu,
        system_toolchains=system_toolchains,
        limits=Limits.of(timeout, memory_limit),
        studies=found,
        interop=not no_interop,
        abilities=abilities,
    )
    return *selecting.select(choice, found), conduct


def _resume(folder: Path, arguments: list[str]) -> int:
    """Read the run's own arguments again, where they were given."""
    from serdemark.cli import session
    from serdemark.cli.progress import say
    from serdemark.cli.report import command_line
    from serdemark.store import reader
    from serdemark.store.writer import RunWriter

    if len(arguments) > (1 if arguments[0].startswith("--resume=") else 2):
        raise UserError("--resume takes all its options from the run. Leave the others out.")
    invocation = reader.invocation(folder)
    is_begun = invocation is None or (folder / reader.MANIFEST).exists()
    with contextlib.chdir(_where(invocation)):
        given = run.make_context("run", list(invocation.arguments) if invocation else []).params
    strict = given.pop("strict")
    if is_begun and (saved := reader.open_run(folder)).is_complete:
        say("That run has nothing left to do.")
        with RunWriter(folder) as writer:
            writer.finish()
        return session.conclude(saved, strict=strict)
    if invocation is None:
        raise UserError(f"{folder} has lost its {reader.UNFINISHED}. Start a new run.")
    say(f"Going on with: {command_line('run', *invocation.arguments)}")
    chosen = {key: value for key, value in given.items() if key not in ("resume", "hold", "out")}
    with contextlib.chdir(_where(invocation)):
        jobs, profile, conduct = _planned(**reading.gathered(chosen))
    with RunWriter(folder) as writer, session.stoppable(session.advice_for(folder)):
        whole = session.record(jobs, profile, conduct, writer)
    return session.conclude(whole, strict=strict)


def _where(invocation: Invocation | None) -> str:
    return invocation.folder if invocation and Path(invocation.folder).is_dir() else "."
