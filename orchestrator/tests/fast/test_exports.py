"""Filters, and the notebook's frames."""

import subprocess
import sys
from dataclasses import replace

import pytest

import saved
from saved import Library
from serdemark.errors import UserError
from serdemark.results.filtering import filtered
from serdemark.results.reader import open_run
from serdemark.results.summary import summarize
from serdemark.spec import Filter


@pytest.fixture(scope="module")
def studies():
    return summarize(open_run(saved.REFERENCE.with_name("studies")))


def unranked(rows):
    """Leave out the ranks, which a filter gives again among the results that stay."""
    return [replace(row, rank=None, worst_rank=None) for row in rows]


@pytest.mark.parametrize(
    ("filters", "passes"),
    [
        (Filter(languages=["go", "node"]), lambda case: case.id.language in ("go", "node")),
        (Filter(libraries=["JSON"]), lambda case: case.id.library in ("go/json", "node/json")),
        (Filter(libraries=["java/kr*"]), lambda case: case.id.library.startswith("java/kryo")),
        (
            Filter(formats=["xml"], apis=["text"]),
            lambda case: (case.library.format, case.id.api) == ("xml", "text"),
        ),
        (Filter(datasets=["some/folder/person/"]), lambda case: case.id.dataset == "person"),
        (Filter(datasets=["all"], runtimes=["all"]), lambda case: True),
        (
            Filter(runtimes=["net8"]),
            lambda case: case.id.language != "csharp" or ".NET 8" in case.id.runtime,
        ),
        (Filter(studies=["sales"]), lambda case: case.id.dataset == "sales"),
    ],
)
def test_a_filter_means_what_it_does_for_run(studies, filters, passes):
    rows = unranked(filtered(studies, filters).rows)
    assert rows and rows == unranked(filter(passes, studies.rows))


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        (Filter(languages=["ruby"]), "no language 'ruby'. Choose from cpp, csharp, go"),
        (Filter(libraries=["go/nothing*"]), "no library 'go/nothing"),
        (Filter(scales=[10]), "no scale '10'. Did you mean 1"),
        (Filter(languages=["node"], libraries=["go/json"]), "passes all the filters"),
    ],
)
def test_a_filter_that_keeps_nothing_is_an_error(studies, filters, message):
    with pytest.raises(UserError, match=message):
        filtered(studies, filters)


def test_ranks_are_given_again_among_the_cases_kept(tmp_path):
    run = saved.write(tmp_path / "run", [Library("go/json"), Library("node/json", write=2000)])
    summary = summarize(open_run(run))
    assert summary.rows[2].rank == 2
    assert filtered(summary, Filter(languages=["node"])).rows[0].rank == 1


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys, serdemark; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"pandas", "pydantic", "scipy", "matplotlib"} & set(loaded)
