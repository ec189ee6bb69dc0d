"""The export in Go's benchmark format, read by benchstat itself."""

import csv
import io
import os
import subprocess

import pytest

import harness
import saved
from commands import serdemark
from saved import Library
from serdemark import paths
from serdemark.builder import toolchain

pytestmark = pytest.mark.slow

BENCHSTAT = "golang.org/x/perf/cmd/benchstat@v0.0.0-20260908200009-22c9c6c9d4da"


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
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    times = [row for row in csv.reader(io.StringIO(result.stdout)) if row and "msgp" in row[0]]
    name, old, _, new, _, change, test = times[0]
    assert (name, change, test) == ("Serialize msgp+array", "+100.00%", "p=0.008 n=5")
    assert (float(old), float(new)) == pytest.approx((1e-6, 2e-6))
    assert times[1][5] == "~" and "gob" not in result.stdout
    assert serdemark("export", run, "--format", "benchstat", "--raw").returncode == 2
