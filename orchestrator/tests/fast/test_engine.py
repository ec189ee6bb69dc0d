"""The engine as a library: `serdemark.run`, what a run keeps of its spec, `--like`, `--resume`."""

import json
import shutil
import signal

import pytest

import saved
import scripted
import serdemark
from commands import NOTE, invoke
from scripted import Script
from serdemark.builder import build, manifest
from serdemark.builder.build import Builder
from serdemark.data import dataset
from serdemark.runner.client import HungError, LibraryError, WorkerError

LOSSY = Script(faults=lambda request, _: {"values": "r 0 0"} if request == "decode" else None)


class StopError(Exception):
    pass


def stopped(bench, **options):
    bench.scripts["a"] = Script(faults=lambda _, process: StopError() if process == 2 else None)
    with pytest.raises(StopError):
        bench.run(**options)
    del bench.scripts["a"]


def test_python_makes_a_run_with_a_real_process_and_prints_nothing(tmp_path, capfd):
    updates, handler = [], signal.getsignal(signal.SIGTERM)
    run = serdemark.run(
        libraries=["fake/a"],
        workers=scripted.FAKE,
        datasets=NOTE,
        profile="quick",
        out=tmp_path / "run",
        on_progress=updates.append,
    )
    assert run.cases.status.tolist() == ["ok", "ok"] and (run.cases.median_ns >= 20_000).all()
    assert run.cases.equals(serdemark.load(tmp_path / "run").cases)
    assert (run.folder / "charts" / "report.html").exists()
    assert any(progress.seconds_left is not None for progress in updates)
    assert any(progress.message.startswith("1 library, quick profile.") for progress in updates)
    assert capfd.readouterr() == ("", "") and signal.getsignal(signal.SIGTERM) == handler


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"librarys": "go/*"}, "unknown option 'librarys'. Did you mean libraries"),
        (
            {"profile": "slow"},
            "profile: Input should be 'quick', 'decide', 'default' or 'thorough'",
        ),
        ({"languages": ["nod"]}, "Did you mean node"),
        ({"budget": "5"}, "as in 90s, 5m or 1h30m"),
        ({"data": "nowhere.json"}, "nowhere.json: No such file"),
        ({"scales": 10**30}, "Give at most"),
        ({"runtimes": "net8", "languages": "python"}, "belongs to none of the chosen languages"),
        ({"resume": "run", "cold": 1}, "Leave the others out"),
    ],
)
def test_bad_input_raises_a_user_error(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(serdemark.UserError, match=message):
        serdemark.run(**options)
    assert not (tmp_path / "results").exists()


def test_python_compares_runs(tmp_path):
    old = saved.write(tmp_path / "old", [saved.Library("go/json"), saved.Library("node/json")])
    new = saved.write(tmp_path / "new", [saved.Library("go/json", write=1500)])
    actual = serdemark.compare(serdemark.load(old), new, fail_if_slower="10%", languages="go")
    assert actual.changes.verdict.tolist() == ["slower", "within noise"]
    assert (actual.failed, actual.could_judge) == (True, True)
    assert actual.changes.ratio[0] == 1.5 and "fails for 1" in str(actual)


def test_a_finished_run_keeps_its_spec_without_paths_and_like_starts_from_it(bench):
    table = bench.folder / "codes.csv"
    table.write_text("a!b\nx!1\ny!2\n")
    others = f"fake/a={bench.worker}"
    first = bench.run(datasets=(), data=table, delimiter="!", others=others, profile="quick")
    text = (bench.out / "run.json").read_text()
    assert str(bench.folder) not in text and not (bench.out / "unfinished.json").exists()
    spec = json.loads(text)["spec"]
    assert (spec["data"], spec["others"], spec["workers"]) == (["codes.csv"], ["fake/a=local"], [])
    again = bench.run(datasets=(), data=table, like=bench.out)
    assert again.run.manifest.plan == first.run.manifest.plan[:3]
    assert again.run.manifest.profile.name == "quick"
    with pytest.raises(serdemark.UserError, match="unknown language 'fake'"):
        bench.run(datasets=(), data=table, like=bench.out, workers=())


@pytest.mark.parametrize(("strict", "status"), [(True, 1), (False, 0)])
def test_resuming_a_run_that_has_ended_remembers_strict(bench, strict, status):
    bench.scripts = {"b": LOSSY}
    bench.run(profile="quick", strict=strict, libraries=["a", "b"])
    assert invoke("run", "--resume", bench.out).returncode == status


def test_a_run_from_elsewhere_builds_nothing_until_it_is_trusted(bench, monkeypatch):
    stopped(bench)
    monkeypatch.setenv("SERDEMARK_CACHE", str(bench.folder / "another cache"))
    with pytest.raises(serdemark.UserError, match=r"was not started by you.*worker.*--trust"):
        bench.resume()
    assert not (bench.folder / "another cache").exists()
    assert bench.resume(trust=True).run.is_complete


def test_an_edited_spec_is_no_longer_ones_own(bench):
    stopped(bench)
    path = bench.out / "unfinished.json"
    path.write_text(path.read_text().replace('"others":[]', '"others":["fake/a=/"]'))
    with pytest.raises(serdemark.UserError, match="was not started by you"):
        bench.resume()


def test_resuming_takes_the_new_place_of_a_file_that_has_moved(bench):
    (path := bench.folder / "order.json").write_text('{"id": 1}')
    stopped(bench, datasets=(), data=path)
    (bench.folder / "moved").mkdir()
    moved = shutil.move(path, bench.folder / "moved")
    with pytest.raises(serdemark.UserError, match="Give its path with --data"):
        bench.resume()
    assert bench.resume(data=moved).run.is_complete


def test_the_build_key_follows_the_drivers_version_and_its_schema_module(monkeypatch, tmp_path):
    schema = dataset.load(NOTE).schema
    builder = Builder(manifest.load(scripted.FAKE), "plain")
    keys = [builder.key(schema)]
    monkeypatch.setattr(build, "__version__", "99")
    keys.append(builder.key(schema))
    (tmp_path / "edited.py").write_text("")
    getfile = build.inspect.getfile
    monkeypatch.setattr(
        build.inspect,
        "getfile",
        lambda module: tmp_path / "edited.py" if module is type(schema) else getfile(module),
    )
    assert len({*keys, builder.key(schema)}) == 3


def test_a_library_carries_only_the_types_that_its_manifest_declares(bench):
    path = bench.worker / "worker.toml"
    path.write_text('types = ["record", "array", "string"]\n' + path.read_text())
    reasons = {(row.status, row.reason) for row in bench.run().rows}
    assert reasons == {
        ("unsupported", "its adapter does not carry the type timestamp (Note.written)")
    }


def cells(bench):
    result = invoke(
        "interop", "--worker", bench.worker, "-l", "fake", "-d", NOTE, "--out", bench.folder / "i"
    )
    assert result.returncode == 0
    rows = serdemark.load(bench.folder / "i").interop.query("reader == 'fake/b'")
    return set(zip(rows.outcome, rows.detail, strict=True))


@pytest.mark.parametrize("request_name", ["hello", "load"])
@pytest.mark.parametrize("error", [WorkerError, LibraryError, HungError])
def test_a_worker_that_does_not_get_ready_is_not_tried(bench, request_name, error):
    """Its first process writes, and only those that should read fail."""
    fault = error("no luck")
    bench.scripts = {
        "b": Script(faults=lambda name, number: fault if number and name == request_name else None)
    }
    assert cells(bench) == {("not tried", "its worker failed to start: no luck")}


@pytest.mark.parametrize(("hangs", "cell"), [(1, ("same", "")), (99, ("refused", "hung"))])
def test_only_a_hang_that_repeats_counts_against_a_library(bench, hangs, cell):
    def faults(name, process):
        return HungError("hung") if name == "decode" and process <= hangs else None

    bench.scripts = {"b": Script(faults=faults)}
    assert cells(bench) == {cell}


def test_abilities_are_not_tried_in_a_worker_that_stops_starting(bench):
    bench.scripts = {
        "a": Script(faults=lambda _, number: WorkerError("no luck") if number > 2 else None)
    }
    out = bench.folder / "abilities"
    invoke("abilities", "--worker", bench.worker, "--library", "fake/a", "--out", out)
    answers = serdemark.load(out).abilities.set_index("ability")
    assert (
        answers.answer["nan-infinity"] == "not tried"
        and "no luck" in answers.detail["nan-infinity"]
    )
