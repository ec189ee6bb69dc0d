"""Filters, benchstat and the notebook's frames."""

import csv
import io
import os
import subprocess
import sys

import pytest

import harness
import saved
import serdemark as package
from commands import serdemark
from saved import Library
from serdemark import paths
from serdemark.analysis.narrowing import Filters, narrow
from serdemark.analysis.summary import summarize
from serdemark.errors import UserError
from serdemark.store.reader import open_run
from serdemark.workers import toolchain

BENCHSTAT = "golang.org/x/perf/cmd/benchstat@v0.0.0-20260908200009-22c9c6c9d4da"


@pytest.fixture(scope="module")
def studies():
    return summarize(open_run(saved.REFERENCE.with_name("studies")))


@pytest.mark.parametrize(
    ("filters", "passes"),
    [
        (Filters(languages=["go", "node"]), lambda case: case.language in ("go", "node")),
        (Filters(libraries=["JSON"]), lambda case: case.library in ("go/json", "node/json")),
        (Filters(libraries=["java/kr*"]), lambda case: case.library.startswith("java/kryo")),
        (Filters(formats=["xml"], apis=["text"]), lambda c: (c.format, c.api) == ("xml", "text")),
        (Filters(datasets=["some/folder/person/"]), lambda case: case.dataset == "person"),
        (Filters(datasets=["all"], runtimes=["all"]), lambda case: True),
        (Filters(runtimes=["net8"]), lambda c: c.language != "csharp" or ".NET 8" in c.runtime),
        (Filters(studies=["sales"]), lambda case: case.dataset == "sales"),
    ],
)
def test_a_filter_means_what_it_does_for_run(studies, filters, passes):
    kept = narrow(studies, filters).cases
    assert kept and kept == list(filter(passes, studies.cases))


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        (Filters(languages=["ruby"]), "no language 'ruby'. Choose from cpp, csharp, go"),
        (Filters(libraries=["go/nothing*"]), "no library 'go/nothing"),
        (Filters(scales=[10]), "no scale '10'. Choose from 1"),
        (Filters(languages=["node"], libraries=["go/json"]), "passes all the filters"),
    ],
)
def test_a_filter_that_keeps_nothing_is_an_error(studies, filters, message):
    with pytest.raises(UserError, match=message):
        narrow(studies, filters)


def test_places_are_given_again_among_the_cases_kept(tmp_path):
    run = saved.write(tmp_path / "run", [Library("go/json"), Library("node/json", write=2000)])
    summary = summarize(open_run(run))
    assert summary.cases[2].rank == 2
    assert narrow(summary, Filters(languages=["node"])).cases[0].rank == 1


@pytest.fixture(scope="module")
def benchstat():
    tools = toolchain.install(harness.workers()["go"].toolchain).path / "bin"
    home = paths.cache() / "benchstat"
    env = {"GOPATH": str(home), "GOBIN": str(home), "GOFLAGS": "-modcacherw", "CGO_ENABLED": "0"}
    if not (home / "benchstat").exists():
        subprocess.run([tools / "go", "install", BENCHSTAT], env=os.environ | env, check=True)
    return home / "benchstat"


def test_benchstat_reads_the_export_and_sees_a_change(benchstat, tmp_path):
    for name, write in (("old", 1000), ("new", 2000)):
        libraries = [Library("go/msgp+array", write), Library("go/gob", problem=("lossy", "no"))]
        run = saved.write(tmp_path / name, libraries, dataset="my data/a=b-8")
        exported = serdemark("export", run, "--format", "benchstat").stdout
        (tmp_path / f"{name}.txt").write_text(exported)
    command = [benchstat, "-format=csv", "-row=.name,/library", "old.txt", "new.txt"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    times = [row for row in csv.reader(io.StringIO(done.stdout)) if row and "msgp" in row[0]]
    name, old, _, new, _, change, test = times[0]
    assert (name, change, test) == ("Serialize msgp+array", "+100.00%", "p=0.008 n=5")
    assert (float(old), float(new)) == pytest.approx((1e-6, 2e-6))
    assert times[1][5] == "~" and "gob" not in done.stdout
    assert serdemark("export", run, "--format", "benchstat", "--raw").returncode == 2


def test_the_counted_samples_give_each_case_its_figures():
    run = package.load(str(saved.REFERENCE))
    keys = ["library", "runtime", "api", "operation"]
    cases = run.cases.query("status == 'ok'").set_index(keys).sort_index()
    counted = run.samples.query("counted").groupby(keys).ns
    assert counted.size().tolist() == cases.samples.tolist()
    assert counted.median().tolist() == pytest.approx(cases.median_ns.tolist(), abs=0.006)
    assert not run.samples.counted.all()
    assert run.cases.query("status != 'ok'").median_ns.isna().all()
    assert run.cases.per_item_ns.dtype == "float64"


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys, serdemark; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"pandas", "pydantic", "scipy", "matplotlib"} & set(loaded)
