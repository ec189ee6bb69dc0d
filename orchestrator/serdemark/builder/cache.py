"""Cache management: locking, size, free space and cleaning."""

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
_MIN_FREE_BYTES = 5_000_000
_TRASH = "trash"


@contextmanager
def in_use(*, exclusive: bool = False) -> Iterator[None]:
    """Lock the cache: shared for a run, which waits, or exclusive for cleaning, which does not."""
    paths.cache().mkdir(parents=True, exist_ok=True)
    with (paths.cache() / "in-use.lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB if exclusive else fcntl.LOCK_SH)
        except BlockingIOError:
            raise UserError("a run is using the cache. Clean it after the run ends.") from None
        yield


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a file lock across threads and processes. Waiting for it can be cancelled."""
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
    """Return each part's size on disk. A hard-linked file counts toward the first part only."""
    seen_inodes: set[int] = set()
    totals = dict.fromkeys(PARTS, 0)
    for part in PARTS:
        for _, info in _walk(paths.cache() / part):
            if info.st_ino not in seen_inodes:
                seen_inodes.add(info.st_ino)
                totals[part] += 512 * info.st_blocks
    return totals


def clean(parts: Sequence[str]) -> None:
    """Delete parts of the cache. Each is moved first, so an interrupt leaves no partial one."""
    with in_use(exclusive=True):
        trash = paths.cache() / _TRASH
        _remove(trash)
        trash.mkdir()
        for part in (part for part in parts if (paths.cache() / part).exists()):
            (paths.cache() / part).rename(trash / part)
        _remove(trash)


def free_bytes() -> int:
    folders = (paths.cache(), *paths.cache().parents)
    return shutil.disk_usage(next(filter(Path.exists, folders))).free


def require_room(needed: int) -> None:
    if (free := free_bytes()) < needed:
        raise UserError(
            f"this needs about {needed / 1e9:.2f} GB in {paths.cache()}, and {free / 1e9:.2f} GB "
            "are free. Make room, choose fewer languages with -l, or set SERDEMARK_CACHE to a "
            "folder on another disk. `serdemark cache` shows what can be cleaned."
        )


def raise_if_full(output: str) -> None:
    """Stop the run if the disk is full, so that the current library is not blamed for it."""
    if os.strerror(errno.ENOSPC).lower() in output.lower() or free_bytes() < _MIN_FREE_BYTES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(paths.cache()))


def write_receipt(path: Path, text: str) -> None:
    """Mark work as finished, after syncing it to disk so that it survives a power failure."""
    temporary = path.with_suffix(".draft")
    with temporary.open("w") as file:
        file.write(text)
        file.flush()
        ctypes.CDLL(None).syncfs(file.fileno())
    temporary.replace(path)


def _walk(folder: Path) -> Iterator[tuple[str, os.stat_result]]:
    try:
        with os.scandir(folder) as listing:
            entries = [(entry.path, entry.stat(follow_symlinks=False)) for entry in listing]
    except FileNotFoundError:
        return
    for path, info in entries:
        yield path, info
        if stat.S_ISDIR(info.st_mode):
            yield from _walk(Path(path))


def _remove(folder: Path) -> None:
    """Delete a folder, including the read-only folders that Go creates."""
    for path, info in _walk(folder):
        if stat.S_ISDIR(info.st_mode) and not info.st_mode & stat.S_IWUSR:
            Path(path).chmod(stat.S_IRWXU)
    if folder.exists():
        shutil.rmtree(folder)
