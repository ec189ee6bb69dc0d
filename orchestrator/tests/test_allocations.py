"""Go's allocation counts match `go test`, and a program links only its own library."""

import re
import shutil
import subprocess

import pytest

import commands
import harness
from serdemark.compat.conformance.all_types import ALL_TYPES
from serdemark.data import dataset

pytestmark = pytest.mark.slow

LIBRARIES = ("json", "xml", "msgp")


def test_colorgroup_allocates_what_go_test_says(tmp_path):
    commands.quick(
        tmp_path / "run", "-d", "colorgroup", *(f"--library=go/{name}" for name in LIBRARIES)
    )
    measured = {
        (case["library"], case["operation"]): (int(case["allocated_bytes"]), case["allocations"])
        for case in commands.exported(tmp_path / "run")
    }

    schema = dataset.find("colorgroup").schema
    program = harness.build("go/msgp", schema, lambda library: library.name in LIBRARIES)
    folder = shutil.copytree(program.folder, tmp_path / "build")
    shutil.copy(harness.TESTS / "data" / "plain_test.go", folder)
    output = subprocess.check_output(
        ["go", "test", "-bench=.", "-benchmem", "-benchtime=20000x", "-cpu=1"],
        cwd=folder,
        env=program.environment(),
        text=True,
    )
    rows = re.findall(r"Benchmark_(\w+)/(\w+) .* (\d+) B/op\s+(\d+) allocs/op", output.expandtabs())

    assert len(rows) == 6
    assert measured == {
        (f"go/{name}", op): (int(size), int(count)) for name, op, size, count in rows
    }


def test_a_program_links_no_other_library():
    """The collector marks all linked tables, and that time would be charged to the library."""
    schema = dataset.load(ALL_TYPES).schema

    def modules(name):
        program = harness.build(f"go/{name}", schema)
        [path], env = program.launch(program.worker.libraries[name], "included")
        return subprocess.check_output(["go", "version", "-m", path], env=env, text=True)

    assert "tinylib/msgp" in modules("msgp")
    assert "tinylib/msgp" not in modules("gogo")
