"""A built library, and how to start a process for it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from jinja2 import TemplateError

from serdemark.measure.channel import Channel, Limits, WorkerError
from serdemark.model import Api
from serdemark.workers.manifest import Library, Purpose
from serdemark.workers.program import Program


@dataclass(frozen=True)
class Party:
    program: Program
    library: Library
    api: Api
    limits: Limits
    env: Mapping[str, str] = field(default_factory=dict)

    @contextmanager
    def start(self, *purposes: Purpose) -> Iterator[Channel]:
        try:
            command, env = self.program.launch(self.library, *purposes)
        except TemplateError as error:
            raise WorkerError(f"a placeholder in worker.toml is wrong: {error}") from error
        with Channel(command, {**env, **self.env}, self.program.folder, self.limits) as channel:
            yield channel
