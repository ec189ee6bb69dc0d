"""The interface to Dask: connecting, preparing its workers, and submitting tasks."""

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
from typing import Any, TypeAlias, cast

import distributed
from distributed.comm.core import CommClosedError

from serdemark import __version__
from serdemark.engine.cluster import run_files
from serdemark.engine.cluster.task_process import TaskProcess
from serdemark.engine.cluster.tasks import ClusterTask, TaskResult
from serdemark.errors import ClusterError, UserError
from serdemark.records.manifest import Machine
from serdemark.runner import host
from serdemark.spec import RunSpec

_CONNECT_SECONDS = 5
_WAIT_SECONDS = 1
_RETRIES = 2
_PREFIX = "serdemark-"

TaskFuture: TypeAlias = "distributed.Future[TaskResult]"


def machine_kind(machine: Machine) -> str:
    """Return the Dask resource name of all machines with this one's fingerprint."""
    return _PREFIX + hashlib.sha256(repr(machine.fingerprint).encode()).hexdigest()[:12]


class Cluster:
    """The workers of one scheduler."""

    def __init__(self, client: distributed.Client) -> None:
        self._client = client
        self._plugin_name = ""

    def require_same_version(self) -> None:
        query = (pkgutil.resolve_name, "serdemark:__version__")
        versions = self._client.run(*query, on_error="return")
        if not versions:
            raise UserError("the scheduler has no workers. Start `dask worker` on each machine.")
        try:
            versions["the scheduler"] = self._client.run_on_scheduler(*query)
        except ImportError as error:
            versions["the scheduler"] = error
        for name, version in versions.items():
            if version != __version__:
                installed = f"serdemark {version}" if isinstance(version, str) else "no serdemark"
                raise UserError(f"{name} has {installed}. Install serdemark {__version__} there.")

    @contextlib.contextmanager
    def prepared(self, name: str, archive: bytes) -> Iterator[None]:
        """Send a run's files to every worker, also one that joins later.

        They are removed on exit, or when the scheduler loses this client.
        """
        self._plugin_name = _PREFIX + name
        self._client.register_plugin(
            _Cleanup(self._plugin_name, self._client.id), name=self._plugin_name
        )
        self._client.register_plugin(_RunPlugin(self._plugin_name, archive), name=self._plugin_name)
        try:
            yield
        finally:
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._plugin_name)
                self._client.unregister_scheduler_plugin(self._plugin_name)

    def worker_counts(self) -> Counter[str]:
        """Count the connected workers by their kind of machine."""
        return Counter(name for name in self._resources() if name.startswith(_PREFIX))

    def is_shared(self, boot_id: str) -> bool:
        """Return whether a host has several workers."""
        return self._resources().count(boot_id) > 1

    def submit(self, kind: str, spec: RunSpec, seed: int, task: ClusterTask) -> TaskFuture:
        """Submit a task. A worker has one unit of its kind's resource, so it runs one at a time."""
        call = _TaskCall(self._plugin_name, spec, seed, task)
        return self._client.submit(call.execute, resources={kind: 1}, retries=_RETRIES, pure=False)

    def finished(self, futures: Iterable[TaskFuture]) -> list[TaskFuture]:
        """Wait briefly for a task to finish, and return all that have."""
        futures = list(futures)
        with contextlib.suppress(TimeoutError):
            distributed.wait(futures, _WAIT_SECONDS, return_when="FIRST_COMPLETED")
        return [future for future in futures if future.done()]

    def _resources(self) -> list[str]:
        if self._client.status != "running":
            raise ConnectionError
        workers = self._client.scheduler_info(n_workers=-1)["workers"].values()
        return [name for worker in workers for name in worker["resources"]]


@contextlib.contextmanager
def connect(address: str) -> Iterator[Cluster]:
    """Connect to a scheduler. Dask reads its TLS settings from its own configuration."""
    # Dask and Tornado would log a traceback for each error that is reported here.
    logging.disable()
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
            raise ClusterError("one task lost several workers in a row. See their logs.") from error


class _RunPlugin(distributed.WorkerPlugin):
    """Gives a Dask worker a run's files, a task process, and resources naming its kind and host."""

    def __init__(self, name: str, archive: bytes) -> None:
        self.name = name
        self._archive = archive
        self._version = __version__

    async def setup(self, worker: Any) -> None:
        self.process = TaskProcess()
        if self._version != __version__:
            return  # It joined after the check. With no resource, it gets no task.
        run_files.unpack(self._archive, _root(worker, self.name))
        kind = machine_kind(host.describe(min(os.sched_getaffinity(0))))
        if kind not in worker.state.total_resources:
            await worker.set_resources(**{kind: 1, host.boot_id(): 1})

    def teardown(self, worker: Any) -> None:
        self.process.close()
        shutil.rmtree(_root(worker, self.name), ignore_errors=True)


class _Cleanup(distributed.SchedulerPlugin):
    """Removes a run's files from the scheduler and the workers when its client is lost."""

    def __init__(self, name: str, client_id: str) -> None:
        self.name, self._client_id = name, client_id

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self._client_id:
            scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.name)
            scheduler.remove_plugin(self.name)


class _TaskCall:
    """A task with its arguments bound, because Dask would unpack a spec passed as an argument."""

    def __init__(self, plugin: str, spec: RunSpec, seed: int, task: ClusterTask) -> None:
        self._plugin_name, self._spec, self._seed, self._task = plugin, spec, seed, task

    def execute(self) -> TaskResult:
        worker = distributed.get_worker()
        spec = run_files.relocate(_root(worker, self._plugin_name), self._spec)
        plugin = cast("_RunPlugin", worker.plugins[self._plugin_name])
        return plugin.process.execute(spec, self._seed, self._task)


def _root(worker: Any, plugin: str) -> Path:
    return Path(worker.local_directory, plugin)
