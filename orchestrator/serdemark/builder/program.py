"""A built worker, and the environment that its commands run in."""

import fnmatch
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from serdemark import paths
from serdemark.builder import toolchain
from serdemark.builder.generate import expand
from serdemark.builder.manifest import Library, Override, Purpose, Worker


@dataclass(frozen=True)
class Program:
    """A build of some of a worker's libraries for one runtime, in one folder of the cache."""

    worker: Worker
    runtime: str
    libraries: tuple[Library, ...]
    folder: Path
    system_toolchains: bool

    @cached_property
    def prefixes(self) -> dict[tuple[str, ...], toolchain.Prefix]:
        """The conda-forge installations that it uses, the most specific first."""
        spec_lists = [library.conda for library in self.libraries]
        if not self.system_toolchains:
            spec_lists[:0] = self.worker.toolchain, self.worker.runtimes[self.runtime].conda
        return {tuple(specs): toolchain.install(specs) for specs in spec_lists if specs}

    @property
    def other(self) -> Override | None:
        """The override from `--with`, if any. An overridden library is always built alone."""
        return self.libraries[0].other

    def context(self) -> dict[str, Any]:
        """Return the variables that templates and placeholders can use."""
        runtime = self.worker.runtimes[self.runtime]
        prefix_paths = {specs: str(prefix.path) for specs, prefix in self.prefixes.items()}
        prefix = prefix_paths.get(tuple(self.worker.toolchain), "")
        return {
            "build": str(self.folder),
            "cache": str(paths.cache() / "packages" / self.worker.language),
            "prefix": prefix,
            "runtime_prefix": prefix_paths.get(tuple(runtime.conda), prefix),
            "prefixes": {
                name: prefix_paths[tuple(library.conda)]
                for library in self.libraries
                for name in (library.name, library.model)
                if name and library.conda
            },
            "runtime": runtime,
            "flags": self.worker.flags,
            "libraries": self.libraries,
            "other": self.other,
            "outside": self.worker.outside is not None,
            "environ": dict(os.environ),
        }

    def environment(self, launch: Mapping[str, str] | None = None) -> dict[str, str]:
        """Return the user's environment without `unset_env`, plus the manifest's variables."""
        worker, runtime, context = self.worker, self.worker.runtimes[self.runtime], self.context()
        unset = {
            name for pattern in worker.unset_env for name in fnmatch.filter(os.environ, pattern)
        }
        env = {name: value for name, value in os.environ.items() if name not in unset}
        folders = [str(prefix.path / "bin") for prefix in self.prefixes.values()]
        env["PATH"] = os.pathsep.join([*folders, env.get("PATH", os.defpath)])
        env["LC_ALL"] = "C.UTF-8"  # Some libraries would write a decimal comma.
        managed = {} if self.system_toolchains else worker.toolchain_env | runtime.toolchain_env
        declared = {**worker.env, **runtime.env, **managed, **(launch or {})}
        expanded = {name: expand(value, context) for name, value in declared.items()}
        return env | {name: value for name, value in expanded.items() if value}

    def arguments(self, command: Sequence[str], library: Library | None = None) -> list[str]:
        """Expand a command from the manifest, dropping arguments that become empty."""
        context = {**self.context(), "library": library}
        return [text for argument in command if (text := expand(argument, context))]

    def launch(self, library: Library, *purposes: Purpose) -> tuple[list[str], dict[str, str]]:
        """Return the command and environment that start the worker for one library."""
        launches = self.worker.launch | self.worker.runtimes[self.runtime].launch
        active = [launches[purpose] for purpose in purposes if purpose in launches]
        options = [argument for launch in active for argument in launch.args]
        env = {name: value for launch in active for name, value in launch.env.items()}
        executable, *arguments = self.worker.run
        return self.arguments([executable, *options, *arguments], library), self.environment(env)
