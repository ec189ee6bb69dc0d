"""Start `serdemark run` from its options, or again from those that a stopped run kept."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from serdemark.cli import holding, selecting, session
from serdemark.cli.progress import say
from serdemark.cli.report import command_line
from serdemark.datasets import studies
from serdemark.errors import UserError
from serdemark.measure import host
from serdemark.measure.channel import Limits
from serdemark.measure.plan import Job
from serdemark.model import Invocation, Operation, Profile
from serdemark.store import reader
from serdemark.store.writer import RunWriter, check_free, new_folder


def start(
    arguments: list[str], *, hold: Operation | None, out: Path | None, strict: bool, **chosen: Any
) -> int:
    """Return the exit status."""
    check_free(out)
    jobs, profile, conduct = _planned(**chosen)
    if hold:
        return holding.hold(jobs, hold, conduct)
    with RunWriter(new_folder(out)) as writer, session.stoppable(_advice(writer.folder)):
        writer.remember(Invocation(folder=str(Path.cwd()), arguments=arguments))
        whole = session.record(jobs, profile, conduct, writer)
    return session.conclude(whole, strict=strict)


def resume(folder: Path, parse: Callable[[list[str]], dict[str, Any]]) -> int:
    """`parse` turns the kept arguments into the options of `start`."""
    invocation = reader.invocation(folder)
    is_begun = invocation is None or (folder / reader.MANIFEST).exists()
    if is_begun and (saved := reader.open_run(folder)).is_complete:
        say("That run has nothing left to do.")
        if invocation:
            with RunWriter(folder) as writer:
                writer.finish()
        return session.conclude(saved, strict=False)
    if invocation is None:
        raise UserError(f"{folder} has lost its {reader.UNFINISHED}. Start a new run.")
    say(f"Going on with: {command_line('run', *invocation.arguments)}")
    with contextlib.chdir(invocation.folder if Path(invocation.folder).is_dir() else "."):
        chosen = parse(invocation.arguments)
        strict = chosen.pop("strict")
        del chosen["hold"], chosen["out"]
        jobs, profile, conduct = _planned(**chosen)
    with RunWriter(folder) as writer, session.stoppable(_advice(folder)):
        whole = session.record(jobs, profile, conduct, writer)
    return session.conclude(whole, strict=strict)


def _advice(folder: Path) -> str:
    return f"What was done is kept. To go on: {command_line('run', '--resume', str(folder))}"


def _planned(
    *,
    cpu: int | None,
    system_toolchains: bool,
    timeout: float,
    memory_limit: int | None,
    abilities: bool,
    no_interop: bool,
    **chosen: Any,
) -> tuple[list[Job], Profile, session.Conduct]:
    host.cpus_by_merit(cpu)  # A CPU that is not allowed is refused before any time is spent.
    choice = selecting.Choice(**chosen)
    conduct = session.Conduct(
        cpu=cpu,
        system_toolchains=system_toolchains,
        limits=Limits.of(timeout, memory_limit),
        studies=studies.find(choice.studies),
        interop=not no_interop,
        abilities=abilities,
    )
    return *selecting.select(choice, conduct.studies), conduct
