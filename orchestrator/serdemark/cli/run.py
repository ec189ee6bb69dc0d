"""`serdemark run`."""

import contextlib
import sys
from pathlib import Path
from typing import Any, get_args

import click

from serdemark.cli import options
from serdemark.cli.help import GroupedOptions
from serdemark.cli.output import Display, command_line, log, show
from serdemark.cli.report import present, present_parts
from serdemark.errors import ClusterError, DiskFullError, UserError, require_linux
from serdemark.records.base import Operation
from serdemark.spec import ProfileName, RunSpec


@click.command(cls=GroupedOptions, context_settings={"allow_extra_args": True})
@options.filters
@options.others
@options.data
@click.option(
    "--like",
    metavar="RUN",
    type=options.PATH,
    help="Repeat a saved run's benchmarks, with their settings and profile.",
)
@click.option(
    "--resume",
    metavar="RUN",
    type=options.PATH,
    help="Resume an interrupted run, with its original options.",
)
@click.option("--trust", is_flag=True, help="Resume a run that you did not start on this machine.")
@click.option(
    "--hold",
    type=click.Choice(get_args(Operation)),
    help="Run one benchmark in a loop for a profiler, and measure nothing.",
)
@click.option(
    "--profile",
    type=click.Choice(get_args(ProfileName)),
    help=(
        "quick: one process for each benchmark; decide: more only for close calls; default: 6; "
        "thorough: 15.  [default: default]"
    ),
)
@click.option(
    "--budget",
    metavar="TIME",
    help="Finish within about this time, as in 5m, and report what was omitted.",
)
@click.option(
    "--cold",
    type=click.IntRange(0),
    metavar="N",
    help="Time the cold first call in N fresh processes.  [default: 0, 3 or 9 by profile]",
)
@click.option(
    "--threads",
    metavar="N",
    multiple=True,
    help="Also measure throughput, CPU time and memory on N threads and CPUs, or on all.",
)
@options.gc
@click.option("--abilities", is_flag=True, help="Also test each library's abilities.")
@click.option(
    "--no-interop", is_flag=True, help="Skip testing which libraries read each other's bytes."
)
@click.option(
    "--strict", is_flag=True, help="Also fail on an unavailable, lossy or skipped library."
)
@click.option(
    "--keep-bytes",
    metavar="DIR",
    type=options.PATH,
    help="Save what each library wrote in this new folder, outside the run's.",
)
@click.option(
    "--cluster",
    metavar="ADDRESS",
    help="Measure on the workers of this Dask scheduler, as in tcp://scheduler:8786.",
)
@click.option(
    "--each-machine",
    is_flag=True,
    help="With --cluster, measure everything on every kind of machine.",
)
@click.option("--table", is_flag=True, help="Print every row at the end, as `report` does.")
@options.no_charts
@options.cpu
@options.execution
@options.importing
def run(
    out: Path | None,
    resume: Path | None,
    trust: bool,
    hold: Operation | None,
    no_interop: bool,
    table: bool,
    no_charts: bool,
    cluster: str | None,
    **flags: Any,
) -> None:
    """Build the workers, measure, save the run and draw its charts.

    Options that choose what to measure can be given several times.
    """
    require_linux()
    if extra_arguments := click.get_current_context().args:
        raise UserError(
            f"unexpected argument {extra_arguments[0]!r}. Give your own file with --data, "
            "and repeat an option for each of its values, as in -l go -l java."
        )
    from serdemark.engine.execution import Execution
    from serdemark.results.reader import parts_of
    from serdemark.results.summary import summarize
    from serdemark.runner import cores

    spec = RunSpec.parse(flags | {"interop": not no_interop})
    if hold and resume:
        raise UserError("--hold measures nothing, so it cannot resume a run. Give one of them.")
    if hold and cluster:
        raise UserError("--hold keeps a process on this machine. Leave out --cluster.")
    if hold:
        _hold(spec, hold)
        return
    with Display() as display:
        execution = Execution(display, cluster)
        try:
            saved_run = execution.run(spec, out, resume, trust)
        except (KeyboardInterrupt, ClusterError, DiskFullError, OSError) as error:
            if execution.folder:
                cluster_arguments = ("--cluster", cluster) if cluster else ()
                command = command_line("run", "--resume", execution.folder, *cluster_arguments)
                error.add_note(f"Finished work is saved. To resume: {command}")
            raise
    with cores.working(log):
        log("writing the report")
        if execution.folder and parts_of(execution.folder):
            all_results = present_parts(execution.folder, None, with_charts=not no_charts)
        else:
            all_results = [summarize(saved_run)]
            present(all_results[0], None, with_charts=not no_charts, is_brief=not table)
    sys.exit(0 if all(results.succeeded for results in all_results) else 1)


def _hold(spec: RunSpec, operation: Operation) -> None:
    from serdemark.engine.hold import hold

    with contextlib.suppress(KeyboardInterrupt):
        log(hold(spec, operation, log, lambda message: show(f"{message} Ctrl-C ends it.")))
        sys.exit(1)
