"""`serdemark run --hold`: one case in a loop, for a profiler."""

import shlex
from collections.abc import Sequence

import click

from serdemark.cli.progress import say
from serdemark.cli.session import INTERRUPTED, Conduct, stoppable
from serdemark.errors import StoppedError, UserError
from serdemark.measure import cores
from serdemark.measure.channel import WorkerError
from serdemark.measure.party import Party
from serdemark.measure.plan import Job
from serdemark.measure.process import Runnable
from serdemark.measure.proof import LossyError
from serdemark.model import Operation
from serdemark.workers.build import NotBuilt


def hold(jobs: Sequence[Job], operation: Operation, conduct: Conduct) -> int:
    """Loop until an interrupt, and return the exit status. With `--with`, that version is held."""
    jobs = [job for job in jobs if job.library.other] or jobs
    if len(jobs) != 1:
        raise UserError(
            f"--hold takes one case, and this chooses {len(jobs)}. Give one --library, with one "
            "dataset, API, mode and runtime."
        )
    [job] = jobs
    name = job.planned.subject.library
    if operation not in job.planned.operations:
        raise UserError(f"{name} has no {operation}. Give {' or '.join(job.planned.operations)}.")
    try:
        with stoppable(""):
            return _loop(job, operation, conduct)
    except StoppedError as error:
        if error.status != INTERRUPTED:
            raise
        return 0


def _loop(job: Job, operation: Operation, conduct: Conduct) -> int:
    name = job.planned.subject.library
    with cores.working(say):
        [program] = conduct.preparation([job.order]).build()
    if isinstance(program, NotBuilt):
        say(f"{name} is {program.status}: {program.reason}")
        return 1
    with cores.measuring(conduct.cpu, say) as controls:

        def announce(pid: int, command: list[str]) -> None:
            say(f"In {program.folder}: {shlex.join(command)}")
            where = f"on CPU {controls.cpu}"
            click.echo(f"Process {pid} holds {name} in {operation} {where}. Ctrl-C ends it.")

        party = Party(program, job.library, job.planned.subject.api, conduct.limits)
        try:
            Runnable(0, job, party).hold(operation, announce)
        except (WorkerError, LossyError) as error:
            say(f"{name} cannot be held: {error}")
    return 1
