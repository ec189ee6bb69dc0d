"""The cache as a whole: its size, the room that is left for it, and cleaning it."""

import ctypes
import errno
import fcntl
import os
import shutil
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from serdemark import parallel, paths
from serdemark.errors import UserError

PARTS = {
    "toolchains": "compilers and runtimes",
    "conda": "the downloads that they were installed from",
    "packages": "libraries, and compilers' own caches",
    "builds": "workers, one for each language and schema",
}
_FULL_BYTES = 5_000_000
_TRASH = "trash"


@contextmanager
def in_use(*, alone: bool = False) -> Iterator[None]:
    """Runs share the cache, and wait for a cleaning. A cleaning must have it alone."""
    paths.cache().mkdir(parents=True, exist_ok=True)
    with (paths.cache() / "in-use.lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
        except BlockingIOError:
            raise UserError("a run is using the cache. Clean it when that has ended.") from None
        yield


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a lock that other threads and other runs respect. The wait for it can be cancelled."""
    lock = FileLock(path)
    while not lock.is_locked:
        parallel.raise_if_cancelled()
        with suppress(Timeout):
            lock.acquire(parallel.CANCEL_SECONDS)
    try:
        yield
    finally:
        lock.release()


def sizes() -> dict[str, int]:
    """Return each part's bytes on disk. A file that two parts share counts for the first."""
    seen: set[int] = set()
    found = dict.fromkeys(PARTS, 0)
    for part in PARTS:
        for _, facts in _entries(paths.cache() / part):
            if facts.st_ino not in seen:
                seen.add(facts.st_ino)
                found[part] += 512 * facts.st_blocks
    return found


def clean(parts: Sequence[str]) -> None:
    """A part is moved away first, so that an interrupt cannot leave half of it in use."""
    with in_use(alone=True):
        trash = paths.cache() / _TRASH
        _remove(trash)
        trash.mkdir()
        for part in (part for part in parts if (paths.cache() / part).exists()):
            (paths.cache() / part).rename(trash / part)
        _remove(trash)


def free_bytes() -> int:
    folder = paths.cache()
    return shutil.disk_usage(next(p for p in (folder, *folder.parents) if p.exists())).free


def require_room(needed: int) -> None:
    if (free := free_bytes()) < needed:
        raise UserError(
            f"this needs about {needed / 1e9:.2f} GB in {paths.cache()}, and {free / 1e9:.2f} GB "
            "are free. Make room, choose fewer languages with -l, or set SERDEMARK_CACHE to a "
            "folder on another disk. `serdemark cache` shows what can be cleaned."
        )


def raise_if_full(output: str) -> None:
    """A full disk stops the run. It must not pass for a fault of the library in hand."""
    if os.strerror(errno.ENOSPC).lower() in output.lower() or free_bytes() < _FULL_BYTES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(paths.cache()))


def write_receipt(path: Path, text: str) -> None:
    """Mark work as finished, once all of it is on the disk and would survive a power cut."""
    draft = path.with_suffix(".draft")
    with draft.open("w") as file:
        file.write(text)
        file.flush()
        ctypes.CDLL(None).syncfs(file.fileno())
    draft.replace(path)


def _entries(folder: Path) -> Iterator[tuple[str, os.stat_result]]:
    try:
        with os.scandir(folder) as listing:
            entries = [(entry.path, entry.stat(follow_symlinks=False)) for entry in listing]
    except FileNotFoundError:
        return
    for path, facts in entries:
        yield path, facts
        if stat.S_ISDIR(facts.st_mode):
            yield from _entries(Path(path))


def _remove(folder: Path) -> None:
    """Go makes its folders read-only."""
    for path, facts in _entries(folder):
        if stat.S_ISDIR(facts.st_mode) and not facts.st_mode & stat.S_IWUSR:
            Path(path).chmod(stat.S_IRWXU)
    if folder.exists():
        shutil.rmtree(folder)
