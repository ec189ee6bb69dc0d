"""`serdemark run --hold`: one case in a loop, for a profiler."""

import shlex
import signal
from collections.abc import Sequence

import click

from serdemark.cli.progress import say
from serdemark.cli.session import Conduct
from serdemark.errors import UserError
from serdemark.measure import host
from serdemark.measure.channel import WorkerError
from serdemark.measure.plan import Job
from serdemark.measure.prepare import Preparation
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
    cpu = host.choose_cpu(conduct.cpu)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    [program] = Preparation(jobs, conduct.system_toolchains, say).build()
    if isinstance(program, NotBuilt):
        say(f"{name} is {program.status}: {program.reason}")
        return 1

    def announce(pid: int, command: list[str]) -> None:
        say(f"In {program.folder}: {shlex.join(command)}")
        click.echo(f"Process {pid} holds {name} in {operation} on CPU {cpu}. Ctrl-C ends it.")

    try:
        with host.pinned(cpu):
            Runnable(0, job, program, conduct.timeout).hold(operation, announce)
    except KeyboardInterrupt:
        return 0
    except (WorkerError, LossyError) as error:
        say(f"{name} cannot be held: {error}")
        return 1
