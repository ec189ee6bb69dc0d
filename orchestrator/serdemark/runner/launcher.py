"""Start the processes of a built library."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from jinja2 import TemplateError

from serdemark.builder.manifest import Library, Purpose
from serdemark.builder.program import Program
from serdemark.runner.client import Limits, WorkerClient, WorkerError
from serdemark.spec import Api


@dataclass(frozen=True)
class Launcher:
    """Starts processes for one library of a built program. `env` adds to their environment."""

    program: Program
    library: Library
    api: Api
    limits: Limits
    env: Mapping[str, str] = field(default_factory=dict)

    @contextmanager
    def start(self, *purposes: Purpose) -> Iterator[WorkerClient]:
        try:
            command, env = self.program.launch(self.library, *purposes)
        except TemplateError as error:
            raise WorkerError(f"a placeholder in worker.toml is wrong: {error}") from error
        with WorkerClient(command, {**env, **self.env}, self.program.folder, self.limits) as client:
            yield client
