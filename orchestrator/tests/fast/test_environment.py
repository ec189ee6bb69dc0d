"""A suspended driver and a low limit on open files are not a library's fault."""

import errno
import itertools
import resource
import sys
import time

import pytest

from serdemark.builder import children
from serdemark.errors import UserError
from serdemark.runner import client, host
from serdemark.runner.protocol import Reply


def test_a_suspension_of_the_driver_is_not_a_hang(tmp_path, monkeypatch):
    calls, monotonic = itertools.count(), time.monotonic
    command = [sys.executable, "-I", "-S", "-c", "input(); print('{}')"]
    with client.WorkerClient(command, {}, tmp_path, client.Limits(seconds=60)) as worker:
        monkeypatch.setattr(time, "monotonic", lambda: monotonic() + 600 * (next(calls) > 0))
        assert worker.ask(Reply, "hello") == Reply()


def test_a_lack_of_file_descriptors_stops_the_run_and_fails_no_library(tmp_path, monkeypatch):
    def exhausted(*_, **__):
        raise OSError(errno.EMFILE, "Too many open files")

    monkeypatch.setattr(children, "managed_process", exhausted)
    with pytest.raises(OSError, match="Too many open files"):
        client.WorkerClient(["true"], {}, tmp_path, client.Limits())


def test_a_low_limit_on_open_files_is_raised_or_reported(monkeypatch):
    limits = [(64, 4096)]
    monkeypatch.setattr(resource, "getrlimit", lambda _: limits[-1])
    monkeypatch.setattr(resource, "setrlimit", lambda _, pair: limits.append(pair))
    host.require_open_files()
    assert limits[-1] == (512, 4096)
    limits.append((64, 64))
    with pytest.raises(UserError, match="ulimit -n"):
        host.require_open_files()
