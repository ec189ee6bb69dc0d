"""A built worker, and the environment that its commands run in."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any

from serdemark import paths
from serdemark.builder import toolchain
from serdemark.builder.generate import expand
from serdemark.builder.manifest import Launch, Library, Override, Purpose, Worker


@dataclass(frozen=True)
class Program:
    """Some libraries of one worker, on one runtime, in one folder of the cache."""

    worker: Worker
    runtime: str
    libraries: tuple[Library, ...]
    folder: Path
    system_toolchains: bool

    @cached_property
    def prefixes(self) -> dict[tuple[str, ...], toolchain.Prefix]:
        """Return the conda-forge installations that it uses, the most specific first."""
        wanted = [library.conda for library in self.libraries]
        if not self.system_toolchains:
            wanted = [self.worker.toolchain, self.worker.runtimes[self.runtime].conda, *wanted]
        return {tuple(specs): toolchain.install(specs) for specs in wanted if specs}

    @property
    def other(self) -> Override | None:
        """A library that `--with` points elsewhere is built by itself."""
        return self.libraries[0].other

    def context(self) -> dict[str, Any]:
        """Return what a template or a placeholder can name."""
        runtime = self.worker.runtimes[self.runtime]
        found = {specs: str(prefix.path) for specs, prefix in self.prefixes.items()}
        prefix = found.get(tuple(self.worker.toolchain), "")
        return {
            "build": str(self.folder),
            "cache": str(paths.cache() / "packages" / self.worker.language),
            "prefix": prefix,
            "runtime_prefix": found.get(tuple(runtime.conda), prefix),
            "prefixes": {
                name: found[tuple(library.conda)]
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
        """Return the user's environment, less what would change a result, plus the manifest's."""
        worker, runtime, context = self.worker, self.worker.runtimes[self.runtime], self.context()
        env = {
            name: value
            for name, value in os.environ.items()
            if not any(fnmatchcase(name, pattern) for pattern in worker.unset_env)
        }
        folders = [str(prefix.path / "bin") for prefix in self.prefixes.values()]
        env["PATH"] = os.pathsep.join([*folders, env.get("PATH", os.defpath)])
        env["LC_ALL"] = "C.UTF-8"  # Some libraries would write a decimal comma.
        managed = {} if self.system_toolchains else worker.toolchain_env | runtime.toolchain_env
        declared = {**worker.env, **runtime.env, **managed, **(launch or {})}
        expanded = {name: expand(value, context) for name, value in declared.items()}
        return env | {name: value for name, value in expanded.items() if value}

    def arguments(self, words: Sequence[str], library: Library | None = None) -> list[str]:
        """Fill in a command from the manifest. A word that comes out empty is left out."""
        context = {**self.context(), "library": library}
        return [text for word in words if (text := expand(word, context))]

    def launch(self, library: Library, *purposes: Purpose) -> tuple[list[str], dict[str, str]]:
        """Return the command and the environment that start it for one library."""
        launches = self.worker.launch | self.worker.runtimes[self.runtime].launch
        every = [launches.get(purpose, Launch()) for purpose in purposes]
        first, *rest = self.worker.run
        command = self.arguments(
            [first, *(word for own in every for word in own.args), *rest], library
        )
        return command, self.environment({k: v for own in every for k, v in own.env.items()})
