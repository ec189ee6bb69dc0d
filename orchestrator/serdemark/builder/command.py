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
    """Run a command to its end, and leave none of its processes behind."""
    deadline = Deadline() if download else None
    log = folder / "serdemark.log"
    with log.open("ab") as output, contextlib.ExitStack() as running:
        start = output.tell()
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        try:
            process = running.enter_context(children.started(command, folder, env, **streams))
        except OSError as error:
            raise NotFoundError(f"could not start {command[0]}: {error.strerror}") from error
        code = _wait(process, deadline)
    if code != 0:
        text = log.read_bytes()[start:].decode(errors="replace")
        cache.raise_if_full(text)
        raise CommandError(text or f"{command[0]} ended with status {code}")


def excerpt(output: str, lines: int = 4) -> str:
    """Cut a program's output to its first errors or its end, with no address or folder."""
    every = list(dict.fromkeys(line.strip() for line in output.splitlines() if line.strip()))
    errors = [line for line in every if re.search(r"\berror\b", line, re.IGNORECASE)]
    return anonymous(" | ".join(line[:400] for line in errors[:lines] or every[-lines:]))


def anonymous(text: str) -> str:
    """Remove what would tell a reader of a published run whose machine made it."""
    for folder in (paths.cache(), Path.home()):
        text = text.replace(f"{folder}/", "/home/")
    text = re.sub(r"file://", "", text)
    text = re.sub(r"\b[a-z][a-z+]*://[^\s'\"]+", "<address>", text)
    return re.sub(r"(?<![\w.…])(?!/Date\()(?:/[^\s/:'\"]+)+/", "…/", text)


def _wait(process: subprocess.Popen[bytes], deadline: Deadline | None) -> int:
    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.wait(parallel.CANCEL_SECONDS)
        parallel.raise_if_cancelled()
        if deadline:
            deadline.raise_if_passed()
