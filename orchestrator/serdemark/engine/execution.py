"""Start or resume a run, and hand its plan to the local or the cluster executor."""

import contextlib
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from serdemark.engine import kept_bytes, resume
from serdemark.engine.local import LocalExecutor
from serdemark.engine.plan import Plan, make_plan
from serdemark.errors import UserError, require_utf8
from serdemark.progress import OnProgress, log_to
from serdemark.records.manifest import Unfinished
from serdemark.results import reader
from serdemark.results.reader import Run, open_run
from serdemark.results.writer import RunWriter, new_folder, require_unused
from serdemark.spec import RunSpec

_LOCAL_OPTIONS = ("cpu", "budget", "keep_bytes", "system_toolchains")


class Executor(Protocol):
    def execute(self, plan: Plan, writer: RunWriter) -> Run:
        """Do the part of the plan that the writer's folder lacks, and return the finished run."""


class Execution:
    """One invocation of `run`, on this machine or on the Dask scheduler at `cluster_address`.

    `folder` is set as soon as there is something to resume.
    """

    def __init__(self, on_progress: OnProgress, cluster_address: str | None = None) -> None:
        self.folder: Path | None = None
        self._on_progress = on_progress
        self._log = log_to(on_progress)
        self._cluster_address = cluster_address
        self._is_on_cluster = cluster_address is not None

    def run(self, spec: RunSpec, out: Path | None, resume_from: Path | None, trust: bool) -> Run:
        """Start a run in `out`, or resume the one in `resume_from`.

        With `--each-machine`, the result is the first of the runs within `folder`.
        """
        with self._executor() as executor:
            if resume_from is None:
                return self._start(executor, spec, out)
            if out or spec != RunSpec(data=spec.data):
                raise UserError(
                    "--resume takes all its options from the run. Leave the others out, except "
                    "--trust, and --data if a file has moved."
                )
            return self._resume(executor, resume_from, trust, spec.data)

    @contextlib.contextmanager
    def _executor(self) -> Iterator[Executor]:
        if self._cluster_address is None:
            yield LocalExecutor(self._on_progress)
            return
        if find_spec("distributed") is None:
            raise UserError("--cluster needs Dask. Run: pip install 'serdemark[cluster]'")
        from serdemark.engine.cluster.connection import connect
        from serdemark.engine.cluster.executor import ClusterExecutor

        with connect(self._cluster_address) as cluster:
            cluster.require_same_version()
            yield ClusterExecutor(cluster, self._on_progress)

    def _start(self, executor: Executor, spec: RunSpec, out: Path | None) -> Run:
        require_unused(out)
        self._require_applicable_options(spec)
        if spec.keep_bytes:
            kept_bytes.require_usable_folder(spec.keep_bytes, out)
        for path in (Path.cwd(), *spec.paths):
            require_utf8(path)
        plan = make_plan(spec, self._log)
        if not self._is_on_cluster and plan.thread_counts:
            self._log(
                "Also measuring under load, with threads: "
                f"{', '.join(map(str, plan.thread_counts))}."
            )
        with RunWriter(new_folder(out)) as writer:
            cwd, is_on_cluster = str(Path.cwd()), self._is_on_cluster
            unfinished = Unfinished(folder=cwd, spec=plan.spec, is_on_cluster=is_on_cluster)
            resume.mark_as_trusted(unfinished)
            writer.write_unfinished(unfinished)
            self.folder = writer.folder
            return executor.execute(plan, writer)

    def _require_applicable_options(self, spec: RunSpec) -> None:
        """Reject an option that has no meaning where the run is measured."""
        if spec.each_machine and not self._is_on_cluster:
            raise UserError("--each-machine needs a cluster. Add --cluster ADDRESS.")
        for name in _LOCAL_OPTIONS if self._is_on_cluster else ():
            if getattr(spec, name) is not getattr(RunSpec(), name):
                flag = f"--{name.replace('_', '-')}"
                raise UserError(f"{flag} applies to one machine only. Remove it or --cluster.")

    def _resume(self, executor: Executor, folder: Path, trust: bool, data: Sequence[Path]) -> Run:
        if (folder / reader.MANIFEST).exists() or not (folder / reader.UNFINISHED).exists():
            run = open_run(folder)
            if run.is_complete:
                self._log("That run has nothing left to do.")
                if (folder / reader.UNFINISHED).exists():
                    with RunWriter(folder) as writer:
                        writer.finish()
                return run
        unfinished = resume.open_unfinished(folder, trust=trust, on_cluster=self._is_on_cluster)
        self._log(f"Resuming {folder}.")
        spec = resume.spec_with_data(unfinished, data)
        with contextlib.chdir(unfinished.folder if Path(unfinished.folder).is_dir() else "."):
            plan = make_plan(spec, self._log)
        with RunWriter(folder) as writer:
            self.folder = folder
            return executor.execute(plan, writer)
