"""Install conda-forge packages into the cache."""

import asyncio
import hashlib
import json
import shutil
from collections.abc import Coroutine, Sequence
from dataclasses import dataclass
from pathlib import Path

from serdemark import parallel, paths
from serdemark.builder import cache
from serdemark.builder.fetching import Deadline


class ToolchainError(Exception):
    """The packages could not be installed."""


@dataclass(frozen=True)
class Prefix:
    """A finished installation, and the version of everything in it."""

    path: Path
    versions: dict[str, str]


def is_installed(specs: Sequence[str]) -> bool:
    """Whether these packages are already installed."""
    return _receipt(specs).exists()


def install(specs: Sequence[str]) -> Prefix:
    """Return a prefix that holds these packages. Only the first call needs the network."""
    receipt = _receipt(specs)
    prefix = receipt.parent
    if receipt.exists():
        return Prefix(prefix, json.loads(receipt.read_text()))
    with cache.locked(prefix.parent / "installing.lock"):  # Installations share their downloads.
        if not receipt.exists():
            shutil.rmtree(prefix, ignore_errors=True)
            deadline = Deadline()
            try:
                versions = _run_cancellably(_install(specs, prefix), deadline)
            except Exception as error:  # rattler's errors share no base class
                cause = " ".join(str(error).split())
                cache.raise_if_full(cause)
                names = ", ".join(specs)
                raise ToolchainError(
                    f"could not install {names} from conda-forge: {cause}"
                ) from error
            _quote_in_gcc_specs(prefix)
            cache.write_receipt(receipt, json.dumps(versions))
    return Prefix(prefix, json.loads(receipt.read_text()))


def _run_cancellably(
    installation: Coroutine[None, None, dict[str, str]], deadline: Deadline
) -> dict[str, str]:
    async def watch() -> dict[str, str]:
        task = asyncio.create_task(installation)
        while not task.done():
            parallel.raise_if_cancelled()
            deadline.raise_if_passed()
            await asyncio.wait([task], timeout=parallel.CANCEL_SECONDS)
        return task.result()

    return asyncio.run(watch())


def _quote_in_gcc_specs(prefix: Path) -> None:
    """Escape the prefix in GCC's spec files, where a space would otherwise split it."""
    quoted = str(prefix).replace("%", "%%").replace(" ", "\\ ")
    for specs in prefix.glob("lib/gcc/*/*/*specs"):
        text = specs.read_text(encoding="utf-8").replace(str(prefix), quoted)
        specs.unlink()  # It may be a hard link to the download.
        specs.write_text(text, encoding="utf-8")


def _receipt(specs: Sequence[str]) -> Path:
    key = hashlib.sha256("\n".join(sorted(specs)).encode()).hexdigest()[:12]
    return paths.cache() / "toolchains" / key / "serdemark-receipt.json"


async def _install(specs: Sequence[str], prefix: Path) -> dict[str, str]:
    import rattler  # Slow to import, and only needed on a cache miss.

    # Mirrors, proxies and certificates come from the files that rattler and pixi read.
    client = rattler.Client.from_config(rattler.Config.load_from_default_locations("pixi"))
    downloads = paths.cache() / "conda"
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=downloads / "index", client=client),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records, prefix, cache_dir=downloads / "packages", client=client, show_progress=False
    )
    return {record.name.normalized: str(record.version) for record in records}
