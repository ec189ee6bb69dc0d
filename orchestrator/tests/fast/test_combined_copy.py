"""A time with the copy is that of the combined call, or else the sum of the two parts."""

import pytest

import saved
from saved import Library
from serdemark.report.charts.selection import charts_for
from serdemark.results.reader import open_run
from serdemark.results.result import by_benchmark
from serdemark.results.summary import summarize

BOTH = {"serialize_plain": 1200, "deserialize_plain": 2300}


def results_with(combined, folder):
    library = Library("go/protobuf", write=1000, read=2000, copy=500, combined=combined)
    return summarize(open_run(saved.write(folder / "run", [library])))


@pytest.mark.parametrize(
    ("combined", "write_ns", "read_ns"),
    [({}, 1500, 2500), ({"serialize_plain": 1200}, 1200, 2500), (BOTH, 1200, 2300)],
)
def test_the_time_with_the_copy(combined, write_ns, read_ns, tmp_path):
    [benchmark] = by_benchmark(results_with(combined, tmp_path).rows)
    assert benchmark.time("serialize", with_copy=True).value == pytest.approx(write_ns)
    assert benchmark.time("deserialize", with_copy=True).value == pytest.approx(read_ns)
    assert benchmark.round_trip(with_copy=True).value == pytest.approx(write_ns + read_ns)
    assert benchmark.round_trip().value == pytest.approx(3000)
    assert benchmark.copy_ns == pytest.approx(1000)


def test_the_combined_operations_get_no_charts(tmp_path):
    with_combined = charts_for(results_with(BOTH, tmp_path / "combined"))
    without = charts_for(results_with({}, tmp_path / "apart"))
    assert [chart.name for chart in with_combined] == [chart.name for chart in without]
