"""Run the commands of a fetch or a build."""

import contextlib
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from serdemark import parallel, paths
from serdemark.builder import cache, children
from serdemark.builder.fetching import Deadline


class CommandError(Exception):
    """A command failed. The message is its output."""


class NotFoundError(CommandError):
    """The program is not installed."""


def run(
    command: Sequence[str], folder: Path, env: Mapping[str, str], *, download: bool = False
) -> None:
    """Run a command to completion, and kill any processes that it leaves behind."""
    deadline = Deadline() if download else None
    log = folder / "serdemark.log"
    with log.open("ab") as output, contextlib.ExitStack() as stack:
        start = output.tell()
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        try:
            process = stack.enter_context(children.managed_process(command, folder, env, **streams))
        except OSError as error:
            raise NotFoundError(f"could not start {command[0]}: {error.strerror}") from error
        status = _wait_cancellably(process, deadline)
    if status != 0:
        text = log.read_bytes()[start:].decode(errors="replace")
        cache.raise_if_full(text)
        raise CommandError(text or f"{command[0]} ended with status {status}")


def excerpt(output: str, lines: int = 4) -> str:
    """Return the first errors or the last lines of a program's output, anonymized."""
    distinct = list(dict.fromkeys(line.strip() for line in output.splitlines() if line.strip()))
    errors = [line for line in distinct if re.search(r"\berror\b", line, re.IGNORECASE)]
    return anonymize(" | ".join(line[:400] for line in errors[:lines] or distinct[-lines:]))


def anonymize(text: str) -> str:
    """Remove the paths and URLs that could identify the machine in a published run."""
    for folder in (paths.cache(), Path.home()):
        text = text.replace(f"{folder}/", "/home/")
    text = re.sub(r"file://", "", text)
    text = re.sub(r"\b[a-z][a-z+]*://[^\s'\"]+", "<address>", text)
    return re.sub(r"(?<![\w.…])(?!/Date\()(?:/[^\s/:'\"]+)+/", "…/", text)


def _wait_cancellably(process: subprocess.Popen[bytes], deadline: Deadline | None) -> int:
    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.wait(parallel.CANCEL_SECONDS)
        parallel.raise_if_cancelled()
        if deadline:
            deadline.raise_if_passed()
