"""What differs between the set-ups of two runs."""

import hashlib
from collections.abc import Collection, Iterator
from typing import NamedTuple

from serdemark.records.manifest import Manifest
from serdemark.results.reader import Run
from serdemark.spec import language_of


class SetupDifference(NamedTuple):
    what: str
    old: str
    new: str


def of_machines(old: Manifest, new: Manifest) -> list[SetupDifference]:
    """Memory is rounded, since one machine's total moves a little from boot to boot."""
    before, after = (
        run.machine.model_dump(exclude={"memory_bytes"})
        | {"memory": f"{run.machine.memory_bytes / 2**30:.0f} GiB"}
        for run in (old, new)
    )
    return _between(before, after)


def of_settings(
    old: Run, new: Run, libraries: Collection[str], languages: Collection[str] = ()
) -> list[SetupDifference]:
    """Compare versions, settings and adapters, as far as they bear on these libraries.

    `languages` are further workers to compare.
    """
    datasets = sorted(old.manifest.datasets.keys() & new.manifest.datasets.keys())
    languages = sorted({*languages, *map(language_of, libraries)})
    before, after = (dict(_settings(run, libraries, languages, datasets)) for run in (old, new))
    # A run records only the packages that its own libraries needed.
    lone = {key for key in before.keys() ^ after.keys() if " toolchain " in key}
    return [found for found in _between(before, after) if found.what not in lone]


def _settings(
    saved: Run, libraries: Collection[str], languages: Collection[str], datasets: Collection[str]
) -> Iterator[tuple[str, object]]:
    run = saved.manifest
    yield "serdemark", run.serdemark
    yield "system toolchains", run.system_toolchains
    yield from ((f"profile {key}", value) for key, value in run.profile)
    yield from ((f"control {key}", value) for key, value in run.controls)
    yield from ((f"dataset {name}", run.datasets[name].digest[:12]) for name in datasets)
    for language in languages:
        worker = run.workers[language]
        yield from ((f"{language} toolchain {n}", v) for n, v in worker.toolchain.items())
        yield from ((f"{language} runtime {n}", title) for n, title in worker.runtimes.items())
        yield from ((f"{language} settings {n}", " ".join(s)) for n, s in worker.settings.items())
        yield f"{language} flags", " ".join(worker.flags)
        yield f"{language} warm-up", f"{worker.warmup_seconds} s, {worker.warmup_calls} calls"
    yield from ((name, run.libraries[name].version or "built in") for name in sorted(libraries))
    for name in sorted(libraries):
        if source := saved.adapter(name):
            yield f"{name} adapter source", hashlib.sha256(source.encode()).hexdigest()[:12]


def _between(before: dict[str, object], after: dict[str, object]) -> list[SetupDifference]:
    return [
        SetupDifference(key, *(str(side.get(key, "none")) for side in (before, after)))
        for key in before | after
        if before.get(key) != after.get(key)
    ]
