"""All that speaks to Dask: connecting, preparing its workers, and sending them tasks."""

import contextlib
import hashlib
import logging
import os
import pkgutil
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any, TypeAlias

import distributed
from distributed.comm.core import CommClosedError

from serdemark import __version__
from serdemark.engine.cluster import run_files, task_process
from serdemark.engine.cluster.tasks import Outcome, Task
from serdemark.errors import ClusterError, UserError
from serdemark.records.manifest import Machine
from serdemark.runner import host
from serdemark.spec import RunSpec

_CONNECT_SECONDS = 5
_WAIT_SECONDS = 1
_RETRIES = 2
_PREFIX = "serdemark-"

Sent: TypeAlias = "distributed.Future[Outcome]"


def kind_of(own: Machine) -> str:
    """Name a kind of machine. The memory of one and the same differs a little at each boot."""
    facts = own.model_dump_json(exclude={"memory_bytes"})
    return _PREFIX + hashlib.sha256(facts.encode()).hexdigest()[:12]


class Cluster:
    """The workers of one scheduler."""

    def __init__(self, client: distributed.Client) -> None:
        self._client = client
        self._plugin = ""

    def require_same_version(self) -> None:
        ask = (pkgutil.resolve_name, "serdemark:__version__")
        versions = self._client.run(*ask, on_error="return")
        if not versions:
            raise UserError("the scheduler has no workers. Start `dask worker` on each machine.")
        try:
            versions["the scheduler"] = self._client.run_on_scheduler(*ask)
        except ImportError as error:
            versions["the scheduler"] = error
        for name, found in versions.items():
            if found != __version__:
                has = f"serdemark {found}" if isinstance(found, str) else "no serdemark"
                raise UserError(f"{name} has {has}. Install serdemark {__version__} there.")

    @contextlib.contextmanager
    def prepared(self, name: str, archive: bytes) -> Iterator[None]:
        """Send a run's files to every worker, also to one that joins later. Then remove them."""
        self._plugin = _PREFIX + name
        self._client.register_plugin(_Preparation(self._plugin, archive), name=self._plugin)
        try:
            yield
        finally:
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._plugin)

    def kinds(self) -> Counter[str]:
        """Count the workers that are there now, by their kind of machine."""
        return Counter(name for name in self._resources() if name.startswith(_PREFIX))

    def is_shared(self, boot_id: str) -> bool:
        """Tell whether a host has several workers."""
        return self._resources().count(boot_id) > 1

    def submit(self, kind: str, spec: RunSpec, seed: int, task: Task) -> Sent:
        """A worker has one unit of its kind, and so does one task at a time."""
        work = _Work(self._plugin, spec, seed, task)
        sent: Sent = self._client.submit(work.do, resources={kind: 1}, retries=_RETRIES, pure=False)
        return sent

    def finished(self, futures: Iterable[Sent]) -> list[Sent]:
        """Wait a moment for any task to end."""
        futures = list(futures)
        with contextlib.suppress(TimeoutError):
            distributed.wait(futures, _WAIT_SECONDS, return_when="FIRST_COMPLETED")
        return [future for future in futures if future.done()]

    def _resources(self) -> list[str]:
        if self._client.status != "running":
            raise ConnectionError
        workers = self._client.scheduler_info(n_workers=-1)["workers"].values()
        return [name for own in workers for name in own["resources"]]


@contextlib.contextmanager
def connected(address: str) -> Iterator[Cluster]:
    """Dask reads its TLS settings from its own configuration."""
    logging.disable()  # Dask and Tornado would log the traceback of each error that is told here.
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, TypeError, ValueError, RuntimeError) as error:
        raise UserError(
            f"no Dask scheduler answers at {address!r} ({error}). Start `dask scheduler`, and give "
            "the address that it prints. One that starts with tls:// needs Dask's TLS settings."
        ) from error
    with client:
        try:
            yield Cluster(client)
        except (ConnectionError, CommClosedError, CancelledError) as error:
            raise ClusterError("the scheduler was lost. Start it again.") from error
        except distributed.KilledWorker as error:
            raise ClusterError(
                "several workers in a row were lost on one task. See their logs."
            ) from error


class _Preparation(distributed.WorkerPlugin):
    """Gives a worker a run's files, and resources that tell its kind of machine and its host."""

    def __init__(self, name: str, archive: bytes) -> None:
        self.name = name
        self._archive = archive
        self._version = __version__

    async def setup(self, worker: Any) -> None:
        if self._version != __version__:
            return  # It joined after the check. With no resource, it gets no task.
        run_files.unpack(self._archive, _root(worker, self.name))
        kind = kind_of(host.describe(min(os.sched_getaffinity(0))))
        if kind not in worker.state.total_resources:
            await worker.set_resources(**{kind: 1, task_process.boot_id(): 1})

    def teardown(self, worker: Any) -> None:
        shutil.rmtree(_root(worker, self.name), ignore_errors=True)


class _Work:
    """A task as Dask sends it. Dask would take a spec apart, were it an argument."""

    def __init__(self, plugin: str, spec: RunSpec, seed: int, task: Task) -> None:
        self._plugin, self._spec, self._seed, self._task = plugin, spec, seed, task

    def do(self) -> Outcome:
        worker = distributed.get_worker()
        spec = run_files.below(_root(worker, self._plugin), self._spec)
        return task_process.perform(spec, self._seed, self._task)


def _root(worker: Any, plugin: str) -> Path:
    return Path(worker.local_directory, plugin)
