"""The differences between the machines and the settings of two runs."""

import hashlib
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from serdemark.records.manifest import Manifest
from serdemark.results.reader import Run
from serdemark.spec import language_of


class SetupDifference(NamedTuple):
    name: str
    old: str
    new: str


def of_machines(old: Manifest, new: Manifest) -> list[SetupDifference]:
    return _differences(old.machine.fingerprint, new.machine.fingerprint)


def of_settings(
    old: Run,
    new: Run,
    libraries: Collection[str],
    extra_languages: Collection[str] = (),
    *,
    compare_cpu: bool = True,
) -> list[SetupDifference]:
    """Compare the versions, settings and adapters that affect these libraries and languages."""
    datasets = sorted(old.manifest.datasets.keys() & new.manifest.datasets.keys())
    languages = sorted({*extra_languages, *map(language_of, libraries)})

    def settings(run: Run) -> Iterator[tuple[str, object]]:
        manifest = run.manifest
        yield "serdemark", manifest.serdemark
        yield "system toolchains", manifest.system_toolchains
        yield from ((f"profile {key}", value) for key, value in manifest.profile)
        for key, value in manifest.controls:
            if compare_cpu or key != "cpu":
                yield f"control {key}", value
        yield from ((f"dataset {name}", manifest.datasets[name].digest[:12]) for name in datasets)
        for language in languages:
            # A run records only the packages that its own libraries needed.
            toolchains = (side.manifest.workers[language].toolchain for side in (old, new))
            yield from _worker_settings(manifest, language, set.intersection(*map(set, toolchains)))
        for library in sorted(libraries):
            yield library, manifest.libraries[library].version or "built in"
        for library in sorted(libraries):
            if source := run.adapter(library):
                yield f"{library} adapter source", hashlib.sha256(source.encode()).hexdigest()[:12]

    return _differences(dict(settings(old)), dict(settings(new)))


def _worker_settings(
    manifest: Manifest, language: str, packages: Collection[str]
) -> Iterator[tuple[str, object]]:
    worker = manifest.workers[language]
    for package, version in worker.toolchain.items():
        if package in packages:
            yield f"{language} toolchain {package}", version
    for runtime, title in worker.runtimes.items():
        yield f"{language} runtime {runtime}", title
    for purpose, arguments in worker.settings.items():
        yield f"{language} settings {purpose}", " ".join(arguments)
    yield f"{language} flags", " ".join(worker.flags)
    yield f"{language} warm-up", f"{worker.warmup_seconds} s, {worker.warmup_calls} calls"


def _differences(old: Mapping[str, object], new: Mapping[str, object]) -> list[SetupDifference]:
    return [
        SetupDifference(name, str(old.get(name, "none")), str(new.get(name, "none")))
        for name in {**old, **new}
        if old.get(name) != new.get(name)
    ]
