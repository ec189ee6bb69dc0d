"""`run --cluster`, with a real scheduler and real Dask workers, which measure the fake worker."""

import random
import shutil
import socket
import subprocess
import time
from collections import Counter

import pytest

import scripted
from clusters import OTHER_KIND, Cluster
from commands import NOTE, Driver, exported, serdemark, until
from serdemark.iterables import of_type
from serdemark.records.events import Process
from serdemark.results.reader import open_run, parts_of

pytestmark = pytest.mark.slow

FAKE = ("--worker", scripted.FAKE, "--library", "fake/a", "--library", "fake/b")


def run(cluster, out, *arguments, **options):
    cluster_flags = (
        "--cluster",
        cluster.address,
        "--out",
        out,
        "--profile",
        "quick",
        "--no-charts",
    )
    return serdemark("run", *cluster_flags, *FAKE, *arguments, env=cluster.env, **options)


def ended_tasks(out):
    log = out / "events.jsonl"
    return log.read_text().count('"task-end"') if log.exists() else 0


def test_the_users_data_travels_over_tls_and_the_run_names_no_host(tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("there is no openssl to make a certificate with")
    key, certificate = str(tmp_path / "key.pem"), str(tmp_path / "certificate.pem")
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=dask"]
    subprocess.run(["openssl", *request, "-keyout", key, "-out", certificate], check=True)
    tls = {"CA_FILE": certificate}
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        tls |= {f"{role}__CERT": certificate, f"{role}__KEY": key}
    env = {f"DASK_DISTRIBUTED__COMM__TLS__{name}": value for name, value in tls.items()}
    (tmp_path / "mine.json").write_text('{"name": "private words"}')

    with Cluster(tmp_path, "tls", env) as cluster:
        cluster.add_worker()
        refused = serdemark("run", "--cluster", cluster.address, cwd=tmp_path)
        result = run(cluster, "run", "--data", "mine.json", cwd=tmp_path)
        assert not [*tmp_path.glob("machine*/**/mine.json")]

    assert refused.returncode == 2 and "TLS" in refused.stderr
    assert result.returncode == 0, result.stderr
    rows = exported(tmp_path / "run")
    assert {(row["dataset"], row["status"]) for row in rows} == {("mine", "ok")}
    assert len(exported(tmp_path / "run", "--table", "interop")) == 4
    saved = open_run(tmp_path / "run")
    text = repr((saved.manifest, saved.events))
    assert not any(
        private in text for private in ("127.0.0.1", str(tmp_path), f"'{socket.gethostname()}'")
    )
    assert "shared a host" not in result.stdout


def test_a_lost_client_leaves_no_data_for_a_later_worker(tmp_path):
    (data := tmp_path / "mine.json").write_text('{"name": "private words"}')
    with Cluster(tmp_path) as cluster:
        cluster.add_worker()
        flags = ("--cluster", cluster.address, "--data", data, "--out", tmp_path / "run")
        with Driver("run", *flags, *FAKE, env=cluster.env):
            until(lambda: [*tmp_path.glob("machine*/**/mine.json")])
        until(lambda: not [*tmp_path.glob("machine*/**/mine.json")])
        cluster.add_worker()
        assert not [*tmp_path.glob("machine*/**/mine.json")]
        result = run(cluster, tmp_path / "decided", "-d", NOTE, "--profile", "decide")
    assert result.returncode == 0, result.stderr
    processes = of_type(open_run(tmp_path / "decided").events, Process)
    assert {process.round for process in processes if not process.is_screening} >= {2, 3, 4}


def test_each_round_counts_once_whatever_is_killed(tmp_path):
    rng, out = random.Random(1), tmp_path / "run"

    def disturb_after(tasks, driver):
        until(lambda: ended_tasks(out) >= tasks or driver.poll() is not None)
        time.sleep(rng.uniform(0, 0.5))
        assert driver.poll() is None, driver.stderr.read()

    with Cluster(tmp_path) as cluster:
        cluster_flags = ("run", "--cluster", cluster.address)
        workers = [cluster.add_worker(0), cluster.add_worker(1)]
        with Driver(*cluster_flags, *FAKE, "-d", NOTE, "--out", out, env=cluster.env) as driver:
            disturb_after(1, driver)
            cluster.kill(workers.pop(rng.randrange(2)))
            disturb_after(ended_tasks(out) + 1, driver)
        with Driver(*cluster_flags, "--resume", out, env=cluster.env) as driver:
            disturb_after(ended_tasks(out) + 1, driver)
            cluster.kill(cluster.scheduler)
            stderr = driver.stderr.read()
        assert "scheduler was lost" in stderr and "--resume" in stderr, stderr
        assert "Traceback" not in stderr and driver.returncode == 1
        assert "Add --cluster" in serdemark("run", "--resume", out).stderr

        cluster.kill(workers.pop())
        cluster.start_scheduler()
        cluster.add_worker(0), cluster.add_worker(1)
        result = serdemark(*cluster_flags, "--resume", out, env=cluster.env)

    assert result.returncode == 0, result.stderr
    assert "shared a host" in result.stdout
    processes = [event for event in open_run(out).events if isinstance(event, Process)]
    rounds = Counter((process.benchmark, process.round) for process in processes)
    assert set(rounds.values()) == {1} and rounds.keys() >= {
        (benchmark, round_) for benchmark in (0, 1) for round_ in range(6)
    }
    places = {(process.round, process.origin, process.group) for process in processes}
    assert (
        len(places)
        == len({process.round for process in processes})
        == len({place[2] for place in places})
    )
    assert all(row["cold_ns"] for row in exported(out))


def test_kinds_of_machine_are_never_pooled(tmp_path):
    with Cluster(tmp_path) as cluster:
        cluster.add_worker(0), cluster.add_worker(1, OTHER_KIND)
        common_kind = run(cluster, tmp_path / "one", "-d", NOTE, "--no-interop")
        every_kind = run(cluster, tmp_path / "each", "-d", NOTE, "--no-interop", "--each-machine")
        cluster.add_worker(0, "import serdemark\nserdemark.__version__ = '0.0.1'\n")
        old = run(cluster, tmp_path / "old", "-d", NOTE)

    assert (
        common_kind.returncode == 0 and "another kind stay idle: 1 of the 2" in common_kind.stderr
    )
    assert (
        every_kind.returncode == 0
        and "It differs from part 1 in: logical cpus" in every_kind.stdout
    )
    parts = [open_run(part) for part in parts_of(tmp_path / "each")]
    assert len({part.manifest.machine for part in parts}) == 2
    for part in (*parts, open_run(tmp_path / "one")):
        assert [origin.machine for origin in part.origins] == [part.manifest.machine]
    assert old.returncode == 2 and "has serdemark 0.0.1" in old.stderr
    assert not (tmp_path / "old").exists()


def test_an_address_that_does_not_answer_is_an_error(tmp_path):
    result = run(Cluster(tmp_path), tmp_path / "run")
    assert result.returncode == 2 and "no Dask scheduler answers" in result.stderr
    assert not (tmp_path / "run").exists()


def test_a_cluster_measures_under_load_and_refuses_more_threads_than_its_machines_have(tmp_path):
    with Cluster(tmp_path) as cluster:
        cluster.add_worker()
        refused = run(cluster, tmp_path / "refused", "-d", NOTE, "--threads", "4096")
        result = run(cluster, tmp_path / "run", "-d", NOTE, "--threads", "1")

    assert refused.returncode == 1 and "--threads 4096 needs as many CPUs" in refused.stderr
    assert result.returncode == 0, result.stderr
    rows = exported(tmp_path / "run", "--table", "load")
    assert len(rows) == 4
    assert all(row["threads"] == 1 and row["cpu_ns_per_message"] > 0 for row in rows)
