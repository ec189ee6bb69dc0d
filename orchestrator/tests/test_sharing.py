"""Runs that share a machine and a cache, the cache's size, and unusual environments."""

import json
import os
import shutil
import subprocess

import pytest

import commands
import harness
from commands import NOTE, Driver, exported, quick, serdemark, until
from serdemark import paths
from serdemark.builder import manifest, toolchain
from serdemark.builder.build import Builder
from serdemark.data import dataset
from serdemark.report.charts import drawing, selection
from serdemark.results.reader import open_run
from serdemark.results.summary import summarize
from serdemark.runner import host

pytestmark = pytest.mark.slow

JSON = ("-d", NOTE, "--library=node/json")


def modified_worker(folder, old, new):
    path = shutil.copytree(paths.WORKERS / "node", folder) / "worker.toml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    return folder


def test_a_second_run_takes_another_core_or_waits(tmp_path):
    with Driver("run", *JSON, "--hold", "serialize") as holder:
        holder.wait_for_line("In ")
        [taken] = os.sched_getaffinity(holder.pid)
        assert "a run is using the cache" in serdemark("cache", "clean").stderr
        second = ("run", *JSON, "--profile", "quick", "--out", tmp_path / "second")
        with Driver(*second, "--cpu", taken) as waiter:
            waiter.wait_for_line("Waiting until it releases them")
            assert not (tmp_path / "second" / "run.json").exists()
            refused = serdemark("run", "--resume", tmp_path / "second")
            assert "another serdemark is writing" in refused.stderr
            if os.sched_getaffinity(0) - host.core_of(taken):
                assert quick(tmp_path / "third", *JSON).returncode == 0
                run_manifest = json.loads((tmp_path / "third" / "run.json").read_text())
                assert run_manifest["controls"]["cpu"] != taken
            holder.kill()
            assert waiter.wait() == 0


def test_a_killed_build_is_not_taken_for_finished_and_two_runs_build_once(tmp_path):
    env = commands.cache_with_toolchains(tmp_path / "cache", "node")
    barrier = tmp_path / "gate"
    step = f'[[build]]\nrun = ["sh", "-c", "until [ -e $0 ]; do sleep 0.1; done", "{barrier}"]\n\n'
    flags = (
        *JSON,
        "--worker",
        modified_worker(tmp_path / "worker", "[[fetch]]", f"{step}[[fetch]]"),
    )
    with Driver("run", *flags, "--profile", "quick", "--out", tmp_path / "a", env=env) as driver:
        until(lambda: any("until [" in command for command in driver.descendants().values()))
        driver.kill()
        until(lambda: not driver.descendants())
    assert "has measured nothing yet" in serdemark("report", tmp_path / "a").stderr
    barrier.touch()
    with (
        Driver("run", "--resume", tmp_path / "a", env=env) as first,
        Driver("run", *flags, "--profile", "quick", "--out", tmp_path / "b", env=env) as second,
    ):
        message = first.stderr.read() + second.stderr.read()
        assert (first.wait(), second.wait(), message.count("building the libraries")) == (0, 0, 1)


def test_changing_an_adapter_rebuilds_its_language_and_no_other(tmp_path):
    schema = dataset.load(commands.NOTE).schema
    copies = [shutil.copytree(paths.WORKERS / name, tmp_path / name) for name in ("node", "go")]

    def folders():
        workers = [manifest.load(copy) for copy in copies]
        return [
            Builder(worker, next(iter(worker.runtimes)))
            .build(schema, [worker.libraries["json"]])["json"]
            .folder
            for worker in workers
        ]

    node, go = folders()
    with (copies[0] / "adapters" / "json.js").open("a") as adapter:
        adapter.write("// changed\n")
    changed_node, same_go = folders()
    assert (changed_node != node, same_go) == (True, go)
    assert (changed_node / "adapters" / "json.js").read_text().endswith("// changed\n")


def test_an_interrupted_toolchain_does_not_count_as_installed(tmp_path, monkeypatch):
    async def interrupted(_specs, prefix):
        (prefix / "half").mkdir(parents=True)
        raise KeyboardInterrupt

    monkeypatch.setenv("SERDEMARK_CACHE", str(tmp_path))
    monkeypatch.setattr(toolchain, "_install", interrupted)
    with pytest.raises(KeyboardInterrupt):
        toolchain.install(["zlib"])
    assert list(tmp_path.glob("toolchains/*/half")) and not toolchain.is_installed(["zlib"])


def test_too_little_disk_is_reported_before_any_download(tmp_path):
    worker = modified_worker(tmp_path / "worker", "disk_megabytes = ", "disk_megabytes = 99999999")
    result = quick(
        tmp_path / "run", *JSON, "--worker", worker, env={"SERDEMARK_CACHE": str(tmp_path)}
    )
    assert result.returncode == 2 and "GB are free. Make room" in result.stderr
    assert not (tmp_path / "toolchains").exists() and not (tmp_path / "conda").exists()


def test_the_cache_shows_its_size_and_cleans_only_its_own(tmp_path):
    env = {"SERDEMARK_CACHE": str(tmp_path)}
    for name in ("builds/a/out", "toolchains/b/bin", "mine/notes"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_bytes(os.urandom(3_000_000))
    (tmp_path / "builds" / "a" / "link").symlink_to(tmp_path / "mine")
    (tmp_path / "builds" / "a").chmod(0o555)
    assert ["total", "6", "MB"] in map(str.split, serdemark("cache", env=env).stdout.split("\n"))
    assert serdemark("cache", "clean", env=env).stdout == "Freed 3 MB.\n"
    assert (tmp_path / "toolchains/b/bin").exists() and not (tmp_path / "builds").exists()
    assert serdemark("cache", "clean", "--all", env=env).stdout == "Freed 3 MB.\n"
    assert (tmp_path / "mine" / "notes").exists()


def test_charts_are_drawn_where_processes_cannot_share_a_lock(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(drawing, "ProcessPoolExecutor", refuse)
    summary = summarize(open_run(harness.TESTS / "data" / "run-format-1"))
    drawing.save_all(selection.charts_for(summary)[:1], tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} == {".png", ".svg"}


def test_one_core_a_path_with_spaces_and_decimal_commas(tmp_path):
    folder = tmp_path / "my données"
    folder.mkdir()
    env = commands.cache_with_toolchains(folder / "the cache", "node") | {"LC_ALL": "de_DE.UTF-8"}
    if shutil.which("localedef"):
        make = ["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"]
        subprocess.run(make, check=False, capture_output=True)
    env["LOCPATH"] = str(folder)
    cpu = min(os.sched_getaffinity(0))
    arguments = (*JSON, "--library=node/fast-json-parse")
    result = quick(
        "a run", *arguments, cwd=folder, env=env, preexec_fn=lambda: os.sched_setaffinity(0, {cpu})
    )
    assert result.returncode == 0, result.stderr
    assert {case["status"] for case in exported(folder / "a run")} == {"ok"}
    assert json.loads((folder / "a run" / "run.json").read_text())["controls"]["cpu"] == cpu
